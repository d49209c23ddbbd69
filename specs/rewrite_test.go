package specs

import (
	"strings"
	"testing"
)

// rewrite replaces the target of a spec's first step, or the one that pick chooses.
func rewrite(t *testing.T, text string, pick func(Step) *Target) (string, error) {
	t.Helper()
	tests, err := parseSpec(text)
	if err != nil {
		t.Fatal(err)
	}
	target := pick(tests[0].Steps[0])
	got, err := RewriteTarget([]byte(text), target.Line, target.Column, target.String(), "{role: button, name: Pay}")
	return string(got), err
}

func ownTarget(s Step) *Target { return s.Target }

func TestRewriteTargetChangesNothingElse(t *testing.T) {
	t.Setenv("PIN", "1")
	const in = "\n          "
	for before, after := range map[string]string{
		`click: Café   # why`:                                     `click: {role: button, name: Pay}   # why`,
		`click: "a \" b"`:                                         `click: {role: button, name: Pay}`,
		"click: folded" + in + "text":                             `click: {role: button, name: Pay}`,
		`click: { css: "#a" } # why`:                              `click: { role: button, name: Pay } # why`,
		`click: {text: Sure?, timeout: 1s}`:                       `click: {role: button, name: Pay, timeout: 1s}`,
		`fill: {value: "${PIN}", label: 結帳, exact: true}`:         `fill: {value: "${PIN}", role: button, name: Pay}`,
		`fill: {nth: 1, value: 007, css: a, within: {text: "}"}}`: `fill: {role: button, name: Pay, value: 007}`,
		"fill: {css: a, # one" + in + "nth: 1, value: b}":         "fill: {role: button, name: Pay # one" + in + ", value: b}",
		"fill:" + in + "css: a # one" + in + "value: b # two" + in + "# three" + in + "within:" + in + "  css: li" + in + "timeout: 1s": "fill:" +
			in + "role: button" + in + "name: Pay # one" + in + "value: b # two" + in + "# three" + in + "timeout: 1s",
	} {
		before, after := "# top\n"+specWith(before, "click: Café"), "# top\n"+specWith(after, "click: Café")
		if got, err := rewrite(t, before, ownTarget); got != after {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, after)
		}
		for name, form := range savedForms {
			if got, err := rewrite(t, form(before), ownTarget); got != form(after) {
				t.Errorf("with %s, got %v\n%q\nwant\n%q", name, err, got, form(after))
			}
		}
	}
}

func TestRewriteTargetOfADrop(t *testing.T) {
	got, err := rewrite(t, specWith("drag: {from: a, to: a}"), func(s Step) *Target { return s.To })
	if got != specWith("drag: {from: a, to: {role: button, name: Pay}}") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRewriteTargetRefusesWhatIsNotItsToChange(t *testing.T) {
	for _, text := range []string{
		"flows: {f: {params: [p], steps: [{click: '${p}'}]}}\n" + specWith("use: {flow: f, with: {p: a}}"),
		specWith("click: &t {css: a}", "expect: {<<: *t, toBeHidden: true}"),
		"x-t: &t {css: a}\n" + specWith("click: {<<: *t, nth: 1}"),
		specWith("click: a\n        nth: 1"),
	} {
		if got, err := rewrite(t, text, ownTarget); err == nil {
			t.Errorf("got\n%s", got)
		}
	}
	text := []byte(specWith("click: a"))
	for _, c := range []struct {
		line           int
		from, to, want string
	}{{4, "{text: b}", "{text: c}", "has changed"}, {9, "{text: a}", "{text: c}", "has changed"}, {4, "{text: a}", "{txt: c}", "unknown key"}} {
		if got, err := RewriteTarget(text, c.line, 16, c.from, c.to); got != nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %s, %v", c, got, err)
		}
	}
}
