package chromium

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// session is a browser context. Its mutex guards the state of its pages and targets too.
type session struct {
	browser  *browser
	id       proto.BrowserBrowserContextID
	options  driver.Options
	listener driver.Listener
	life     context.Context
	end      context.CancelFunc

	mu         sync.Mutex
	changed    chan struct{} // closed and replaced at each change that someone may be waiting for
	pages      []*page
	recorded   *page
	started    bool // its first page exists
	filming    bool
	filmDelay  time.Duration // what is left to wait, at the next document
	wantsOwn   bool          // the next page is the scratch page of visit
	frames     map[string]*frameState
	mainWorlds map[string]proto.RuntimeExecutionContextID // of iframes
	requests   map[string]*request
	origins    map[string]bool
	scripts    []string // for every new document

	restoring     atomic.Bool               // its first page gets empty documents, of which the listener hears nothing
	attendant     atomic.Pointer[attendant] // nil until a person takes over
	zoom          atomic.Pointer[float64]   // nil while pages are drawn at their full size
	interceptors  driver.Interceptors
	awaitingReply sync.Map // of the *driver.Request whose response is to be offered, by the id of its pause
}

func (b *browser) NewSession(ctx context.Context, options driver.Options, listener driver.Listener) (driver.Session, error) {
	var created proto.TargetCreateBrowserContextResult
	if err := b.call(ctx, proto.TargetCreateBrowserContext{DisposeOnDetach: true}, &created); err != nil {
		return nil, err
	}
	s := &session{
		browser: b, id: created.BrowserContextID, options: options, listener: listener,
		changed: make(chan struct{}), frames: map[string]*frameState{}, requests: map[string]*request{},
		origins: map[string]bool{}, mainWorlds: map[string]proto.RuntimeExecutionContextID{},
	}
	s.life, s.end = context.WithCancel(b.life)
	b.mu.Lock()
	b.sessions[s.id] = s
	b.mu.Unlock()
	b.send("", s.downloadBehavior())
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) open(ctx context.Context) error {
	if err := s.grantPermissions(ctx); err != nil {
		return err
	}
	if s.options.State != nil {
		if err := s.restore(ctx, *s.options.State); err != nil {
			return fmt.Errorf("the storage state could not be restored: %w", err)
		}
	}
	p, err := s.newPage(ctx)
	if err == nil && s.browser.headed && s.options.Width > 0 {
		p.fitWindow(ctx)
	}
	if err == nil && s.options.State.HasSessionStorage() {
		err = p.restoreSessionStorage(ctx)
	}
	if err != nil || s.options.Timezone == "" {
		return err
	}
	// The page's set-up is not awaited, so a zone that the browser refuses would pass unnoticed.
	return p.target.call(ctx, proto.EmulationSetTimezoneOverride{TimezoneID: s.options.Timezone}, nil)
}

func (s *session) NewPage(ctx context.Context) (driver.Page, error) {
	p, err := s.newPage(ctx)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (s *session) newPage(ctx context.Context) (*page, error) {
	var created proto.TargetCreateTargetResult
	err := s.call(ctx, proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: s.id}, &created)
	if err != nil {
		return nil, err
	}
	var p *page
	err = s.await(ctx, s.life, func() bool {
		if f := s.frames[string(created.TargetID)]; f != nil {
			p = f.target.page
		}
		return p != nil
	})
	if err != nil {
		return nil, err
	}
	// A navigation can overtake the set-up, and lose its events, unless the renderer has answered once.
	return p, p.target.call(ctx, proto.PageGetFrameTree{}, nil)
}

func (s *session) Pages() []driver.Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	pages := make([]driver.Page, len(s.pages))
	for i, p := range s.pages {
		pages[i] = p
	}
	return pages
}

func (s *session) AddScript(ctx context.Context, source string) error {
	s.update(func() { s.scripts = append(s.scripts, source) })
	for _, t := range s.fetchingTargets() {
		if t.shared {
			continue
		}
		add := proto.PageAddScriptToEvaluateOnNewDocument{Source: source, RunImmediately: true}
		if err := t.call(ctx, add, nil); err != nil && t.life.Err() == nil {
			return err
		}
	}
	return nil
}

func (s *session) Close() {
	s.end()
	b := s.browser
	b.mu.Lock()
	delete(b.sessions, s.id)
	maps.DeleteFunc(b.targets, func(_ string, t *target) bool { return t.session == s })
	maps.DeleteFunc(b.downloads, func(_ string, d *download) bool { return d.session == s })
	b.mu.Unlock()
	b.send("", proto.TargetDisposeBrowserContext{BrowserContextID: s.id})
}

// call sends the browser a command about this session.
func (s *session) call(ctx context.Context, request proto.Request, result any) error {
	return s.browser.callWhile(ctx, s.life, "", request, result)
}

func (s *session) emit(event driver.Event) {
	if s.life.Err() == nil && !s.restoring.Load() {
		s.listener.Event(event)
		if a := s.attendant.Load(); a != nil {
			a.hear(event)
		}
	}
}

// update changes the session's state and wakes whoever waits on it.
func (s *session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await returns when ready, which runs under the session's lock, holds.
func (s *session) await(ctx, life context.Context, ready func() bool) error {
	for {
		s.mu.Lock()
		done, changed := ready(), s.changed
		s.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-life.Done():
			return driver.ErrGone
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// adopt sets up a new page, or an iframe that runs in a process of its own, and lets it run.
func (s *session) adopt(parent *target, sessionID string, info *proto.TargetTargetInfo) {
	targetID := string(info.TargetID)
	t := &target{session: s, id: sessionID, frameID: targetID}
	if parent == nil {
		t.life, t.end = context.WithCancel(s.life)
		t.page = &page{frame: frame{s, targetID}, target: t, isPopup: info.OpenerID != ""}
	} else {
		t.life, t.end = context.WithCancel(parent.life)
		t.page = parent.page
	}
	s.browser.mu.Lock()
	s.browser.targets[sessionID] = t
	s.browser.mu.Unlock()

	popup := false
	s.update(func() {
		s.frames[targetID] = &frameState{target: t}
		switch {
		case parent != nil:
		case s.wantsOwn:
			s.wantsOwn, t.page.own = false, true
		case s.started:
			s.pages, popup = append(s.pages, t.page), true
		default:
			s.pages, s.recorded, s.started = []*page{t.page}, t.page, true
		}
		t.send(t.setUp()...)
	})
	if popup {
		s.emit(driver.PageOpened{Page: targetID})
	}
}

func (s *session) remove(p *page) {
	s.update(func() { s.pages = slices.DeleteFunc(s.pages, func(open *page) bool { return open == p }) })
}
