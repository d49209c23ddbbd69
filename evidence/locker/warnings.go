package locker

import (
	"slices"

	"retrial/evidence"
	"retrial/evidence/compare"
)

// warningGroup is the warnings that differ only in ids and numbers. A noisy app gives the same few to every test.
type warningGroup struct {
	Text        string // of the first
	Count, More int    // More counts the tests that Tests leaves out
	Tests       []link
}

// warningGroups gathers warnings in the order in which they first came.
type warningGroups struct {
	list  []warningGroup
	index map[string]int
}

func (w *warningGroups) of(warning string) *warningGroup {
	key := compare.WithoutNumbers(warning)
	if _, seen := w.index[key]; !seen {
		if w.index == nil {
			w.index = map[string]int{}
		}
		w.index[key], w.list = len(w.list), append(w.list, warningGroup{Text: warning})
	}
	return &w.list[w.index[key]]
}

func groupWarnings(warnings []string) []warningGroup {
	var groups warningGroups
	for _, warning := range warnings {
		groups.of(warning).Count++
	}
	return groups.list
}

// warningsOfRun counts the tests that got each warning, and puts the commonest first.
func warningsOfRun(results []*evidence.Result, href func(*evidence.Result) string) []warningGroup {
	var groups warningGroups
	for _, r := range results {
		for _, own := range groupWarnings(warningsOf(r)) {
			g := groups.of(own.Text)
			if g.Count++; g.Count > testsPerGroup {
				g.More++
			} else {
				g.Tests = append(g.Tests, testLink(r, href))
			}
		}
	}
	slices.SortStableFunc(groups.list, func(a, b warningGroup) int { return b.Count - a.Count })
	return groups.list
}

func warningsOf(r *evidence.Result) (warnings []string) {
	for _, a := range r.AttemptList {
		warnings = append(warnings, attemptWarnings(a)...)
	}
	return warnings
}

// attemptWarnings includes the errors that an attempt passed beside.
func attemptWarnings(a evidence.Attempt) []string {
	warnings := slices.Clone(a.Warnings)
	for _, text := range a.PageErrors {
		warnings = append(warnings, "passed beside an error: "+text)
	}
	return warnings
}
