package playwright

import (
	"context"
	"errors"
	"strings"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// request is one that has started and not ended.
type request struct {
	id, page string
	main     bool
	answered bool
	ended    chan struct{} // closed after the Listener has been told
}

func (s *session) onRequest(r pw.Request) {
	s.mu.Lock()
	open := &request{id: s.newID(), ended: make(chan struct{})}
	open.page, open.main = s.owner(r)
	s.requests[r] = open
	s.mu.Unlock()
	if hop := r.RedirectedFrom(); hop != nil {
		s.onRequestEnd(hop)
	}
	s.tell(driver.RequestStarted{
		ID: open.id, Page: open.page, Main: open.main,
		Method: r.Method(), URL: r.URL(), Type: r.ResourceType(), Headers: r.Headers(),
	})
}

// owner must be called with s.mu held.
func (s *session) owner(r pw.Request) (page string, main bool) {
	frame := r.Frame()
	if frame == nil && r.IsNavigationRequest() {
		// A popup's first request comes before the popup.
		id, redirected := s.unborn[r.RedirectedFrom()]
		if !redirected {
			id = s.newID()
		}
		s.unborn[r] = id
		return id, true
	}
	for _, p := range s.pages {
		if frame != nil && p.pw == frame.Page() {
			return p.id, r.IsNavigationRequest() && frame == p.pw.MainFrame()
		}
	}
	return "", false
}

// claimID gives a new page the id under which its requests were reported. It must be called with s.mu held.
func (s *session) claimID(opened pw.Page) string {
	for r, id := range s.unborn {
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
		open.answered = true
	}
	s.mu.Unlock()
	if open != nil {
		s.tell(driver.RequestAnswered{ID: open.id, Status: r.Status(), Headers: r.Headers()})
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
	e := driver.RequestEnded{ID: open.id}
	if failure := r.Failure(); failure != nil {
		e.Error = failure.Error()
		if cause := errors.Unwrap(failure); cause != nil {
			e.Error = cause.Error()
		}
		e.Cancelled = IsCancellation(e.Error)
	}
	s.tell(e)
	close(open.ended)
}

// IsCancellation knows the words of Chromium, Firefox and WebKit for a request that they gave up.
func IsCancellation(code string) bool {
	return mentions(code, "ERR_ABORTED", "NS_BINDING_ABORTED", "NS_BINDING_CANCELLED", "Frame load interrupted") ||
		strings.HasSuffix(code, "cancelled")
}

// awaitDocuments waits for the end of a page's main requests. Firefox reports that a navigation failed before
// it says how the request did.
func (s *session) awaitDocuments(ctx context.Context, p *page) {
	var waits []chan struct{}
	s.mu.Lock()
	for _, open := range s.requests {
		if open.main && open.page == p.id {
			waits = append(waits, open.ended)
		}
	}
	s.mu.Unlock()
	limit := time.After(grace)
	for _, ended := range waits {
		select {
		case <-ended:
		case <-limit:
			return
		case <-p.gone:
		case <-ctx.Done():
		}
	}
}
