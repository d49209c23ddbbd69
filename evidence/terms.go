package evidence

import (
	"slices"
	"strings"
	"time"

	"retrial/classify"
)

// Excuse gives a result the quarantine entry that excuses it, or else the last that names it, with the reason why not.
func (r *Result) Excuse(entries []Quarantine, now time.Time) {
	for _, q := range entries {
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

// ExcuseUnfinished applies the quarantine to the tests that a killed run left without a result. The others had it
// applied when they ended.
func (p *Part) ExcuseUnfinished(entriesOf func(Test) []Quarantine, now time.Time) {
	if !p.Run.Killed {
		return
	}
	for i, r := range p.Results {
		if r.Quarantine == nil && strings.HasSuffix(r.Evidence, "["+unfinished+"]") {
			p.Results[i].Excuse(entriesOf(r.Test), now)
		}
	}
	// If those failures were all that kept the run from passing, the kill must.
	failed := p.ExitCode != classify.ExitOK
	if p.Tally(); failed && p.ExitCode == classify.ExitOK {
		p.Errors, p.Notices = []RunError{{Message: strings.Join(p.Notices, "; "), ExitCode: classify.ExitEnvironment}}, nil
		p.Tally()
	}
}
