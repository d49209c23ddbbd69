package trial

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/specs"
)

func failures(causes ...classify.Cause) []classify.Attempt {
	var attempts []classify.Attempt
	for _, cause := range causes {
		attempts = append(attempts, classify.Attempt{Status: classify.StatusFailed, Judgement: classify.Judgement{Cause: cause}})
	}
	return attempts
}

func TestRetryPolicy(t *testing.T) {
	const finding, down, crash, block = classify.Finding, classify.Unreachable, classify.Crash, classify.Block
	policy := Retries{Budget: 1, ByCause: map[classify.Cause]int{down: 3, crash: 0}, Backoff: time.Second}
	for name, c := range map[string]struct {
		attempts   []classify.Attempt
		retryAfter time.Duration
		want       Next
	}{
		"a pass":                        {[]classify.Attempt{{Status: classify.StatusPassed}}, 0, Next{}},
		"a finding, at once":            {failures(finding), time.Hour, Next{Retry: true}},
		"the budget is shared":          {failures(classify.Timeout, finding), 0, Next{}},
		"a cause with none":             {failures(crash), 0, Next{}},
		"the pause doubles":             {failures(down, down, down), 0, Next{true, 4 * time.Second}},
		"a cause's own is spent":        {failures(down, down, down, down), 0, Next{}},
		"outages leave it whole":        {failures(down, down, finding), 0, Next{Retry: true}},
		"Retry-After is honoured":       {failures(block), 7 * time.Second, Next{true, 7 * time.Second}},
		"Retry-After is beyond a run":   {failures(block), time.Hour, Next{}},
		"Retry-After under the backoff": {failures(block), time.Millisecond, Next{true, time.Second}},
	} {
		if got := policy.next(c.attempts, c.retryAfter); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestATestHasRetriesOnlyIfEveryCauseDoes(t *testing.T) {
	for name, c := range map[string]struct {
		run  Retries
		own  *int
		want bool
	}{
		"the run has some":       {run: Retries{Budget: 2}, want: true},
		"only the test has":      {own: new(1), want: true},
		"the run has none":       {},
		"only the test has none": {run: Retries{Budget: 2}, own: new(0)},
		"one cause has none":     {run: Retries{Budget: 2, ByCause: map[classify.Cause]int{classify.Finding: 0}}},
		"only one cause has":     {run: Retries{ByCause: map[classify.Cause]int{classify.Crash: 1}}},
	} {
		one := Trial{Case: Case{Budget: c.own}, session: &Session{settings: Settings{Retries: c.run}}}
		if got := one.HasRetries(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestQuarantine(t *testing.T) {
	test := evidence.Test{ID: "id:pay", File: "shop/pay.spec.yaml", Name: "pays", Browser: "firefox", Device: "desktop"}
	lastDay := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	decide := func(signatures ...string) evidence.Result {
		attempts := failures(slices.Repeat([]classify.Cause{classify.Finding}, len(signatures))...)
		for i, signature := range signatures {
			attempts[i].Signature = signature
		}
		d := classify.Decide(classify.Test{Attempts: attempts}, classify.BySignature)
		return evidence.NewResult(test, make([]evidence.Attempt, len(attempts)), d, classify.FailOn{})
	}
	for name, c := range map[string]struct {
		entry  specs.QuarantineEntry
		result evidence.Result
		after  time.Duration
		want   string
	}{
		"by name, on its last day": {specs.QuarantineEntry{Test: "pays"}, decide("a"), 23 * time.Hour, "excused"},
		"by id and file":           {specs.QuarantineEntry{Test: "pay", File: "pay.spec.yaml"}, decide("a"), 0, "excused"},
		"expired":                  {specs.QuarantineEntry{Test: "pays"}, decide("a"), 24 * time.Hour, "expired"},
		"pinned":                   {specs.QuarantineEntry{Test: "pays", Signature: "a"}, decide("a", "a"), 0, "excused"},
		"another failure":          {specs.QuarantineEntry{Test: "pays", Signature: "a"}, decide("b"), 0, "pinned"},
		"another failure as well":  {specs.QuarantineEntry{Test: "pays", Signature: "a"}, decide("b", "a"), 0, "pinned"},
		"interrupted":              {specs.QuarantineEntry{Test: "pays"}, decide(), 0, "did not finish"},
		"another browser":          {specs.QuarantineEntry{Test: "pays", Browser: "chromium"}, decide("a"), 0, "unnamed"},
		"another file":             {specs.QuarantineEntry{Test: "pays", File: "y.spec.yaml"}, decide("a"), 0, "unnamed"},
	} {
		c.entry.Until = lastDay
		got := "unnamed"
		c.result.Apply(Case{Test: test}.runContext([]specs.QuarantineEntry{c.entry}), lastDay.Add(c.after))
		if c.result.ExitCode == classify.ExitOK {
			got = "excused"
		} else if q := c.result.Quarantine; q != nil {
			got = q.Lapsed
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// play runs one attempt for each status, which is that of the test's main document, until the session stops.
func play(t *testing.T, settings Settings, statuses ...int) evidence.Report {
	settings.StateDir, settings.Run = t.TempDir(), evidence.Run{ID: "run"}
	session, ctx := Open(context.Background(), settings)
	cases := make([]Case, len(statuses))
	for i := range cases {
		cases[i].Test = evidence.Test{ID: string(rune('a' + i)), Name: "test"}
	}
	for i, trial := range session.Plan(cases) {
		if ctx.Err() != nil {
			break
		}
		recorder := trial.Begin()
		recorder.Event(driver.RequestStarted{ID: "1", Page: "p", URL: "http://shop/", Type: "document", Main: true})
		recorder.Event(driver.RequestAnswered{ID: "1", Status: statuses[i]})
		outcome := recorder.Passed(recorder.State("p"))
		if statuses[i] != 200 {
			outcome = recorder.Failed(recorder.State("p"), attempt.Failure{})
		}
		trial.End(recorder, outcome)
		trial.Finish()
	}
	return session.Finish()
}

func TestAnAppThatIsDownStopsTheRun(t *testing.T) {
	down := slices.Repeat([]int{503}, outageTests+2)
	r := play(t, Settings{}, down...)
	if r.Summary[classify.Interrupted] != 2 || r.ExitCode != 3 || len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Message, "http://shop is down") {
		t.Errorf("got %v, exit %d, %v", r.Summary, r.ExitCode, r.Errors)
	}
	for _, first := range []int{200, 500} {
		if r := play(t, Settings{}, append([]int{first}, down...)...); r.Summary[classify.Interrupted] != 0 || len(r.Errors) != 0 {
			t.Errorf("after a %d the run stopped: %v", first, r.Errors)
		}
	}
}

func TestMaxFailures(t *testing.T) {
	r := play(t, Settings{MaxFailures: 2}, 500, 200, 500, 200)
	if r.Summary[classify.Interrupted] != 1 || r.ExitCode != 1 || len(r.Errors) != 1 {
		t.Errorf("got %v, exit %d, %v", r.Summary, r.ExitCode, r.Errors)
	}
	if r := play(t, Settings{MaxFailures: 1}, 200, 500); len(r.Errors) != 0 {
		t.Errorf("a run that lost no test has the error %v", r.Errors)
	}
}
