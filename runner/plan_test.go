package runner

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"retrial/specs"
)

func TestTheReproduceCommandSelectsOneTest(t *testing.T) {
	t.Chdir(t.TempDir())
	const spec = `tests:
  - name: alone
    steps: [{goto: /}]
  - name: pays ${total}
    examples: [{total: $1.0}, {total: $1.00}]
    steps: [{goto: /}]
`
	if err := os.WriteFile("-x.spec.yaml", []byte(spec), 0o666); err != nil {
		t.Fatal(err)
	}
	for grep, want := range map[string]string{
		"alone": "retrial run ./-x.spec.yaml:2 --browser chromium --device desktop",
		`1.0$`:  `retrial run ./-x.spec.yaml:4 --grep '^pays \$1\.0$' --browser chromium --device desktop`,
	} {
		suite, err := specs.Load(specs.Selection{Paths: []string{"-x.spec.yaml"}, Grep: regexp.MustCompile(grep)}, specs.Config{})
		var o Options
		jobs, planErr := plan(suite, &o)
		if err != nil || planErr != nil || len(jobs) != 1 {
			t.Fatal(err, planErr, jobs)
		}
		if got := jobs[0].command(o); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestARunPastTheLimitsIsRefused(t *testing.T) {
	for repeat, want := range map[int]string{maxRepeat + 1: "the limit is 10000", maxRepeat: "the limit of a run is 1000000"} {
		if _, err := List(suiteOf(101), Options{Repeat: repeat}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d repeats: got %v", repeat, err)
		}
	}
}
