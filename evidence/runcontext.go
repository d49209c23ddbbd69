package evidence

import (
	"slices"
	"time"

	"retrial/classify"
)

// RunContext is what the run adds to a result: the author's note, the command that reproduces it, and its quarantine entries.
type RunContext struct {
	Note, Reproduce string
	Quarantine      []Quarantine // the entries that name the test
}

// Apply completes a result. It gets the quarantine entry that excuses it, or else the last, with the reason why not.
func (r *Result) Apply(runContext RunContext, now time.Time) {
	r.Note, r.Reproduce = runContext.Note, runContext.Reproduce
	for _, q := range runContext.Quarantine {
		r.Quarantine = &q
		switch {
		case now.UTC().Format(time.DateOnly) > q.Until:
			q.Lapsed = "it expired on " + q.Until
		case r.Verdict == classify.Interrupted:
			q.Lapsed = "the test did not finish"
		case q.Signature != "" && !r.failedOnlyAs(q.Signature):
			q.Lapsed = "it is pinned to signature " + q.Signature + ", and this failure is another"
		default:
			r.ExitCode = classify.ExitOK
			return
		}
	}
}

// failedOnlyAs reports whether no finding, nor the failure that gave the verdict, has another signature.
func (r *Result) failedOnlyAs(signature string) bool {
	if r.Signature == "" {
		return r.Verdict.ExitCode() == classify.ExitOK
	}
	return r.Signature == signature && !slices.ContainsFunc(r.AttemptList, func(a Attempt) bool {
		return a.Cause == classify.Finding && a.Signature != signature
	})
}

// SetRunContext stores a test's context early, so that its evidence has it even if the run is killed.
func (s *Store) SetRunContext(t Test, runContext RunContext) { s.testFolder(t).runContext = runContext }
