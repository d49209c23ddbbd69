package chromium

import (
	"strconv"
	"strings"
	"time"

	"retrial/classify"
	"retrial/runner/internal/driver"
)

// request is an open request. The protocol keeps one id through redirects, so hops are numbered.
type request struct {
	target  *target
	frameID string
	loader  string
	hop     int
	id      string
	main    bool
	unread  int // bytes of a fetch's declared length that have not arrived; 0 when that is unknown

	kind, method string
	wantsReply   bool        // its reply's body is to be read
	mayNotEnd    bool        // see readReplyWhenQuiet
	quiet        *time.Timer // the same
}

type response struct {
	Status                           int
	Headers                          map[string]string
	FromDiskCache, FromServiceWorker bool
}

type requestEvent struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct {
		URL, Method string
		Headers     map[string]string
		sentBody
	}
	RedirectResponse, Response *response
	ErrorText                  string
	Canceled                   bool
	DataLength                 int
}

func (t *target) requestStarted(e requestEvent) {
	if strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	s := t.session
	r := &request{target: t, frameID: e.FrameID, loader: e.LoaderID, id: e.RequestID}
	r.main = e.Type == "Document" && e.FrameID == t.page.id
	s.mu.Lock()
	previous := s.requests[e.RequestID]
	if previous != nil {
		r.hop = previous.hop + 1
		r.id += "/" + strconv.Itoa(r.hop)
	}
	s.requests[e.RequestID] = r
	if r.main {
		t.page.requested = r.loader
	}
	s.mu.Unlock()
	if previous != nil {
		if redirect := e.RedirectResponse; redirect != nil {
			t.emit(driver.RequestAnswered{ID: previous.id, Status: redirect.Status, Headers: driver.MergeHeaders(redirect.Headers)})
		}
		t.emit(driver.RequestEnded{ID: previous.id})
	}
	kind := strings.ToLower(e.Type)
	if e.LoaderID == "" && t.frameID != "" {
		kind = "other" // a worker's script: a shared or a service worker does not tell of its end
	}
	r.kind, r.method = kind, e.Request.Method
	headers := driver.MergeHeaders(e.Request.Headers)
	t.emit(driver.RequestStarted{ID: r.id, Page: t.page.id, Method: r.method, URL: e.Request.URL, Type: kind, Main: r.main, Headers: headers})
	t.readRequestBody(r, e.RequestID, e.Request.sentBody, headers)
}

func (t *target) requestAnswered(e requestEvent) {
	t.session.mu.Lock()
	r := t.session.requests[e.RequestID]
	t.session.mu.Unlock()
	if r == nil || e.Response == nil {
		return
	}
	headers := driver.MergeHeaders(e.Response.Headers)
	if e.Type == "Fetch" && headers["content-encoding"] == "" {
		r.unread, _ = strconv.Atoi(headers["content-length"])
	}
	r.wantsReply = driver.ReadsReply(r.kind, r.method, e.Response.Status, headers)
	r.mayNotEnd = r.wantsReply && r.kind == "fetch" && r.unread == 0 && classify.IsErrorStatus(e.Response.Status)
	t.emit(driver.RequestAnswered{ID: r.id, Status: e.Response.Status, Headers: headers, EndIsCertain: r.unread > 0,
		Cached: e.Response.FromDiskCache || e.Response.FromServiceWorker})
}

// dataArrived ends a fetch once its declared length is there, whether or not the page reads it.
func (t *target) dataArrived(e requestEvent) {
	t.session.mu.Lock()
	r := t.session.requests[e.RequestID]
	t.session.mu.Unlock()
	if r != nil && r.mayNotEnd {
		t.readReplyWhenQuiet(r, e.RequestID)
	}
	if r == nil || r.unread <= 0 {
		return
	}
	if r.unread -= e.DataLength; r.unread <= 0 {
		t.requestEnded(e)
	}
}

func (t *target) requestEnded(e requestEvent) {
	s := t.session
	s.mu.Lock()
	r := s.requests[e.RequestID]
	delete(s.requests, e.RequestID)
	s.mu.Unlock()
	if r == nil {
		return
	}
	t.emit(driver.RequestEnded{ID: r.id, Error: e.ErrorText, Cancelled: e.Canceled})
	if r.quiet != nil {
		r.quiet.Stop()
	}
	if r.wantsReply && (e.ErrorText == "" || e.Canceled) {
		go t.readReply(r, e.RequestID)
	}
	if r.main && e.ErrorText != "" {
		s.update(func() { t.page.failed = failedLoad{t.page.failed.count + 1, r.loader, e.ErrorText, e.Canceled} })
	}
}

// endRequests reports as cancelled the requests of a document that is gone, of which the browser says no more.
func (s *session) endRequests(gone func(*request) bool) {
	var ended []*request
	s.mu.Lock()
	for id, r := range s.requests {
		if gone(r) {
			ended = append(ended, r)
			delete(s.requests, id)
			if r.wantsReply { // it may well have arrived, and be what the page left on
				go r.target.readReply(r, id)
			}
		}
	}
	s.mu.Unlock()
	for _, r := range ended {
		r.target.emit(driver.RequestEnded{ID: r.id, Error: "net::ERR_ABORTED", Cancelled: true})
	}
}

// isNavigating runs under the session's lock.
func (s *session) isNavigating(p *page) bool {
	r := s.requests[p.requested] // a main document's request has its loader's id
	return r != nil && r.loader != p.shown
}
