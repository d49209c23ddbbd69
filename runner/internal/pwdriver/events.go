package pwdriver

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// listen subscribes on the context, not on its pages, so that a popup is heard from its first request.
func (s *session) listen() {
	s.pw.OnPage(s.onPage)
	s.pw.OnRequest(s.onRequest)
	s.pw.OnResponse(s.onResponse)
	s.pw.OnRequestFinished(s.onRequestEnd)
	s.pw.OnRequestFailed(s.onRequestEnd)
	s.pw.OnFrameDetached(s.abandon)
	s.pw.OnConsole(s.onConsole)
	s.pw.OnWebError(s.onWebError)
	s.pw.OnDialog(s.onDialog) // playwright-go gives this one a goroutine of its own
	s.pw.OnDownload(s.onDownload)
}

// newID must be called with s.mu held.
func (s *session) newID() string {
	s.lastID++
	return strconv.Itoa(s.lastID)
}

func (s *session) onPage(opened pw.Page) {
	if opened.URL() == "" && s.hasDownloaded.Load() {
		// Chrome closes a tab that was opened for nothing but a download. The headless shell would keep it.
		go func() { _ = opened.Close() }()
		return
	}
	s.mu.Lock()
	p := newPage(s, opened, s.claimID(opened))
	first := len(s.pages) == 0
	s.pages = append(s.pages, p)
	s.mu.Unlock()
	if closed(s.gone) {
		p.end()
	}
	opened.OnLoad(func(pw.Page) { p.onLoad() })
	opened.OnWebSocket(p.onSocket)
	opened.OnClose(func(pw.Page) { p.onClose() })
	opened.OnCrash(func(pw.Page) {
		s.emit(driver.Crashed{What: "the page's renderer died"})
		p.end()
	})
	// Only the frame's own event tells a new document from a change of URL.
	opened.MainFrame().(pw.EventEmitter).On("navigated", p.onNavigated)
	opened.OnFrameNavigated(func(f pw.Frame) {
		if f != opened.MainFrame() {
			p.advance(func(at *progress) { at.frameMoves++ })
		}
	})
	go p.prepareHalt()
	if first {
		return
	}
	s.emit(driver.PageOpened{Page: p.id})
	// Chromium announces a popup only once it shows its first document.
	if url := opened.URL(); url != "" && url != "about:blank" {
		s.emit(driver.Committed{Page: p.id, URL: url})
	}
}

func (p *page) onClose() {
	p.closeOnce.Do(func() {
		close(p.closed)
		go func() {
			defer p.end()
			if p.closing.Load() || p.session.survives(context.Background()) {
				p.session.emit(driver.PageClosed{Page: p.id})
			}
		}()
	})
}

func (s *session) onConsole(m pw.ConsoleMessage) {
	e := driver.Console{Level: m.Type(), Text: m.Text()}
	if at := m.Location(); at.URL != "" {
		e.Source = fmt.Sprintf("%s:%d", at.URL, at.Line+1)
	}
	s.emit(e)
}

func (s *session) onWebError(w pw.WebError) {
	thrown, ok := errors.AsType[*pw.Error](w.Error())
	if !ok {
		thrown = &pw.Error{Message: w.Error().Error()}
	}
	e := driver.PageError{Text: thrown.Message, Stack: thrown.Stack}
	if thrown.Name != "" {
		e.Text = thrown.Name + ": " + e.Text
	}
	s.emit(PageErrorIn(s.browser.launch.Name, e))
}

var exception = regexp.MustCompile(`^(\w+:|\w*(Error|Exception)\b|uncaught exception)`)

// PageErrorIn returns the event for what a browser reports as a page's error. Firefox also reports its own complaints
// so, such as a socket that it could not open, and those are console lines.
func PageErrorIn(browser string, e driver.PageError) driver.Event {
	if browser == "firefox" && !exception.MatchString(e.Text) {
		return driver.Console{Level: "error", Text: e.Text}
	}
	return e
}

func (s *session) onDialog(d pw.Dialog) {
	accept, answer := false, ""
	s.listenerMu.RLock()
	if s.listener != nil {
		accept, answer = s.listener.Dialog(d.Type(), d.Message())
	}
	s.listenerMu.RUnlock()
	// An error means that the dialog has gone with its page.
	switch {
	case !accept:
		s.dismissing.Lock()
		defer s.dismissing.Unlock()
		_ = d.Dismiss()
		if p := s.pageOf(d.Page()); p != nil && d.Type() == "beforeunload" {
			p.stay()
		}
	case d.Type() == "prompt":
		_ = d.Accept(answer)
	default:
		_ = d.Accept()
	}
}
