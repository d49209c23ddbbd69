package pwdriver

import (
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// request is one that has started and not ended.
type request struct {
	id        string
	response  pw.Response
	navigates *page // the page whose main document it asks for, if that page is known
}

func (s *session) onRequest(r pw.Request) {
	if hop := r.RedirectedFrom(); hop != nil {
		s.onRequestEnd(hop)
	}
	e := driver.RequestStarted{Method: r.Method(), URL: r.URL(), Type: r.ResourceType(), Headers: r.Headers()}
	s.mu.Lock()
	open := &request{id: s.newID()}
	s.requests[r] = open
	frame := r.Frame()
	if frame == nil && r.IsNavigationRequest() {
		e.Page, e.Main = s.promiseID(r), true
	}
	for _, p := range s.pages {
		if frame == nil || p.pw != frame.Page() {
			continue
		}
		if e.Page, e.Main = p.id, r.IsNavigationRequest() && frame == p.pw.MainFrame(); e.Main {
			open.navigates = p
		}
	}
	s.mu.Unlock()
	e.ID = open.id
	s.emit(AsSocket(e))
	go s.readRequest(open.id, r)
	if open.navigates != nil {
		open.navigates.advance(func(at *progress) { at.request, at.failure = open, "" })
	}
}

// promiseID names the popup whose first request comes before the popup itself. It must be called with s.mu held.
func (s *session) promiseID(r pw.Request) string {
	id, redirected := s.earlyPopups[r.RedirectedFrom()]
	if !redirected {
		id = s.newID()
	}
	s.earlyPopups[r] = id
	return id
}

// claimID gives a new page the id under which its requests were reported. It must be called with s.mu held.
func (s *session) claimID(opened pw.Page) string {
	for r, id := range s.earlyPopups {
		if r.Frame() == opened.MainFrame() {
			return id
		}
	}
	return s.newID()
}

func (s *session) onResponse(r pw.Response) {
	s.mu.Lock()
	open := s.requests[r.Request()]
	if open != nil {
		open.response = r
	}
	s.mu.Unlock()
	if open != nil {
		certain := s.browser.launch.Name == "firefox"
		s.emit(driver.RequestAnswered{ID: open.id, Status: r.Status(), Headers: r.Headers(), EndIsCertain: certain, Cached: r.FromServiceWorker()})
	}
}

func (s *session) onRequestEnd(r pw.Request) {
	s.mu.Lock()
	open := s.requests[r]
	delete(s.requests, r)
	s.mu.Unlock()
	if open == nil {
		return
	}
	code := ""
	if failure := r.Failure(); failure != nil {
		code = failure.Error()
	}
	s.emit(driver.RequestEnded{ID: open.id, Error: code, Cancelled: IsCancellation(code)})
	if open.response != nil && code == "" {
		go s.readReply(open.id, open.response)
	}
	if open.navigates != nil {
		open.navigates.advance(func(at *progress) {
			if at.request == open {
				at.request, at.failure, at.pageDue = nil, code, code != "" && !IsCancellation(code)
			}
		})
	}
}

// abandon reports as cancelled the requests of a frame that is gone, of which the browser may say no more.
func (s *session) abandon(frame pw.Frame) {
	var left []*request
	s.mu.Lock()
	for r, open := range s.requests {
		if r.Frame() == frame {
			left = append(left, open)
			delete(s.requests, r)
		}
	}
	s.mu.Unlock()
	for _, open := range left {
		s.emit(driver.RequestEnded{ID: open.id, Error: "cancelled", Cancelled: true})
	}
}

// IsCancellation knows the words of Chromium, Firefox and WebKit for a request that they gave up.
func IsCancellation(code string) bool {
	return mentions(code, "ERR_ABORTED", "NS_BINDING_ABORTED", "NS_BINDING_CANCELLED", "Frame load interrupted") ||
		strings.HasSuffix(code, "cancelled")
}
