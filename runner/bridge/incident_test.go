package bridge

import (
	"testing"

	"retrial/classify"
	"retrial/runner/internal/attempt"
)

func TestFailuresOfPlaywrightsOwnFixturesAreNoFindings(t *testing.T) {
	for line, want := range map[string]classify.Cause{
		`Test timeout of 30000ms exceeded while setting up "page".`:    classify.Timeout,
		`Tearing down "context" exceeded the test timeout of 30000ms.`: classify.Timeout,
		`Test timeout of 30000ms exceeded while setting up "cart".`:    classify.Finding,
		`Error reading storage state from login.json:`:                 classify.Harness,
	} {
		in := incident{message: message{TimedOut: want != classify.Harness, Waited: 30000, Budget: 30000}, line: line}
		recorder := attempt.New(attempt.Settings{})
		equal(t, line, recorder.Failed(recorder.State(""), in.failure()).Judgement.Cause, want)
	}
}
