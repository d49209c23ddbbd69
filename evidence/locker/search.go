package locker

import (
	"net/url"
	"slices"
	"strings"

	"retrial/evidence"
)

// filter narrows a run's results. assets/filters.js applies the same rules in a static file.
type filter struct{ Query, Verdict, Signature, Browser, Device string }

func newFilter(query url.Values) filter {
	return filter{query.Get("q"), query.Get("verdict"), query.Get("signature"), query.Get("browser"), query.Get("device")}
}

// Active reports whether the filter hides anything.
func (f filter) Active() bool { return f != filter{} }

func (f filter) matches(r *evidence.Result) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Verdict, string(r.Verdict)) && is(f.Signature, r.Signature) && is(f.Browser, r.Browser) &&
		is(f.Device, r.Device) && (f.Query == "" || hasWords(f.Query, title(r.Test), r.File, target(r.Test),
		string(r.Verdict), r.Signature, problem(r), strings.Join(r.Tags, " "), alsoFoundBy(r)))
}

// alsoFoundBy is what search finds a result by although its row does not show it: the requests that went wrong, the
// page's errors and the warnings.
func alsoFoundBy(r *evidence.Result) string {
	texts := warningsOf(r)
	for _, a := range r.AttemptList {
		texts = append(texts, a.FailedRequests...)
		if a.Failure != nil {
			texts = append(append(texts, a.Failure.JustBefore...), a.Event)
		}
	}
	slices.Sort(texts)
	return clip(4000, strings.TrimSpace(strings.Join(slices.Compact(texts), " ")))
}

// hasWords reports whether each word of the query is in one of the texts, in any letter case.
func hasWords(query string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}
