package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/playwright"
)

// A first start of Firefox or WebKit may have to install the driver.
const (
	chromiumStartTimeout = time.Minute
	driverStartTimeout   = 5 * time.Minute
)

func isChromium(name string) bool { return name != "firefox" && name != "webkit" }

// isCDP reports whether a remote browser's address can only be a CDP endpoint.
func isCDP(address string) bool {
	return strings.HasPrefix(address, "http") || strings.Contains(address, "/devtools/")
}

func startBrowser(ctx context.Context, l driver.Launch) (driver.Browser, error) {
	start := func(with func(context.Context, driver.Launch) (driver.Browser, error), limit time.Duration) (driver.Browser, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		b, err := with(ctx, l)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%s did not answer within %s of being started", l.Name, limit)
		}
		return b, err
	}
	if isChromium(l.Name) && (l.Connect == "" || isCDP(l.Connect)) {
		return start(chromium.Start, chromiumStartTimeout)
	}
	b, err := start(playwright.Start, driverStartTimeout)
	if err != nil && isChromium(l.Name) {
		// A ws:// URL does not say which protocol is spoken there.
		if b, cdpErr := start(chromium.Start, chromiumStartTimeout); cdpErr == nil {
			return b, nil
		}
	}
	return b, err
}

// neverStarted is the error of a browser that has not come up once, so that trying again is pointless.
type neverStarted struct{ error }

// host keeps one browser running: it starts it when first needed, and again after it has died.
type host struct {
	launch driver.Launch

	mu      sync.Mutex
	browser driver.Browser
	failure error
}

func newHost(o Options, name string, notice func(string)) *host {
	return &host{launch: driver.Launch{
		Name: name, Path: o.BrowserPath, Headed: o.Headed, Connect: o.Connect, Engine: page.Engine(),
		ColorScheme: o.ColorScheme, Notice: notice, Log: o.Log,
	}}
}

// get returns a live browser other than unfit, which may be nil.
func (h *host) get(ctx context.Context, unfit driver.Browser) (driver.Browser, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.failure != nil:
		return nil, h.failure
	case h.browser != nil && h.browser != unfit && h.browser.Alive():
		return h.browser, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case h.browser != nil:
		h.browser.Close()
	}
	b, err := startBrowser(ctx, h.launch)
	if err == nil {
		h.browser = b
	} else if h.browser == nil && h.launch.Connect == "" {
		h.failure = &neverStarted{err}
		return nil, h.failure
	}
	return b, err
}

func (h *host) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.browser != nil {
		h.browser.Close()
	}
}
