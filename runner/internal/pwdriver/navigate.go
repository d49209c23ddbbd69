package pwdriver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// progress is how far a page's main frame has come. The Listener has heard all that it says.
type progress struct {
	moves      int      // navigations, also those within a document
	frameMoves int      // navigations of its iframes
	stays      int      // beforeunload dialogs that were dismissed
	documents  int      // navigations to a new document
	request    *request // the latest for a document, while it is open
	failure    string   // how that request failed
	errorPage  bool     // the document is the browser's own
	loaded     bool
	pageDue    bool // a request has failed, and the browser's page about that has not come yet
	cutShort   bool // it has stopped loading with no load event, for which Playwright would wait
}

// advance changes the page's progress, and wakes whoever waits on it.
func (p *page) advance(change func(*progress)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.at)
	close(p.advanced)
	p.advanced = make(chan struct{})
}

func (p *page) progress() (progress, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.at, p.advanced
}

func (p *page) awaitProgress(ctx context.Context, enough func(progress) bool) (progress, error) {
	for {
		at, advanced := p.progress()
		if enough(at) {
			return at, nil
		}
		select {
		case <-advanced:
		case <-p.gone:
			return at, driver.ErrGone
		case <-ctx.Done():
			return at, ctx.Err()
		}
	}
}

func (p *page) onNavigated(event map[string]any) {
	if event["error"] != nil {
		return
	}
	if event["newDocument"] == nil {
		p.advance(func(at *progress) { at.moves++ })
		return
	}
	url, _ := event["url"].(string)
	p.hasEngine.Store(false)
	p.session.emit(driver.Committed{Page: p.id, URL: url})
	p.advance(func(at *progress) {
		at.moves, at.documents, at.loaded, at.cutShort = at.moves+1, at.documents+1, false, false
		at.pageDue = false
		go p.watchLoading(at.documents)
		at.errorPage = strings.HasPrefix(url, "chrome-error:") || strings.HasPrefix(url, "about:") && url != "about:blank"
	})
}

func (p *page) onLoad() {
	p.session.emit(driver.Loaded{Page: p.id})
	p.advance(func(at *progress) { at.loaded = true })
}

// stay notes that a beforeunload dialog was dismissed. Until the page has had that answer, the browser would take it
// for the answer to the next navigation too.
func (p *page) stay() {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_, _ = await(ctx, p.gone, func() (any, error) { return p.pw.Evaluate("0") })
	p.advance(func(at *progress) { at.stays++ })
}

// loadPatience is how long a document may go without its load event before it is asked how it stands.
const loadPatience = 500 * time.Millisecond

// watchLoading notices when a document has stopped loading with no load event.
func (p *page) watchLoading(document int) {
	over := func(at progress) bool { return at.loaded || at.documents != document }
	for {
		ctx, cancel := context.WithTimeout(context.Background(), loadPatience)
		at, err := p.awaitProgress(ctx, over)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return
		}
		if at.request != nil {
			continue
		}
		failure, stopped := p.stoppedLoading(at)
		if at, _ = p.progress(); stopped && !over(at) && at.request == nil {
			p.session.emit(driver.Loaded{Page: p.id, Error: failure})
			p.advance(func(at *progress) {
				if at.documents == document {
					at.loaded, at.cutShort, at.pageDue, at.failure = true, true, false, failure
				}
			})
		}
	}
}

// stoppedLoading knows three such ends: the document's body failed, Firefox could not decode it, or its script cut it
// short and it stays, as when that begins a download.
func (p *page) stoppedLoading(at progress) (failure string, stopped bool) {
	if !at.errorPage && at.failure != "" && !IsCancellation(at.failure) {
		return at.failure, true
	}
	answer, _ := await(context.Background(), p.gone, func() (any, error) {
		return p.pw.Evaluate(`document.readyState + " " + document.documentURI`)
	})
	state, _ := answer.(string)
	if strings.Contains(state, " about:neterror?e=contentEncodingError") {
		return "NS_ERROR_INVALID_CONTENT_ENCODING", true
	}
	return "", strings.HasPrefix(state, "complete ") && !at.errorPage
}

func (p *page) Goto(ctx context.Context, url string) error {
	return p.navigate(ctx, func() (pw.Response, error) { return p.pw.Goto(url, pw.PageGotoOptions{Timeout: timeout(ctx)}) })
}

func (p *page) Reload(ctx context.Context) error {
	return p.navigate(ctx, func() (pw.Response, error) { return p.pw.Reload(pw.PageReloadOptions{Timeout: timeout(ctx)}) })
}

func (p *page) Back(ctx context.Context) error {
	// Playwright gives no response both when there is no entry and when the entry needs no request.
	before, _ := p.progress()
	err := p.navigate(ctx, func() (pw.Response, error) { return nil, p.goBack(ctx) })
	if after, _ := p.progress(); err == nil && after.moves == before.moves && after.frameMoves == before.frameMoves && after.stays == before.stays {
		return fmt.Errorf("%w: there is no page to go back to", driver.ErrNavigation)
	}
	return err
}

func (p *page) goBack(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	frames := p.pw.Frames()
	done := make(chan error, 2+len(frames))
	before, _ := p.progress()
	go func() {
		if p.onlyAFrameMoves(ctx, before) {
			done <- nil
		}
	}()
	for _, f := range frames {
		if !p.session.browser.stock {
			break
		}
		_, _ = await(ctx, p.gone, func() (any, error) { return f.Evaluate(popstateScript, false) })
		go func() {
			if popped, _ := f.Evaluate(popstateScript, true); popped == true && ctx.Err() == nil {
				p.advance(func(at *progress) { at.moves++ })
				done <- nil
			}
		}()
	}
	go func() {
		_, err := await(ctx, nil, func() (pw.Response, error) { return p.pw.GoBack(pw.PageGoBackOptions{Timeout: timeout(ctx)}) })
		done <- err
	}()
	return <-done
}

// onlyAFrameMoves waits for an iframe to navigate, and reports whether the main frame then stays as it is. Playwright
// would wait for the main frame without end.
func (p *page) onlyAFrameMoves(ctx context.Context, before progress) bool {
	if _, err := p.awaitProgress(ctx, func(at progress) bool { return at.frameMoves > before.frameMoves }); err != nil {
		return false
	}
	briefly, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	_, err := p.awaitProgress(briefly, func(at progress) bool { return at.moves > before.moves || at.request != nil })
	return err != nil && ctx.Err() == nil
}

func (p *page) navigate(ctx context.Context, call func() (pw.Response, error)) error {
	// Playwright and Firefox would take the end of the navigation before for the end of this one.
	settling, settled := context.WithTimeout(ctx, time.Second)
	before, _ := p.awaitProgress(settling, func(at progress) bool { return !at.pageDue })
	settled()
	cutShort := func(at progress) bool { return at.cutShort && at.documents > before.documents }
	stays := func(at progress) bool { return at.stays > before.stays }
	calling, release := context.WithCancel(ctx)
	defer release()
	go func() {
		if _, err := p.awaitProgress(calling, func(at progress) bool { return cutShort(at) || stays(at) }); err == nil {
			release()
		}
	}()
	_, err := use(calling, p, call)
	if at, _ := p.progress(); cutShort(at) && at.failure != "" {
		return fmt.Errorf("%w: %s", driver.ErrNavigation, at.failure)
	} else if cutShort(at) || stays(at) {
		return nil
	}
	if decided(ctx, err) {
		return err
	}
	reason := brief(err)
	if mentions(reason, "is interrupted by another navigation") {
		// Mostly by the late error page of the navigation before, and then ours is still going on.
		at, err := p.awaitProgress(ctx, func(at progress) bool {
			return at.request == nil && (at.failure != "" || at.loaded && !at.errorPage)
		})
		if err != nil || at.failure == "" {
			return err
		}
		reason = at.failure
	}
	// Firefox says that a navigation failed before it says how the request did.
	briefly, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	_, _ = p.awaitProgress(briefly, func(at progress) bool { return at.request == nil })
	p.session.dismissing.RLock() // a navigation can fail before its dialog's end is known
	defer p.session.dismissing.RUnlock()
	if at, _ := p.progress(); stays(at) || mentions(reason, answeredWithoutPage...) {
		return nil
	}
	return fmt.Errorf("%w: %s", driver.ErrNavigation, reason)
}

// answeredWithoutPage is how browsers report an error status without a body, although the server did answer.
var answeredWithoutPage = []string{"net::ERR_HTTP_RESPONSE_CODE_FAILURE", "NS_ERROR_NET_EMPTY_RESPONSE", "NS_ERROR_NET_ERROR_RESPONSE"}
