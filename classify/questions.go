package classify

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// This file answers what an attempt asks while it runs or when it ends, apart from a failure's cause.

// Unsound says why an element that is missing from this page may not be missing for good, or returns "". With
// settling set, the page only needs more time.
func (f Facts) Unsound() (why string, settling bool) {
	f = f.withRoles()
	f.Wait = nil
	if j := FindCause(f); j.Cause != Finding || f.DeadServer != "" {
		return "the page was not sound: " + j.Event, false
	}
	switch open := keysOf(f.OpenSinceAction()); {
	case f.Frozen:
		return "the page was frozen", true
	case f.Navigation != "":
		return "the page had not settled: the navigation to " + f.Navigation + " had not finished", true
	case len(open) > 0:
		return "the page had not settled: " + listed(open) + " had not finished", true
	case IsErrorStatus(f.Document.Status):
		return "this is an error page: " + f.Document.String(), false
	}
	return "", false
}

// IsDeadPage reports whether the app never gave the test a page to check. A known-issue mark on the whole test does
// not cover that.
func (f Facts) IsDeadPage() bool {
	d := f.Document
	return f.DeadServer != "" || d.IsBroken() || d.IsErrorPage() && !d.AfterAppPage
}

// ScriptTrouble names a script of the page's document that did not load, or else an exception that the document
// threw. It returns "" if there is neither.
func (f Facts) ScriptTrouble() string {
	for _, r := range f.dependencies() {
		if r.Kind == Asset && !r.Stale && r.failed() && !r.Routine && !r.Tolerated && !r.Expected {
			return f.describe(r)
		}
	}
	for _, e := range f.PageErrors {
		if !e.Stale && !e.Routine {
			return "it threw " + e.Text
		}
	}
	return ""
}

// AcceptedWrite names a request of the latest action that changed something on a server, or returns "".
func (f Facts) AcceptedWrite() string {
	for _, r := range f.consequences() {
		reads := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
		if !reads && r.Kind != Own && r.gotOrdinaryAnswer() && !r.failed() {
			return f.describe(r)
		}
	}
	return ""
}

// Clue is a failed request or an exception that a failure could come from.
type Clue struct {
	Text string
	// Mark is what Tolerance lists for a passing attempt that has the same trouble.
	Mark string
}

const maxClues = 3

// JustBefore lists the last few troubles since the latest action, or failing that of the page's document. They often
// name the defect that an assertion only shows. What passing runs have too is left out.
func (f Facts) JustBefore() []Clue {
	type timed struct {
		at time.Duration
		Clue
	}
	f = f.withRoles()
	lastSuccess := map[string]time.Duration{} // an earlier action's trouble is over once its request has gone well
	for _, r := range f.Requests {
		if r.Status != 0 && !r.failed() {
			lastSuccess[r.key] = r.Start
		}
	}
	var all []timed
	for _, r := range append(f.dependencies(), f.latestOwnRequests()...) {
		if r.Kind != MainPage && r.failed() && !r.Routine && (r.setOff || r.Start >= lastSuccess[r.key]) {
			all = append(all, timed{r.End, Clue{f.arrow(r), r.RoutineMark()}})
		}
	}
	for _, e := range f.PageErrors {
		if !e.Routine && (!e.Stale || e.At >= f.Action.Start) {
			all = append(all, timed{e.At, Clue{"uncaught " + e.Text, e.RoutineMark()}})
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.at, b.at) })
	if recent := slices.IndexFunc(all, func(c timed) bool { return c.at >= f.Action.Start }); recent >= 0 {
		all = all[recent:]
	}
	var clues []Clue
	for _, c := range all {
		if !slices.Contains(clues, c.Clue) {
			clues = append(clues, c.Clue)
		}
	}
	return clues[max(0, len(clues)-maxClues):]
}

// arrow says how a request failed, in the manner of a log.
func (f Facts) arrow(r Request) string {
	if IsErrorStatus(r.Status) {
		return fmt.Sprintf("%s %s → %d", r.Method, f.shortAddress(r), r.Status)
	}
	return fmt.Sprintf("%s %s → %s", r.Method, f.shortAddress(r), r.NetworkError)
}

// AppErrors lists, once each, the attempt's uncaught exceptions and the 5xx answers of the app's own site that the
// test did not ask for. A pass beside them gets a warning.
func (f Facts) AppErrors() []string {
	var found []string
	add := func(text string) {
		if text = WithoutIDs(text); !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	for _, e := range f.PageErrors {
		add("uncaught " + e.Text)
	}
	isOwnSite := f.ownSite()
	for _, r := range f.Requests {
		if IsServerError(r.Status) && !r.Expected && !r.Background && r.Kind != Own && isOwnSite(r.URL) {
			r.URL = withoutCursors(withoutQuery(r.URL))
			add(f.arrow(r))
		}
	}
	return found
}
