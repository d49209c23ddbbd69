// Package risk predicts which tests will fail next, and describes how each has behaved. It does no I/O, and the same
// history always gives the same answer.
package risk

// Result is what one test did once.
type Result struct {
	Test        int32 // a small number that stands for the test, from 0
	DurationMS  int32
	FirstFailed bool // its first attempt failed, which is what is predicted
	Passed      bool // in the end
	Flaky       bool // it passed after a real failure
	Broken      bool // it never passed, and the app was at fault
}

// Run is the results of one run. The repeats of a test lie next to each other.
type Run []Result

// The models that predict.
const (
	EWMA     = "ewma"
	Logistic = "logistic"
)

// Method says how the predictions were made.
type Method struct {
	Model       string `json:"model"` // EWMA or Logistic
	Explanation string `json:"explanation"`
	// BaseRate is the share of first attempts that failed, which is also the risk of a test with no history.
	BaseRate float64 `json:"base_rate"`
}

// Score is what a test's history says of it. The failures, the rates and the time cover its last Window runs.
type Score struct {
	PredictedRisk float64 `json:"predicted_risk"` // the chance that its next first attempt fails
	Runs          int     `json:"runs"`
	Failures      int     `json:"recent_failures"` // the runs in which its first attempt failed
	FlipRate      float64 `json:"flip_rate"`       // the share of runs in which it was flaky, broke or recovered
	BreakRate     float64 `json:"break_rate"`      // the share of runs in which it was broken
	MeanMS        int64   `json:"mean_duration_ms"`
	TimeShare     float64 `json:"time_share"` // its mean duration as a share of all tests'
	// Unstable means that it has MinRuns runs or more, and failed and came back at least twice.
	Unstable bool `json:"unstable"`
	// Quarantine means that it is unstable, passed in the end last time, and is broken in under half of its runs.
	Quarantine bool   `json:"quarantine_candidate"`
	Why        string `json:"why"`
}

const (
	// Window is how many of a test's last runs describe it.
	Window = 30
	// MinRuns is the fewest runs after which a test can be called unstable.
	MinRuns = 5
)

// Rank scores every test, given the runs in time order. A score lies at its test's number; one with no Runs is unused.
func Rank(runs []Run) (Method, []Score) {
	tests := 0
	for _, run := range runs {
		for _, r := range run {
			tests = max(tests, int(r.Test)+1)
		}
	}
	method, risks := predict(runs, tests)
	scores := describe(runs, tests)
	for test := range scores {
		scores[test].PredictedRisk = risks[test]
	}
	return method, scores
}
