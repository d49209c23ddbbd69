package specs

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func oneTest(name string) string { return "tests: [{name: " + name + ", steps: [{goto: /}]}]\n" }

func TestSelection(t *testing.T) {
	inProject(t, map[string]string{
		"cart.spec.yaml": `tags: ["@Shop"]
tests:
  - name: adds
    tags: smoke, fast
    steps:
      - evaluate: |
          one()
          two()

  - name: pays
    steps: [{goto: /}]
`,
		"deep/[id]/item.SPEC.YML":      oneTest("item"),
		"deep/plain.yaml":              oneTest("plain"),
		"deep/._item.spec.yaml":        "\x00",
		"deep/shared.flow.yaml":        "- goto: /",
		"node_modules/a/a.spec.yaml":   oneTest("dependency"),
		".hidden/hidden.spec.yaml":     oneTest("hidden"),
		"empty/notes.txt":              "",
		"empty/retrial.yaml":           "workers: 1",
		"empty/" + quarantineName:      "[]",
		".other/no-entries.spec.yaml":  "tests: []",
		".other/needs-token.spec.yaml": "tests:\n  - {name: open, steps: [{goto: /}]}\n  - {name: closed, steps: [{goto: '/${NEVER_SET}'}]}",
	})
	here, _ := os.Getwd()
	paths := func(list ...string) Selection { return Selection{Paths: list} }
	for _, c := range []struct {
		Selection
		want string // the names, or a part of the error
	}{
		{paths(), "adds pays item"},
		{paths("deep", ".", filepath.Join(here, "cart.spec.yaml")), "item adds pays"},
		{paths("deep/plain.yaml", ".hidden"), "plain hidden"},
		{paths("deep/[id]"), "item"},
		{paths("**/*.spec.yaml"), "adds pays"},
		{paths("*"), "adds pays item"},
		{paths("deep/*.yaml", "empty/*.yaml"), "plain"},
		{paths("cart.spec.yaml:3"), "adds"},
		{paths("cart.spec.yaml:8:11"), "adds"},
		{paths("cart.spec.yaml:11", "cart.spec.yaml:4"), "adds pays"},
		{Selection{Grep: regexp.MustCompile("^pa|em$")}, "pays item"},
		{Selection{Tags: []string{"shop"}}, "adds pays"},
		{Selection{Tags: []string{"@fast", "other"}}, "adds"},
		{Selection{Tags: []string{"!smoke"}}, "pays item"},
		{paths(".other/needs-token.spec.yaml:2"), "open"},
		{paths(".other/needs-token.spec.yaml"), "error: NEVER_SET is not set"},
		{paths("cart.spec.yaml:9"), "error: no tests found on line 9\n  tests begin on these lines: 3, 10"},
		{paths("cart.spec.yml"), "error: does not exist\n  did you mean cart.spec.yaml?"},
		{paths("empty"), "error: no tests found: there is no *.spec.yaml or *.spec.yml file in empty"},
		{paths(".", "*.json"), "error: nothing matches this pattern"},
		{paths(".other/no-entries.spec.yaml"), "error: no tests found in this file"},
		{Selection{Grep: regexp.MustCompile("x")}, `error: --grep "x" matches none of 3`},
		{Selection{Tags: []string{"smok"}}, "error: the tags in use are: Shop, fast, smoke"},
	} {
		suite, err := Load(c.Selection, Config{})
		if want, isError := strings.CutPrefix(c.want, "error: "); isError {
			wantError(t, err, want)
		} else if got := names(suite.Tests); got != want {
			t.Errorf("%+v selects %q, want %q; %v", c.Selection, got, want, err)
		}
	}
}

func names(tests []Test) string {
	var list []string
	for _, test := range tests {
		list = append(list, test.Name+test.ID)
	}
	return strings.Join(list, " ")
}

func TestRowsOfExamplesGetNamesAndIDsOfTheirOwn(t *testing.T) {
	tests, err := parseSpec("tests: [{name: 'a ${n}', id: /x, examples: [{n: 1}, {n: 2}, {n: 1}], steps: [{goto: /}]}]")
	if got := names(tests); got != "a 1 (example 1)/x-1 a 2/x-2 a 1 (example 3)/x-3" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorsOfAllFilesComeTogether(t *testing.T) {
	inProject(t, map[string]string{
		"a.spec.yaml": "tests: [{name: a, id: same, steps: [{use: a.flow.yaml}]}]",
		"b.spec.yaml": "tests: [{name: a, id: same, steps: [{use: sub/b.flow.yaml}]}]",
		"a.flow.yaml": "- use: sub/b.flow.yaml\n- clik: a", "sub/b.flow.yaml": `- use: ..\a.flow.yaml`,
	})
	_, err := Load(Selection{}, Config{})
	wantError(t, err, `b.spec.yaml:1:23: duplicate id "same"`)
	wantError(t, err, "a.flow.yaml → b.flow.yaml → a.flow.yaml")
	if n := strings.Count(fmt.Sprint(err), "unknown verb"); n != 1 {
		t.Errorf("a mistake in a shared flow is reported %d times", n)
	}
}

func TestALoginIsSharedOnlyByTheSameFlowAndArguments(t *testing.T) {
	login := func(name, call string) string {
		return "tests: [{name: " + name + ", login: " + call + ", steps: [{goto: /}]}]\n"
	}
	inProject(t, map[string]string{
		"in.flow.yaml":    "params: {user: ada}\nsteps: [{goto: '/${user}'}]",
		"a.spec.yaml":     login("a", "in.flow.yaml"),
		"b/b.spec.yaml":   login("b", "{flow: ../in.flow.yaml, with: {user: ada}}"),
		"c.spec.yaml":     login("c", "{flow: in.flow.yaml, with: {user: bob}}"),
		"d.spec.yaml":     "flows: {in: [{goto: /d}]}\n" + login("d", "in"),
		"e.spec.yaml":     "flows: {in: [{goto: /e}]}\n" + login("e", "in"),
		".save.spec.yaml": "flows: {in: [{save: {from: url, as: u}}]}\ntests: [{name: f, login: in, steps: [{goto: '${u}'}]}]",
	})
	suite, err := Load(Selection{}, Config{})
	if err != nil {
		t.Fatal(err)
	}
	keys := map[string]bool{}
	for _, test := range suite.Tests {
		keys[test.Login.Key] = true
	}
	if len(keys) != 4 || suite.Tests[0].Login.Key != suite.Tests[1].Login.Key {
		t.Errorf("the keys are %v", keys)
	}
	if _, err = Load(Selection{Paths: []string{".save.spec.yaml"}}, Config{}); err != nil {
		t.Errorf("what a login saves is there for its tests, but: %v", err)
	}
}

func TestVariablesComeFromTheEnvironmentAndThenDotEnv(t *testing.T) {
	t.Setenv("BOTH", "environment")
	for name, form := range savedForms {
		inProject(t, map[string]string{
			".env":        form("BOTH=file\n# a comment\nexport PASSWORD=pa$SWORD\nQUOTED=\"é ${PASSWORD}\"\nUNUSED=1\n"),
			"a.spec.yaml": specWith("goto: /${BOTH}${PASSWORD}${QUOTED}${OPTIONAL:-}"),
		})
		config, err := LoadConfig("")
		if err != nil {
			t.Fatal(err)
		}
		suite, err := Load(Selection{}, config)
		if !maps.Equal(suite.Variables, map[string]string{"BOTH": "environment", "PASSWORD": "pa$SWORD", "QUOTED": "é pa$SWORD"}) {
			t.Errorf("with %s: %v, %v", name, suite.Variables, err)
		}
	}
}

func TestFindingTheConfiguration(t *testing.T) {
	inProject(t, map[string]string{"a/b/c.txt": "", "both/retrial.yaml": "", "both/retrial.yml": "", "a/retrial.yml": "# only a comment"})
	if config, err := LoadConfig(""); err != nil || config.Path != "" || config.Quarantine != quarantineName {
		t.Errorf("without a file: %+v, %v", config, err)
	}
	if entries, err := LoadQuarantine(quarantineName); entries != nil || err != nil {
		t.Errorf("without a list: %v, %v", entries, err)
	}
	_, err := LoadConfig("other.yaml")
	wantError(t, err, "other.yaml: this file does not exist")
	t.Chdir("a/b")
	if config, err := LoadConfig(""); err != nil || config.Path != filepath.Join("..", "retrial.yml") || filepath.Base(config.Root) != "a" {
		t.Errorf("from below: %+v, %v", config, err)
	}
	t.Chdir("../../both")
	_, err = LoadConfig("")
	wantError(t, err, "keep one of the two")
}

func TestOtherSpellingsOfTheConfiguration(t *testing.T) {
	for canonical, other := range map[string]string{
		"baseURL: http://a\nbrowsers: [edge, firefox]":                                       "base_url: http://a\nbrowser: msedge, Firefox",
		"devices: [{name: k, width: 1, height: 2}]":                                          "devices: {k: {viewport: {width: 1, height: 2}}}",
		"retries: {default: 1, crash: 2}":                                                    "retries: 1\nretriesByCause: {crash: 2}",
		"evidence: {all: true}\nsecrets: [A]":                                                "evidence: all\nsecrets: ${A}",
		"webServer: [{command: a, url: 'http://localhost:80', dir: ., reuseExisting: true}]": "webServer: {command: a, port: 80, reuseExistingServer: true}",
	} {
		inProject(t, map[string]string{"a.yaml": canonical, "b.yaml": other})
		want, errA := LoadConfig("a.yaml")
		got, errB := LoadConfig("b.yaml")
		if got.Path = want.Path; errA != nil || errB != nil || meaning(got) != meaning(want) {
			t.Errorf("%s\n got %s\nwant %s\n%v %v", other, meaning(got), meaning(want), errA, errB)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count, " tests"), func(b *testing.B) {
			spec := "tests:\n"
			for i := range count {
				spec += fmt.Sprintf(`  - name: test %d
    steps:
      - goto: /cart
      - fill: {label: Coupon, value: SAVE10}
      - click: {role: button, name: Apply}
      - expect: {testId: total, toHaveText: "$90.00"}
`, i)
			}
			inProject(b, map[string]string{"a.spec.yaml": spec})
			for b.ReportAllocs(); b.Loop(); {
				if _, err := Load(Selection{}, Config{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
