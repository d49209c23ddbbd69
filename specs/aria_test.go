package specs

import (
	"strings"
	"testing"
)

func snapshotStep(lines ...string) string {
	return "expect:\n          toMatchAriaSnapshot: |\n            " + strings.Join(lines, "\n            ")
}

func TestASnapshotMayBeTextOrAList(t *testing.T) {
	step := snapshotStep(`- list "A \"b\"" [level=2]:`, `  - link /c[/]d/:`, `    - /url: /e`, `  - listitem: 1.50`)
	outline := func(step string) string { return string(mustSteps(t, step)[0].Matchers[0].Outline.JSON(nil)) }
	asText, asList := outline(step), outline(strings.Replace(step, " |", "", 1))
	for _, want := range []string{`"text":"A \"b\""`, `"level":"2"`, `{"regex":true,"text":"c[/]d"}`, `"text":"/e"`, `"text":"1.50"`} {
		if asText != asList || !strings.Contains(asText, want) {
			t.Errorf("want %s in both of\n%s\n%s", want, asText, asList)
		}
	}
}

func TestAVariableInASnapshotStaysText(t *testing.T) {
	outline := mustSteps(t, "save: {css: a, as: v}", snapshotStep(`- button "${v}": ${v}`, `- link /^${v}/: /${v}/`))[1].Matchers[0].Outline
	got := string(outline.JSON(map[string]string{"v": `/": .*/`}))
	if strings.Count(got, `{"regex":false,"text":"/\": .*/"}`) != 2 || strings.Count(got, `\\.\\*`) != 2 {
		t.Error(got)
	}
}

func TestMistakesInVisualChecksAreRefusedWithTheirPlace(t *testing.T) {
	for step, want := range map[string]string{
		snapshotStep(`- list:`, `  - buton "Pay"`):                      `a.spec.yaml:7:17: "buton" is not an ARIA role`,
		snapshotStep(`- button Pay`):                                    "then its name in double quotes",
		snapshotStep(`- button "a: b": c`):                              "not valid YAML",
		snapshotStep(`button "Pay"`):                                    "takes a list of entries",
		snapshotStep(`- /children: contain`):                            "cannot fail",
		snapshotStep(`- checkbox [checkd]`):                             "did you mean checked?",
		snapshotStep(`- checkbox [checked=yes]`):                        "checked cannot be",
		snapshotStep(`- heading [level]`):                               "level takes a number",
		snapshotStep(`- button /(a/`):                                   "not a valid regex",
		snapshotStep(`- list:`):                                         "left blank",
		snapshotStep(`- &a list: [*a]`):                                 "not an entry",
		"expect: {toHaveScreenshot: true}":                              "takes the name of its baseline",
		"expect: {toHaveScreenshot: ../cart}":                           "cannot be part of a file's name",
		"expect: {toHaveScreenshot: '${HOME}'}":                         "the same in every run",
		"expect: {toHaveScreenshot: a, not: true}":                      "cannot be negated",
		"expect: {toHaveScreenshot: {name: a, mask: .ad}}":              "text or a selector",
		"expect: {toHaveScreenshot: {name: a, maxDiffPixelRatio: 1}}":   "from 0 to below 1",
		"expect: {css: a, toHaveScreenshot: {name: a, fullPage: true}}": "fullPage is about the page",
	} {
		_, err := parseSpec(specWith(step))
		wantError(t, err, want)
	}
}
