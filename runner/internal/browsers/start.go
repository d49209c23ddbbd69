package browsers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/pwdriver"
)

// A first start of Firefox or WebKit may have to install the driver.
const (
	chromiumStartTimeout = time.Minute
	driverStartTimeout   = 5 * time.Minute
)

// Names lists the browsers.
func Names() []string { return []string{"chromium", "chrome", "edge", "firefox", "webkit"} }

// IsChromium reports whether a browser is of Chromium's family, which speaks CDP and needs no other driver.
func IsChromium(name string) bool {
	return slices.Contains([]string{"chromium", "chrome", "edge"}, name)
}

// IsCDP reports whether a remote browser's address can only be a CDP endpoint.
func IsCDP(address string) bool {
	return strings.HasPrefix(address, "http") || strings.Contains(address, "/devtools/")
}

// Start launches a browser, or connects to a remote one, with the driver that suits it.
func Start(ctx context.Context, l driver.Launch) (driver.Browser, error) {
	start := func(with func(context.Context, driver.Launch) (driver.Browser, error), limit time.Duration) (driver.Browser, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		b, err := with(ctx, l)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%s did not answer within %s of being started", l.Name, limit)
		}
		return b, err
	}
	if IsChromium(l.Name) && (l.Connect == "" || IsCDP(l.Connect)) {
		return start(chromium.Start, chromiumStartTimeout)
	}
	b, err := start(pwdriver.Start, driverStartTimeout)
	if err != nil && IsChromium(l.Name) {
		// A ws:// URL does not say which protocol is spoken there.
		if b, cdpErr := start(chromium.Start, chromiumStartTimeout); cdpErr == nil {
			return b, nil
		}
	}
	return b, err
}

// Find returns the executable that Start would use, and what a user should know of it. build is Playwright's own
// build of that browser, if it is installed.
func Find(name, build string) (path, note string, err error) {
	switch {
	case IsChromium(name):
		path, err = chromium.Find(name, false)
	case build != "":
		path, note = build, "Playwright's build"
	case name == "webkit":
		err = pwdriver.ErrNoWebKit
	default:
		if path, err = pwdriver.FindFirefox(); err == nil {
			note = "a stock build: no touch and no mobile viewport"
		}
	}
	return path, note, err
}
