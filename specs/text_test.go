package specs

import (
	"encoding/json"
	"flag"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// awkward is text made of what YAML, JSON, URLs and variables treat specially.
func awkward() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{"$", "${", "{", "}", "A", "a b", `"`, "'", `\`, "\n", " #", ": ", ",", "&", "é", "結", "\u2028", "0", "no", "?", "-", "\x1b"})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(list []string) string { return strings.Join(list, "") })
}

func TestExpand(t *testing.T) {
	variables := map[string]string{"A": "1.5", "B": "${A}", "EMPTY": ""}
	for text, want := range map[Text]string{
		{Typed: "${A}/${B}"}:                 "1.5/${A}",
		{Typed: "$90.00 $$ $A"}:              "$90.00 $$ $A",
		{Typed: "$${A} $$${A} $$$${A}"}:      "${A} $1.5 $${A}",
		{Typed: "${UNSET} ${a.b} ${"}:        "${UNSET} ${a.b} ${",
		{Typed: "${A:-x}${EMPTY:-y}${Z:-z}"}: "1.5yz",
		{Typed: "^${A}$", Regex: true}:       `^1\.5$`,
		{Typed: "${A}", Regex: true}:         "1.5",
	} {
		if got := text.Expand(variables); got != want {
			t.Errorf("%+v gives %q, want %q", text, got, want)
		}
	}
}

func TestAScriptKeepsItsTemplateLiterals(t *testing.T) {
	t.Setenv("A", "1")
	step := mustSteps(t, "evaluate: '`${a.b} ${f({x: 1})} $${local} ${A}`'")[0]
	if got := step.Value.Expand(map[string]string{"A": "1"}); got != "`${a.b} ${f({x: 1})} ${local} 1`" {
		t.Error(got)
	}
}

func TestAValueArrivesUnchangedThroughExamplesAndFlows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell, saved := awkward().Draw(t, "cell"), awkward().Draw(t, "saved")
		tests, err := parseSpec(`
flows:
  send:
    params: [p]
    steps:
      - fill: {label: a, value: "$$${p}{"}
      - request: {url: /, json: {a: ["${p}"]}}
      - request: {url: /, json: '{"a": ["${p}"]}'}
      - request: {url: /, headers: {Content-Type: application/json}, body: '{"a": ["${p}"]}'}
      - request: {url: /, form: {a: "${p}"}}
tests:
  - name: a
    examples: [{cell: ` + quote(Literal(cell).Typed) + `}]
    steps:
      - save: {from: url, as: saved}
      - use: {flow: send, with: {p: "${cell}${saved}"}}`)
		if err != nil {
			t.Fatal(err)
		}
		steps, variables, want := tests[0].Steps, map[string]string{"saved": saved}, cell+saved
		if got := steps[1].Value.Expand(variables); got != "$"+want+"{" {
			t.Errorf("fill enters %q", got)
		}
		for _, step := range steps[2:5] {
			var got struct{ A []string }
			if body := step.Request.Body.Bytes(variables); json.Unmarshal(body, &got) != nil || got.A[0] != want {
				t.Errorf("line %d sends %s", step.Line, body)
			}
		}
		if form, err := url.ParseQuery(string(steps[5].Request.Body.Bytes(variables))); err != nil || form.Get("a") != want {
			t.Errorf("the form is %v", form)
		}
	})
}

func TestTypesInJSON(t *testing.T) {
	t.Setenv("PIN", "1234")
	tests, err := parseSpec(`tests:
  - name: a
    examples: [{n: 2, s: "2"}]
    steps:
      - request: {url: /, json: [1.10, 01234, "1", True, no, null, "${n}", "${s}", "${PIN}", {}]}
      - request: {url: /, json: '[${n}, ${PIN}, ${WORD:-a b}]'}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{`[1.10,"01234","1",true,"no",null,2,"2","1234",{}]`, `[2, 1234, "a b"]`} {
		if got := string(tests[0].Steps[i].Request.Body.Bytes(map[string]string{"PIN": "1234"})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATargetReadsBackFromItsString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() *Text { return new(Literal("x" + awkward().Draw(t, "text"))) }
		target := Target{Kind: "role", Value: Text{Typed: "link"}, Name: text(), Exact: rapid.Bool().Draw(t, "exact"), Nth: new(0),
			Within: &Target{Kind: "text", Value: Literal(awkward().Draw(t, "start") + "x")}, Frame: &Target{Kind: "css", Value: *text()}}
		parsed, err := ParseTarget(target.String())
		if err != nil || meaning(parsed) != meaning(target) || printable(target.String()) != target.String() {
			t.Fatalf("%s reads back as %v, %v", target, parsed, err)
		}
	})
}

func TestATitleHoldsNothingThatIsEnteredOrSent(t *testing.T) {
	for _, step := range mustSteps(t, "fill: {label: a, value: hunter2}", "type: {label: a, value: hunter2}", "dialog: {answer: hunter2}",
		"request: {url: /, headers: {A: hunter2}, json: {a: hunter2}}", "mock: {url: /, headers: {A: hunter2}, body: hunter2}") {
		if title := step.Title(); strings.Contains(title, "hunter2") || !strings.HasPrefix(title, step.Verb+" ") {
			t.Error(title)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "0s": 0, "250ms": 250 * time.Millisecond, "1.1s": 1100 * time.Millisecond, "1m30s": 90 * time.Second,
		" 2 Minutes ": 2 * time.Minute, "1h 30m": 90 * time.Minute, "7d": 168 * time.Hour,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "5", "1m30", "-5s", "s", "1,5s", "1..5s", "5 parsecs", "999999999d"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
