package attempt

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/driver"
)

type request struct {
	evidence.Request
	classify.Span
	page      string
	main      bool
	number    int  // of a main request: its place among its page's, from 1
	loaded    bool // its document has fired the load event
	cancelled bool
	// done means that the page has all that it is waiting for, even if the browser reports no end.
	done            bool
	mayBeOpen       bool // it is done only as far as the browser will tell: see classify.Request
	own             bool
	handshakeOnly   bool // it is a WebSocket of which the browser reports nothing else
	cached          bool
	inNetwork       bool // its Error is a failure in the network
	challenge       string
	expected        bool
	mocked          bool
	outlastedSettle bool // the page has been given its time for it once
	afterAppPage    bool
}

// tab is what is known of one page's main frame.
type tab struct {
	document   *request // the latest that was answered or failed
	shown      *request // the latest that was committed
	navigation *request // one that has started and not committed
	started    int
	commits    []time.Duration // of the latest documents
	loaded     bool
}

func (r *Recorder) tab(page string) *tab {
	if r.tabs[page] == nil {
		r.tabs[page] = &tab{loaded: true}
	}
	return r.tabs[page]
}

func keepsHeaders(resourceType string) bool {
	return slices.Contains([]string{"document", "fetch", "xhr", "websocket"}, resourceType)
}

func (r *Recorder) requestStarted(at time.Duration, e driver.RequestStarted, own bool) {
	q := &request{page: e.Page, main: e.Main, own: own, handshakeOnly: e.HandshakeOnly, afterAppPage: r.appServed, Span: classify.Span{Start: at}}
	q.Method, q.URL, q.Type = e.Method, Shorten(e.URL, maxText), e.Type
	declared := r.settings.Background != nil && r.settings.Background(e.URL)
	q.Background = !e.Main && !own && (declared || classify.IsBackground(e.Type, e.Headers["accept"], e.URL))
	if keepsHeaders(e.Type) {
		q.RequestHeaders = e.Headers
	}
	r.takeMock(q)
	r.requests.add(q)
	if len(r.open) < maxRequests || e.Main {
		r.open[e.ID] = q
	}
	if e.Main {
		t := r.tab(e.Page)
		t.navigation, r.latest = q, e.Page
		t.started++
		q.number = t.started
	}
}

func (r *Recorder) requestAnswered(at time.Duration, e driver.RequestAnswered) {
	q := r.open[e.ID]
	if q == nil {
		return
	}
	q.Status, q.cached, q.challenge = e.Status, e.Cached, classify.ChallengeSign(q.URL, e.Status, e.Headers)
	if keepsHeaders(q.Type) {
		q.ResponseHeaders = e.Headers
	}
	if !q.main {
		q.Background = q.Background || !q.own && classify.IsBackground(q.Type, e.Headers["content-type"], q.URL)
		failed := classify.IsErrorStatus(e.Status)
		q.mayBeOpen = q.Type == "fetch" && !q.own && !failed && !e.EndIsCertain && strings.Contains(e.Headers["cache-control"], "no-store")
		if failed || q.mayBeOpen || q.Type == "websocket" { // a socket that stays open keeps nobody waiting
			q.done, q.End = true, at
		}
		return
	}
	t := r.tab(q.page)
	switch {
	case q.redirects():
	case classify.KeepsPage(e.Status, e.Headers):
		t.forget(q)
	default:
		t.document = q
		r.appServed = r.appServed || r.document(q).IsAppPage()
	}
}

func (q *request) redirects() bool {
	return classify.IsRedirect(q.Status) && q.ResponseHeaders["location"] != ""
}

func (t *tab) forget(q *request) {
	if t.navigation == q {
		t.navigation = nil
	}
}

// stay ends a navigation that was given up, perhaps after its answer: the page goes on showing what it did.
func (t *tab) stay(q *request) {
	if t.navigation == q && t.document == q && !classify.IsErrorStatus(q.Status) {
		t.document = t.shown
	}
	t.forget(q)
}

// downloadStarted ends the navigation that turned into this download, which Firefox leaves open.
func (r *Recorder) downloadStarted(address string) {
	for _, t := range r.tabs {
		if q := t.navigation; q != nil && q.URL == Shorten(address, maxText) {
			t.stay(q)
		}
	}
}

func (r *Recorder) requestEnded(at time.Duration, e driver.RequestEnded) {
	q := r.open[e.ID]
	if q == nil {
		return
	}
	delete(r.open, e.ID)
	q.end(at, e.Error, e.Cancelled)
	if q.Type == "websocket" && q.Status == http.StatusSwitchingProtocols && !q.handshakeOnly {
		r.events.add(message(at, "socket", "a WebSocket closed", q.URL))
	}
	if !q.main || e.Error == "" && !e.Cancelled {
		return
	}
	t := r.tab(q.page)
	if e.Cancelled {
		t.stay(q)
	} else if t.navigation == q || t.document == q {
		t.document = q
	}
	t.forget(q)
}

func (q *request) end(at time.Duration, failure string, cancelled bool) {
	q.inNetwork = !cancelled && classify.IsNetworkFailure(failure)
	if !q.done || q.mayBeOpen && !cancelled || q.inNetwork {
		q.End = at
	}
	q.done, q.mayBeOpen, q.Error, q.cancelled = true, false, failure, cancelled
	q.Status = cmp.Or(classify.HiddenStatus(failure), q.Status)
}

func (r *Recorder) cancelRequests(at time.Duration, gone func(*request) bool) {
	for id, q := range r.open {
		if gone(q) {
			q.end(at, "cancelled", true)
			delete(r.open, id)
			r.tab(q.page).forget(q)
		}
	}
}

func (r *Recorder) committed(at time.Duration, e driver.Committed) {
	t := r.tab(e.Page)
	errorPage := strings.HasPrefix(e.URL, "chrome-error:") || strings.HasPrefix(e.URL, "about:neterror") ||
		strings.HasPrefix(e.URL, "about:certerror") || strings.HasPrefix(e.URL, "about:httpsonlyerror")
	switch {
	case e.Restored: // browsers keep only pages that loaded well
		t.document = &request{Request: evidence.Request{URL: e.URL, Status: http.StatusOK}, Span: classify.Span{Start: at}, done: true}
	case t.navigation == nil && driver.OriginOf(e.URL) == "" && !errorPage:
		t.document = nil
	case t.navigation != nil && t.navigation != t.document:
		return // an earlier document, such as a popup's blank one: the navigation is still under way
	}
	t.navigation, t.shown, t.loaded = nil, t.document, false
	t.commits = append(t.commits[max(0, len(t.commits)-maxCommits+1):], at)
	if t.document != nil {
		began := t.document.Start
		r.cancelRequests(at, func(q *request) bool { return q.page == e.Page && q.Start < began })
	}
}

func (q *request) record(now time.Duration) evidence.Request {
	record := q.Request
	if q.cancelled && record.Error != "" {
		record.Error = "cancelled" // each browser has codes of its own for that, which read like failures
	}
	end := q.End
	if !q.done {
		record.Pending, end = true, now
	}
	record.AtMS, record.DurationMS = q.Start.Milliseconds(), (end - q.Start).Milliseconds()
	return record
}
