package record

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"retrial/classify"
)

// Facts returns what the events say about a failure on a page; "" is the page that navigated last.
// The caller adds what only it knows: the wait, a frozen page, an interstitial, a fault of the test.
func (r *Recorder) Facts(page string) classify.Facts {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.tab(cmp.Or(page, r.latest))
	facts := classify.Facts{
		Harness: r.lost, Crash: r.crash, Document: t.describe(),
		Action: classify.Span{Start: r.acted[0], End: r.acted[1]},
	}
	since, _ := slices.BinarySearch(t.commits, r.acted[0])
	facts.Documents = len(t.commits) - since
	if t.navigation != nil {
		facts.Navigation = t.navigation.URL
	} else if t.document != nil && !t.document.done && !t.loaded {
		facts.Navigation = t.document.URL
	}
	for _, q := range r.requests.list() {
		// Another tab's document is a request like any other; this one's is the navigation.
		if fact := q.fact(); !q.main || r.tabs[q.page] != t || !fact.Pending {
			facts.Requests = append(facts.Requests, fact)
		}
	}
	return facts
}

func (t *tab) describe() classify.Document {
	q := t.document
	if q == nil {
		return classify.Document{}
	}
	d := classify.Document{URL: q.URL, Status: q.Status, Expected: q.expected, Challenge: q.challenge}
	if !q.cancelled {
		d.NetworkError = q.Error
	}
	return d
}

// Navigation is the state of a page's main frame.
type Navigation struct {
	Started  int  // main-frame requests so far
	Pending  bool // one of them has not committed yet
	Answered bool // and it has its response, so that only the browser holds it up
	Loaded   bool // the document that is shown has fired its load event
	Document classify.Document
}

// Navigation returns the state of a page; "" is the page that navigated last.
func (r *Recorder) Navigation(page string) Navigation {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.tab(cmp.Or(page, r.latest))
	return Navigation{t.started, t.navigation != nil, t.navigation != nil && t.navigation == t.document, t.loaded, t.describe()}
}

// ExpectDocument notes that the step asked for the status which the page's document has.
func (r *Recorder) ExpectDocument(page string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.tab(page).document; q != nil {
		q.expected = true
	}
}

// StandIn notes that an open request does the work of a main document, as a call of the test's own does.
func (r *Recorder) StandIn(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.open[id]; q != nil {
		r.served(q)
	}
}

// RetryAfter is how long the latest main document that said so asked clients to stay away, or else 0.
func (r *Recorder) RetryAfter() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	value := r.retryAfter
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0)
	}
	return 0
}

// Reached lists the origins that have served a page, as opposed to a gateway's error or nothing.
func (r *Recorder) Reached() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.reached))
}

// Pending returns the keys of the requests that are open now. With unanswered set, it leaves out those whose
// body alone is still on its way.
func (r *Recorder) Pending(unanswered bool) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var keys []string
	for _, q := range r.open {
		if !q.done && !q.Background && (!unanswered || q.Status == 0) {
			keys = append(keys, q.fact().Key())
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Loading lists the first few open requests that keep a page's load event from firing.
func (r *Recorder) Loading(page string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var addresses []string
	for _, q := range r.open {
		if q.page == page && !q.main && !q.done && slices.Contains([]string{"document", "script", "stylesheet", "image", "font"}, q.Type) {
			addresses = append(addresses, Shorten(q.URL, 200))
		}
	}
	slices.Sort(addresses)
	return addresses[:min(len(addresses), 3)]
}

// Answered reports whether a request with this key has had a response.
func (r *Recorder) Answered(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.requests.list(), func(q *request) bool { return q.Status != 0 && q.fact().Key() == key })
}

// JustBefore lists the last few failed requests and page errors since the latest action, or failing that of the
// whole attempt: they often name the defect that the assertion only shows.
func (r *Recorder) JustBefore() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	type clue struct {
		at   time.Duration
		text string
	}
	var clues []clue
	for _, q := range r.requests.list() {
		switch {
		case q.Background || q.main || q.cancelled && q.Status < http.StatusBadRequest:
		case q.Status >= http.StatusBadRequest:
			clues = append(clues, clue{q.End, fmt.Sprintf("%s %s → %d", q.Method, path(q.URL), q.Status)})
		case q.Error != "":
			clues = append(clues, clue{q.End, fmt.Sprintf("%s %s → %s", q.Method, path(q.URL), q.Error)})
		}
	}
	for _, e := range r.errors.list() {
		clues = append(clues, clue{time.Duration(e.AtMS+1) * time.Millisecond, "uncaught " + Shorten(e.Text, 200)})
	}
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(a.at, b.at) })
	if recent := slices.IndexFunc(clues, func(c clue) bool { return c.at >= r.acted[0] }); recent >= 0 {
		clues = clues[recent:]
	}
	var lines []string
	for _, c := range clues {
		if !slices.Contains(lines, c.text) {
			lines = append(lines, c.text)
		}
	}
	return lines[max(0, len(lines)-3):]
}

func path(address string) string {
	if u, err := url.Parse(address); err == nil {
		return Shorten(u.EscapedPath(), 200)
	}
	return address
}
