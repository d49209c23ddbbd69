package pwdriver

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

type page struct {
	*frame
	session *session
	id      string
	pw      pw.Page
	cdp     atomic.Pointer[pw.CDPSession] // for Halt
	pointer atomic.Pointer[point]         // where the mouse is

	closing   atomic.Bool // we asked it to
	closed    chan struct{}
	closeOnce sync.Once
	gone      chan struct{} // closed after the Listener has been told why
	end       func()

	mu       sync.Mutex
	at       progress
	advanced chan struct{} // closed and replaced at each change of at
}

func newPage(s *session, target pw.Page, id string) *page {
	p := &page{
		session: s, id: id, pw: target,
		closed: make(chan struct{}), gone: make(chan struct{}), advanced: make(chan struct{}),
	}
	p.frame = &frame{page: p, pw: target.MainFrame()}
	p.end = sync.OnceFunc(func() { close(p.gone) })
	return p
}

// use makes a call on a page. Its error is ErrGone if the page is, and otherwise Playwright's.
func use[T any](ctx context.Context, p *page, call func() (T, error)) (T, error) {
	value, err := await(ctx, p.gone, call)
	if decided(ctx, err) {
		return value, err
	}
	if !p.session.survives(ctx) {
		return value, driver.ErrGone
	}
	if closed(p.closed) || mentions(brief(err), "Target crashed", "Page crashed") {
		select {
		case <-p.gone:
		case <-ctx.Done():
		case <-time.After(grace):
		}
	}
	switch {
	case closed(p.gone):
		return value, driver.ErrGone
	case ctx.Err() != nil:
		return value, ctx.Err()
	}
	return value, err
}

// do is use for a call that a navigation may cut short.
func do[T any](ctx context.Context, p *page, call func() (T, error)) (T, error) {
	before, _ := p.progress()
	value, err := use(ctx, p, call)
	if decided(ctx, err) {
		return value, err
	}
	after, _ := p.progress()
	if after.documents != before.documents || errors.Is(err, pw.ErrTargetClosed) || mentions(err.Error(), navigationSigns...) {
		return value, fmt.Errorf("%w: %s", driver.ErrNavigated, brief(err))
	}
	return value, errors.New(brief(err))
}

// navigationSigns are how Playwright and Firefox say that a document or a frame went away under a call.
var navigationSigns = []string{
	"context was destroyed", "was detached", "has been detached", "not attached to the DOM", "is disposed",
	"no such frame", "no such handle", "no such node", "no such element", "DiscardedBrowsingContext",
	"destroyed before query", "is no longer active", "InactiveActor", "does no longer exist", "no longer exists",
	"in the context they were created",
}

func (p *page) ID() string { return p.id }

func (p *page) Screenshot(ctx context.Context, fullPage bool) ([]byte, error) {
	return do(ctx, p, func() ([]byte, error) {
		return p.pw.Screenshot(pw.PageScreenshotOptions{FullPage: &fullPage, Caret: pw.ScreenshotCaretInitial, Timeout: timeout(ctx)})
	})
}

// Halt stops loading. Only Chromium has a way to end a script, and only for a session attached before it began.
func (p *page) Halt(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if cdp := p.cdp.Load(); cdp != nil {
		for _, method := range []string{"Page.stopLoading", "Runtime.terminateExecution"} {
			_, _ = await(ctx, p.gone, func() (any, error) { return (*cdp).Send(method, nil) })
		}
		return
	}
	_, _ = p.Evaluate(ctx, "window.stop()")
}

// prepareHalt attaches to a Chromium page while it still answers.
func (p *page) prepareHalt() {
	if p.session.browser.node.browserType(p.session.browser.launch.Name).Name() != "chromium" {
		return
	}
	cdp, err := await(context.Background(), p.gone, func() (pw.CDPSession, error) { return p.session.pw.NewCDPSession(p.pw) })
	if err == nil {
		p.cdp.Store(&cdp)
	}
}

func (p *page) Activate(ctx context.Context) error {
	_, err := do(ctx, p, valueless(func() error {
		if err := p.pw.BringToFront(); err != nil {
			return err
		}
		p.session.moveScreencast(p)
		return nil
	}))
	return err
}

func (p *page) Close(ctx context.Context) error {
	p.closing.Store(true)
	_, err := use(ctx, p, valueless(func() error { return p.pw.Close() }))
	if err != nil && !errors.Is(err, driver.ErrGone) {
		return err
	}
	select {
	case <-p.gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
