package locker

import (
	"cmp"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// These stand in a verdict's place for a test of a run that is still going.
const (
	running classify.Verdict = "running"
	waiting classify.Verdict = "waiting"
)

var unjudged = []classify.Verdict{running, waiting}

func isUnjudged(v classify.Verdict) bool { return slices.Contains(unjudged, v) }

// showProgress takes from a run that is still going all that evidence.ReadRun says on the assumption that it was killed.
func (run *storedRun) showProgress(finished map[string]bool) {
	if run.going = finished != nil; !run.going {
		return
	}
	run.Errors, run.Notices, run.Summary = nil, nil, map[classify.Verdict]int{}
	for i, r := range run.Results {
		if done, begun := finished[r.Key()]; !done {
			r = evidence.Result{Test: r.Test, Verdict: waiting, Reason: "it has not begun", KeyAttempt: -1,
				Attempts: r.Attempts, AttemptList: r.AttemptList, Evidence: r.Evidence, DurationMS: r.DurationMS}
			if begun || r.Attempts > 0 {
				r.Verdict, r.Reason = running, "it has no verdict yet"
			}
		}
		run.Results[i] = r
		run.Summary[r.Verdict]++
	}
}

// inListOrder is classify.WorstFirst, with the tests that have no verdict yet at the end.
func inListOrder(a, b classify.Verdict) int {
	return cmp.Or(slices.Index(unjudged, a)-slices.Index(unjudged, b), classify.WorstFirst(a, b))
}
