package attempt

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"retrial/classify"
)

// Facts returns what the events say about a page just now; "" is the page that navigated last.
func (r *Recorder) Facts(page string) classify.Facts {
	r.mu.Lock()
	defer r.mu.Unlock()
	page = cmp.Or(page, r.latest)
	t := r.tab(page)
	facts := classify.Facts{
		Harness: r.lost, Crash: r.crash, Document: r.document(t.document), BaseURL: r.settings.BaseURL, Action: r.action,
	}
	since, _ := slices.BinarySearch(t.commits, r.action.Start)
	facts.Documents = len(t.commits) - since
	if t.navigation != nil {
		facts.Navigation = t.navigation.URL
	} else if t.document != nil && !t.document.done && !t.loaded {
		facts.Navigation = t.document.URL
	}
	shownSince := cmp.Or(t.shown, &request{}).Start
	for _, q := range r.requests.list() {
		// Another tab's document is a request like any other; this one's is the navigation.
		if q.main && q.page == page && !q.done {
			continue
		}
		fact := r.fact(q)
		fact.Stale = q.page != page && q.page != "" || q.Start < shownSince
		facts.Requests = append(facts.Requests, fact)
	}
	for _, e := range r.thrown.list() {
		e.Stale, e.Routine = e.At < shownSince, r.passedWith(e.RoutineMark)
		facts.PageErrors = append(facts.PageErrors, e)
	}
	facts.DeadServer = r.deadServer()
	return facts
}

func (r *Recorder) passedWith(mark func() string) bool {
	return r.settings.PassedWith != nil && r.settings.PassedWith(mark())
}

func (r *Recorder) fact(q *request) classify.Request {
	fact := classify.Request{
		Method: q.Method, URL: q.URL, Kind: classify.KindOf(q.Type), Background: q.Background, Pending: !q.done, MayBeOpen: q.mayBeOpen,
		Status: q.Status, MediaType: q.ResponseHeaders["content-type"], Cached: q.cached, Expected: q.expected,
		Challenge: q.challenge, RetryAfter: q.retryAfter(), Span: q.Span,
	}
	if q.main {
		fact.Kind = classify.MainPage
	} else if q.own {
		fact.Kind = classify.Own
	}
	if q.inNetwork {
		fact.NetworkError = q.Error
	}
	if wentWell := q.done && !q.mayBeOpen && !q.inNetwork && !classify.IsErrorStatus(q.Status); !wentWell && !q.Background {
		fact.Tolerated, fact.Routine = r.passedWith(fact.ToleranceMark), r.passedWith(fact.RoutineMark)
	}
	return fact
}

func (r *Recorder) document(q *request) classify.Document {
	if q == nil {
		return classify.Document{}
	}
	d := classify.Document{
		URL: q.URL, Status: q.Status, Expected: q.expected, Challenge: q.challenge, AfterAppPage: q.afterAppPage, RetryAfter: q.retryAfter(),
	}
	if !q.cancelled {
		d.NetworkError = q.Error
	}
	return d
}

func (q *request) retryAfter() time.Duration {
	value := q.ResponseHeaders["retry-after"]
	if value == "" {
		return 0
	}
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	when, _ := http.ParseTime(value) // a value that is no date gives a time long past
	return max(time.Until(when), 0)
}

// Navigation is the state of a page's main frame.
type Navigation struct {
	Started  int  // main-frame requests so far
	Pending  bool // one of them has not committed yet
	Answered bool // and it has its response, so that only the browser holds it up
	Loaded   bool // the document that is shown has fired its load event
	Number   int  // which of the requests brought Document, from 1
	Document classify.Document
}

// Navigation returns the state of a page; "" is the page that navigated last.
func (r *Recorder) Navigation(page string) Navigation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.navigation(r.tab(cmp.Or(page, r.latest)))
}

func (r *Recorder) navigation(t *tab) Navigation {
	return Navigation{
		Started: t.started, Pending: t.navigation != nil, Answered: t.navigation != nil && t.navigation == t.document, Loaded: t.loaded,
		Number: cmp.Or(t.document, &request{}).number, Document: r.document(t.document),
	}
}

// Arrival returns how a page stood when it first loaded a document that it requested after before, or else how it stands.
// A page that goes on by itself, as with a refresh, so gives the same answer however late it is asked.
func (r *Recorder) Arrival(page string, before Navigation) Navigation {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, q := range r.requests.list() {
		if q.page == page && q.number > before.Started && q.loaded {
			return Navigation{Started: q.number, Loaded: true, Number: q.number, Document: r.document(q)}
		}
	}
	return r.navigation(r.tab(page))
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
