package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCheckReportsTheMistakesOfAllFilesTogether(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"retrial.yaml":            "retrys: 1\n",
		"retrial-quarantine.yaml": "- {test: a, until: 2030-01-31}\n",
		"a.spec.yaml":             "tests:\n  - name: a\n    steps:\n      - click: #apply\n",
	})
	w.retrial(2, "check").prints("retrial.yaml:1:1: unknown key", "did you mean retries?\n\na.spec.yaml:4:16: this step has no target",
		"retrial-quarantine.yaml:1:3: this entry has no reason")

	w.write("retrial.yaml", "devices: [desktop, iPhone 99]\nlocale: fr FR\ntimezone: Mars/Olympus\n")
	w.retrial(2, "check").prints(`retrial.yaml:1:20: unknown device "iPhone 99"`, "did you mean",
		"retrial.yaml:2:9: there is no locale", "retrial.yaml:3:11: there is no time zone")
}

func TestCheckNotesQuarantineEntriesThatDoNothing(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a.spec.yaml": "tests: [{name: a, steps: [{goto: /}]}]",
		"retrial-quarantine.yaml": "- {test: a, reason: slow, until: 2001-01-31}\n- {test: b, reason: slow, until: 2999-01-31}\n" +
			"- {test: a, browser: firefox, reason: slow, until: 2999-01-31}\n",
	})
	want := `retrial-quarantine.yaml:1:3: note: the entry for "a" expired on 2001-01-31
retrial-quarantine.yaml:2:3: note: the entry for "b" names no test in the specs
No mistakes: 1 test in 1 file, retrial-quarantine.yaml
`
	if got := w.retrial(0, "check").output(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestCheckShowsWhatItUnderstoodButNoSecret(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		".env": "PIN=hunter2\nKEY=hunter3\n",
		"retrial.yaml": `{baseURL: "http://ada:${KEY}@localhost", secrets: [PIN], stepTimeout: 1500ms, headers: {X-Key: "${KEY}"},
  basicAuth: {username: ada, password: "${KEY}"}, webServer: {command: "serve ${PIN}", url: "http://localhost", env: {KEY: "${KEY}"}}}`,
		"a.spec.yaml": "tests:\n  - name: a\n    steps:\n      - fill: {label: PIN, value: \"${PIN}\", nth: 0}\n      - expect: {toHaveTitle: 01234}\n",
	})
	output := w.retrial(0, "check", "--json").output()
	var got struct {
		Config           struct{ StepTimeout string }
		Tests, Variables any
	}
	if err := json.Unmarshal([]byte(output), &got); err != nil || strings.Contains(output, "hunter") {
		t.Fatalf("%v\n%s", err, output)
	}
	const want = `{"Config":{"StepTimeout":"1.5s"},"Tests":[{"file":"a.spec.yaml","name":"a","steps":[` +
		`{"target":{"kind":"label","nth":0,"value":"PIN"},"value":"${PIN}","verb":"fill"},` +
		`{"matchers":[{"expected":["01234"],"name":"toHaveTitle"}],"verb":"expect"}]}],"Variables":["PIN"]}`
	if compact, _ := json.Marshal(got); string(compact) != want {
		t.Errorf("got %s", compact)
	}
}
