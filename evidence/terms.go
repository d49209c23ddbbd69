package evidence

import (
	"slices"
	"time"

	"retrial/classify"
)

// Terms are what a result takes from outside its attempts.
type Terms struct {
	Note, Reproduce string
	Quarantine      []Quarantine // the entries that name the test
}

// Apply completes a result. It gets the quarantine entry that excuses it, or else the last, with the reason why not.
func (r *Result) Apply(terms Terms, now time.Time) {
	r.Note, r.Reproduce = terms.Note, terms.Reproduce
	for _, q := range terms.Quarantine {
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

// SetTerms has the terms hold for a test also if the run is killed before its result.
func (s *Store) SetTerms(t Test, terms Terms) { s.testFolder(t).terms = terms }
