package chromium

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// page is a tab. Its frame's id is its target's id.
type page struct {
	frame
	target  *target
	isPopup bool // another page opened it
	own     bool // the driver's scratch page, of which the listener hears nothing

	// Guarded by the session's mutex.
	commits    int    // main documents so far
	moves      int    // navigations within a document, and an iframe's steps through the history, so far
	stays      int    // beforeunload dialogs that were dismissed
	dismissing bool   // one more is being dismissed
	inHistory  string // the iframe that last began a step through the history
	requested  string // the loader of the latest request for a main document
	shown      string // the loader of the main document
	isLoaded   bool
	failed     failedLoad
	crashed    bool
	authTried  map[proto.FetchRequestID]bool
	drag       *proto.InputDragData
	screencast screencast

	input inputState
}

// failedLoad is the latest main document that did not arrive.
type failedLoad struct {
	count     int
	loader    string
	text      string
	cancelled bool
}

// emptyErrorPage is how the browser reports an error status without a body, although the server did answer.
const emptyErrorPage = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

func (p *page) ID() string { return p.id }

func (t *target) loaded() {
	if t.isPage() {
		t.emit(driver.Loaded{Page: t.frameID})
		t.session.update(func() { t.page.isLoaded = true })
	}
}

// stoppedLoading stands in for the load event of a document that was cut short and yet stays, as when its script
// begins a download.
func (t *target) stoppedLoading(e struct{ FrameID string }) {
	t.session.mu.Lock()
	cutShort := e.FrameID == t.page.id && !t.page.isLoaded && !t.session.isNavigating(t.page)
	t.session.mu.Unlock()
	if cutShort {
		t.loaded()
	}
}

func (t *target) navigatedWithin(e struct{ FrameID string }) {
	t.session.update(func() { t.page.moved(e.FrameID) })
}

func (t *target) startedNavigating(e struct{ FrameID, NavigationType string }) {
	if e.FrameID != t.page.id && strings.HasPrefix(e.NavigationType, "history") {
		t.session.update(func() { t.page.inHistory = e.FrameID })
	}
}

// moved counts a navigation that leaves the main document in place. It runs under the session's lock.
func (p *page) moved(frameID string) {
	if frameID == p.id || frameID == p.inHistory {
		p.inHistory = ""
		p.moves++
	}
}

// progress is how a page stood before a navigation.
type progress struct {
	commits, moves, stays, failures int
	// earlier is the loader of the navigation before. Its document, mostly an error page, may be yet to come.
	earlier string
}

func (p *page) progress() progress {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	return progress{p.commits, p.moves, p.stays, p.failed.count, p.requested}
}

func (p *page) Goto(ctx context.Context, url string) error {
	before := p.progress()
	var result proto.PageNavigateResult
	err := p.target.call(ctx, proto.PageNavigate{URL: url}, &result)
	var refusal *protocolError
	switch {
	case errors.As(err, &refusal):
		return fmt.Errorf("%w: %s", driver.ErrUnsupported, refusal.message)
	case err != nil:
		return err
	case result.ErrorText != "" && result.ErrorText != emptyErrorPage:
		// The reply can overtake the request's events, which the listener must have first.
		briefly, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		err := p.session.await(briefly, p.target.life, func() bool {
			return p.failed.loader == string(result.LoaderID) && !p.dismissing || p.stays > before.stays
		})
		if errors.Is(err, driver.ErrGone) || p.progress().stays > before.stays {
			return err
		}
		return fmt.Errorf("%w: %s", driver.ErrNavigation, result.ErrorText)
	case result.LoaderID == "":
		// Only the fragment changes. The reply comes before the page has moved, and Back would skip the entry.
		return p.awaitLoad(ctx, before, true)
	}
	return p.awaitLoad(ctx, before, false)
}

func (p *page) Reload(ctx context.Context) error {
	before := p.progress()
	if err := p.target.call(ctx, proto.PageReload{}, nil); err != nil {
		return err
	}
	return p.awaitLoad(ctx, before, false)
}

func (p *page) Back(ctx context.Context) error {
	var history proto.PageGetNavigationHistoryResult
	if err := p.target.call(ctx, proto.PageGetNavigationHistory{}, &history); err != nil {
		return err
	}
	if history.CurrentIndex < 1 {
		return fmt.Errorf("%w: there is no page to go back to", driver.ErrNavigation)
	}
	before := p.progress()
	entry := proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}
	if err := p.target.call(ctx, entry, nil); err != nil {
		return err
	}
	return p.awaitLoad(ctx, before, true)
}

// awaitLoad waits for a document newer than before to load, or to fail.
func (p *page) awaitLoad(ctx context.Context, before progress, withinDocument bool) error {
	var failure error
	err := p.session.await(ctx, p.target.life, func() bool {
		if f := p.failed; f.count > before.failures && f.loader != before.earlier && !f.cancelled && f.text != emptyErrorPage {
			failure = fmt.Errorf("%w: %s", driver.ErrNavigation, f.text)
			return true
		}
		if p.commits > before.commits && p.shown != before.earlier {
			return p.isLoaded
		}
		return p.stays > before.stays || withinDocument && p.moves > before.moves
	})
	return errors.Join(err, failure)
}

func (p *page) Screenshot(ctx context.Context, fullPage bool) ([]byte, error) {
	request := proto.PageCaptureScreenshot{OptimizeForSpeed: true}
	if fullPage {
		var metrics proto.PageGetLayoutMetricsResult
		if err := p.target.call(ctx, proto.PageGetLayoutMetrics{}, &metrics); err != nil {
			return nil, err
		}
		const tallest = 16384 // the largest texture that browsers draw
		size := metrics.CSSContentSize
		request.CaptureBeyondViewport = true
		request.Clip = &proto.PageViewport{Width: math.Ceil(size.Width), Height: min(math.Ceil(size.Height), tallest), Scale: 1}
	}
	var shot proto.PageCaptureScreenshotResult
	err := p.target.call(ctx, request, &shot)
	return shot.Data, err
}

func (p *page) Halt(ctx context.Context) {
	p.target.send(proto.PageStopLoading{})
	_ = p.target.call(ctx, proto.RuntimeTerminateExecution{}, nil)
}

func (p *page) Activate(ctx context.Context) error {
	s := p.session
	s.update(func() {
		if s.recorded != p {
			s.recorded.stopScreencast()
			s.recorded, p.screencast.last = p, nil
			p.startScreencast()
		}
	})
	return p.target.call(ctx, proto.PageBringToFront{}, nil)
}

func (p *page) Close(ctx context.Context) error {
	p.session.browser.send("", proto.TargetCloseTarget{TargetID: proto.TargetTargetID(p.id)})
	select {
	case <-p.target.life.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
