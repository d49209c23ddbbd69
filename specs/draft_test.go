package specs

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var recorded = []Step{{Verb: "goto", Value: Text{Typed: "/cart"}}, {Verb: "click", Target: &Target{Kind: "text", Value: Text{Typed: "Pay"}}}}

func saved(t *testing.T, d *Draft) (text string, line int) {
	t.Helper()
	if _, err := d.Opening(); err != nil {
		t.Fatal(err)
	}
	line, err := d.Save(recorded)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(Selection{Paths: []string{d.Path}}, Config{}); err != nil {
		t.Fatal(err)
	}
	return read(t, d.Path), line
}

// In each case, ‸ is where the text of added goes.
func TestAFileGainsATestAndKeepsTheRest(t *testing.T) {
	const test = "  - name: pays\n    steps:\n      - goto: /cart\n      - click: Pay\n"
	const inBraces = `{name: pays, steps: [{goto: "/cart"}, {click: Pay}]}`
	for name, c := range map[string]struct{ file, added string }{
		"empty":         {"‸", "tests:\n" + test},
		"only comments": {"# to do‸", "\ntests:\n" + test},
		"only flows":    {"flows:\n  a: [goto: /]\n‸", "tests:\n" + test},
		"no tests yet":  {"tests: # none\n‸tags: [a]\n", test},
		"comments": {"# top\ntests:\n  - name: a # why\n    steps:\n      - goto: /\n# - click: Old\n      - click: B\n      # - click: C\n‸\n# the end\ntags: [a]\n",
			"\n" + test},
		"close together":  {"tests:\n  - {name: a, steps: [goto: /]}\n  - {name: b, steps: [goto: /]}\n‸", test},
		"no indentation":  {"tests:\n- name: a\n  steps:\n  - goto: /\n‸", "\n- name: pays\n  steps:\n  - goto: /cart\n  - click: Pay\n"},
		"a dash alone":    {"tests:\n  -\n    name: a\n    steps:\n      - goto: /\n‸...\n", "\n" + test},
		"ends in a block": {"tests:\n  - name: a\n    steps:\n      - evaluate: |\n          1\n\n          # 2‸", "\n\n" + test},
		"Windows":         {"\ufefftests:\r\n  - name: a\r\n    steps: [goto: /]\r\n‸", strings.ReplaceAll("\n"+test, "\n", "\r\n")},
		"brackets":        {"tests: [{name: a, steps: [{goto: /}]}‸] # all\n", ", " + inBraces},
		"empty brackets":  {"tests: [‸]\n", inBraces},
		"a taken name":    {"tests:\n  - {name: pays, steps: [goto: /]}\n‸", "\n" + strings.Replace(test, "pays", "pays 2", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, map[string]string{"a.spec.yaml": strings.Replace(c.file, "‸", "", 1)})
			got, line := saved(t, NewDraft("a.spec.yaml", "pays", "", Config{}))
			if want := strings.Replace(c.file, "‸", c.added, 1); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if !strings.Contains(strings.Split(got, "\n")[line-1], "name: pays") {
				t.Errorf("the test does not begin on line %d", line)
			}
		})
	}
}

func TestADraftKeepsTheEncodingAndALink(t *testing.T) {
	utf16, _ := encodeLike([]byte{0xff, 0xfe}, specWith("click: Café"))
	inProject(t, map[string]string{"real.yaml": string(utf16)})
	if err := os.Symlink("real.yaml", "a.spec.yaml"); err != nil {
		t.Fatal(err)
	}
	saved(t, NewDraft("a.spec.yaml", "pays", "", Config{}))
	if got := read(t, "real.yaml"); !strings.HasPrefix(got, string(utf16)) || got == string(utf16) {
		t.Errorf("got %q", got)
	}
}

func TestANewTestOpensWithItsLogin(t *testing.T) {
	inProject(t, map[string]string{"flows/in.flow.yaml": "steps: [goto: /login]\n"})
	d := NewDraft("e2e/a.spec.yaml", "pays", "flows/in.flow.yaml", Config{})
	suite, err := d.Opening()
	if err != nil || suite.Tests[0].Login == nil || len(suite.Tests[0].Steps) > 0 {
		t.Fatalf("got %+v, %v", suite, err)
	}
	if got, _ := saved(t, d); !strings.Contains(got, `login: "../flows/in.flow.yaml"`) {
		t.Errorf("got\n%s", got)
	}
}

const toContinue = `before: [goto: /]
after: [click: Out]
flows: {two: [click: A, click: B]}
tests:
  - name: first
    steps:
      - use: two
      - click:
          text: C # here
      # then D
      - click: D
  - {name: second, steps: [click: E]}
  - {name: shared, steps: &shared [click: F]}
  - {name: alias, steps: *shared}
`

func TestRecordingGoesOnFromALine(t *testing.T) {
	const lines = "      - goto: /cart\n      - click: Pay\n"
	for _, c := range []struct{ line, runs, after, added string }{
		{"7", "AB", "use: two\n", lines},
		{"9", "ABC", "# here\n", lines},
		{"5", "ABCD", "click: D\n", lines},
		{"12", "E", "click: E", `, {goto: "/cart"}, {click: Pay}`},
	} {
		inProject(t, map[string]string{"a.spec.yaml": toContinue})
		d, err := DraftFrom("a.spec.yaml:"+c.line, Config{})
		if err != nil {
			t.Fatal(err)
		}
		suite, err := d.Opening()
		if err != nil {
			t.Fatal(err)
		}
		test, runs := suite.Tests[0], ""
		for _, s := range test.Steps {
			runs += s.Target.Value.Typed
		}
		if runs != c.runs || len(test.Before) != 1 || len(test.After) != 0 {
			t.Errorf("line %s opens with %s in %+v", c.line, runs, test)
		}
		write(t, d.Path, "# edited meanwhile\n"+toContinue)
		if got, _ := saved(t, d); got != "# edited meanwhile\n"+strings.Replace(toContinue, c.after, c.after+c.added, 1) {
			t.Errorf("line %s gives\n%s", c.line, got)
		}
	}
}

func TestADraftIsRefusedBeforeAnythingIsRecorded(t *testing.T) {
	inProject(t, map[string]string{
		"a.spec.yaml": toContinue, "broken.spec.yaml": "tests: [", "list.yaml": "- goto: /\n", "retrial.yaml": "baseURL: http://localhost\n",
	})
	for place, want := range map[string]string{
		"a.spec.yaml": "which line", "a.spec.yaml:2": "no tests found on line 2", "a.spec.yaml:13": "no anchor or alias",
		"a.spec.yaml:14": "no anchor or alias", "b.spec.yaml:3": "does not exist",
	} {
		d, err := DraftFrom(place, Config{})
		if err == nil {
			_, err = d.Opening()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", place, err, want)
		}
	}
	for path, want := range map[string]string{"broken.spec.yaml": "broken.spec.yaml:1", "list.yaml": "is not a spec", "retrial.yaml": "unknown key", ".": "cannot be read"} {
		if _, err := NewDraft(path, "a", "", Config{}).Opening(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestAWrittenStepIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() Text { return Literal("x" + awkward().Draw(t, "text")) }
		target := func() *Target { return &Target{Kind: "text", Value: text()} }
		steps := []Step{
			{Verb: "goto", Value: Literal("/" + awkward().Draw(t, "path"))},
			{Verb: "click", Target: target()},
			{Verb: "dblclick", Target: target(), Button: "right", Modifiers: []string{"Alt", "Shift"}},
			{Verb: "fill", Target: target(), Value: Literal(awkward().Draw(t, "value"))},
			{Verb: "press", Value: Text{Typed: "Control++"}},
			{Verb: "press", Target: target(), Value: Text{Typed: "1"}},
			{Verb: "select", Target: target(), Values: []Text{text(), text()}},
			{Verb: "click", Target: target(), At: &Point{X: 3, Y: 40}},
			{Verb: "scroll", To: target()},
			{Verb: "drag", Target: target(), To: target(), At: &Point{X: 1}, ToAt: &Point{Y: 2}},
			{Verb: "expect", Matchers: []Matcher{{Name: "toHaveScreenshot", Picture: &Picture{Name: "picture-1"}}}},
			{Verb: "download", Target: target(), Download: &Download{Filename: new(text())}},
			{Verb: "dialog", Dialog: &Dialog{Accept: true, Answer: new(text()), Message: new(text())}},
			{Verb: "dialog", Dialog: &Dialog{}},
			{Verb: "tab", Tab: &Tab{Index: new(1)}},
			{Verb: "tab", Tab: &Tab{Open: new(Text{Typed: "/a"})}},
			{Verb: "back"},
			{Verb: "expect", Target: target(), Matchers: []Matcher{{Name: "toBeChecked", Not: true}}},
			{Verb: "expect", Target: target(), Matchers: []Matcher{{Name: "toHaveText", Expected: []Text{text()}}}},
		}
		for _, list := range []string{"\n" + strings.Join(stepLines(steps, 4), "\n"), "[" + stepsInBraces(steps) + "]"} {
			tests, err := parseSpec("tests:\n  - name: a\n    steps: " + list)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := meaning(tests[0].Steps), meaning(steps); got != want {
				t.Fatalf("%s\nis read as\n%s\nwant\n%s", list, got, want)
			}
		}
	})
}

func TestAValueBecomesAVariable(t *testing.T) {
	for _, c := range []struct{ text, value, want string }{
		{"hunter2", "hunter2", "${P}"},
		{"/in?p=hunter2&q=hunter2", "hunter2", "/in?p=${P}&q=${P}"},
		{"hunter22", "hunter2", "hunter22"},
		{"$x${y", "x${y", "$$${P}"},
	} {
		got := Literal(c.text).WithVariable("P", c.value)
		if got.Typed != c.want || got.Expand(map[string]string{"P": c.value}) != c.text {
			t.Errorf("%q gives %q, want %q", c.text, got.Typed, c.want)
		}
	}
}
