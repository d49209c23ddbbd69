package classify

import "slices"

// The exit codes of a run.
const (
	ExitOK          = 0
	ExitFinding     = 1
	ExitUsage       = 2
	ExitEnvironment = 3
	ExitSignal      = 130
)

// ExitCode is what a verdict alone does to the run: ExitOK, ExitFinding or ExitEnvironment.
func (v Verdict) ExitCode() int {
	switch v {
	case Secure, AutoRecover, Flaky, KnownIssue, Skipped:
		return ExitOK
	case Breached, BreachedFlaky, UnexpectedPass:
		return ExitFinding
	default:
		return ExitEnvironment
	}
}

// FailOn names the kinds of pass that fail the run all the same.
type FailOn struct {
	Flaky      bool `json:"flaky,omitempty"`
	Latency    bool `json:"latency,omitempty"`
	Healed     bool `json:"healed,omitempty"`
	Renamed    bool `json:"renamed,omitempty"`
	PageErrors bool `json:"page_errors,omitempty"`
}

// FailOnNames are the values of the setting.
func FailOnNames() []string { return []string{"flaky", "latency", "healed", "renamed", "page-errors"} }

// FailOnNamed returns the setting that has these values.
func FailOnNamed(names []string) FailOn {
	has := func(name string) bool { return slices.Contains(names, name) }
	return FailOn{has("flaky"), has("latency"), has("healed"), has("renamed"), has("page-errors")}
}

// Refuses returns the name of the setting that turns this pass into a failure, or "".
func (f FailOn) Refuses(d Decision) string {
	healed := d.Verdict == AutoRecover
	failedOnce := slices.ContainsFunc(d.Attempts, func(a Attempt) bool { return a.Status == StatusFailed })
	renamed := slices.ContainsFunc(d.Attempts, func(a Attempt) bool { return a.Status == StatusPassed && a.Renamed })
	switch {
	case f.Flaky && (d.Verdict == Flaky || healed && failedOnce):
		return "flaky"
	case f.Latency && d.Latency:
		return "latency"
	case f.Healed && healed:
		return "healed"
	case f.Renamed && healed && renamed:
		return "renamed"
	case f.PageErrors && d.Verdict.Passed() && slices.ContainsFunc(d.Attempts, func(a Attempt) bool { return len(a.PageErrors) > 0 }):
		return "page-errors"
	}
	return ""
}

// Worst returns the exit code that outranks the others: a signal, bad usage, a finding, the environment.
func Worst(codes ...int) int {
	for _, code := range []int{ExitSignal, ExitUsage, ExitFinding, ExitEnvironment} {
		if slices.Contains(codes, code) {
			return code
		}
	}
	return ExitOK
}
