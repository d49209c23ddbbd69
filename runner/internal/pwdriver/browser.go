// Package pwdriver drives Firefox, WebKit and Playwright servers through playwright-go.
//
// playwright-go delivers every event and every reply on one goroutine. Handlers here tell the Listener on that
// goroutine, which keeps events in order and ahead of the replies that follow them, and they start another
// goroutine for anything that talks to the browser.
package pwdriver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

type browser struct {
	launch       driver.Launch
	installation Installation
	node         *node
	pw           pw.Browser
	stock        bool // a Firefox without Playwright's patches

	unusable  atomic.Bool   // it is busy with something that only its end can stop
	downloads atomic.Int32  // in progress
	gone      chan struct{} // closed once every session has been told
	stop      sync.Once
	mu        sync.Mutex
	sessions  map[*session]bool // nil once the browser has ended
	lastEvent driver.Event      // why it ended; nil if on request
}

// Start starts a driver process and a browser in it, or connects that process to a Playwright server.
func Start(ctx context.Context, l driver.Launch) (driver.Browser, error) {
	in, err := locateOrInstall(ctx, l.Notice)
	if err != nil {
		return nil, err
	}
	b, err := startBrowser(ctx, in, l)
	switch {
	case err != nil:
		return nil, err
	case b.stock:
		return newFleet(b), nil
	}
	return b, nil
}

func startBrowser(ctx context.Context, in Installation, l driver.Launch) (*browser, error) {
	n, err := startNode(ctx, in, l)
	if err != nil {
		return nil, err
	}
	b := &browser{launch: l, installation: in, node: n, gone: make(chan struct{}), sessions: map[*session]bool{}}
	open := b.start
	if l.Connect != "" {
		open = b.connect
	}
	if b.pw, err = open(ctx); err != nil {
		n.stop()
		return nil, err
	}
	l.Log.Debug().Str("product", l.Name+"/"+b.Version()).Bool("remote", l.Connect != "").Msg("the browser answers")
	b.watch()
	return b, nil
}

func (b *browser) start(ctx context.Context) (pw.Browser, error) {
	l := b.launch
	if l.Headed && runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, fmt.Errorf("a headed %s needs a display: leave out --headed, or run under xvfb-run", l.Name)
	}
	path, err := b.node.executable(l)
	if err != nil {
		return nil, err
	}
	options := pw.BrowserTypeLaunchOptions{
		ExecutablePath: &path, Headless: new(!l.Headed), Timeout: timeout(ctx), DownloadsPath: new(b.downloadDir()),
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
	}
	if b.stock = l.Name == "firefox" && !isPlaywrightBuild(path); b.stock {
		options.Channel, options.FirefoxUserPrefs = new(stockChannel), stockPrefs(l.ColorScheme)
	}
	l.Log.Debug().Str("path", path).Str("driver", b.installation.Dir).Bool("stock", b.stock).Msg("starting a browser")
	started, err := await(ctx, nil, func() (pw.Browser, error) { return b.node.browserType(l.Name).Launch(options) })
	if !decided(ctx, err) {
		return nil, fmt.Errorf("%s did not start: %s", path, launchFailure(err))
	}
	return started, err
}

// launchFailure prefers what the browser printed to Playwright's word that it has closed.
func launchFailure(err error) string {
	var printed []string
	for line := range strings.Lines(err.Error()) {
		_, said, found := strings.Cut(line, "][err] ")
		if !found {
			said, found = strings.CutPrefix(line, "║")
		}
		if said = strings.Trim(said, " ║\n"); found && said != "" && !slices.Contains(printed, said) {
			printed = append(printed, said)
		}
	}
	return cmp.Or(firstLines(strings.Join(printed, "\n"), 5), brief(err))
}

// connect asks the server for a browser. A server that launches one heeds a path only if it runs with --unsafe.
func (b *browser) connect(ctx context.Context) (pw.Browser, error) {
	l := b.launch
	wish := map[string]any{"headless": !l.Headed}
	if l.Path != "" {
		wish["executablePath"] = l.Path
	} else if channel := map[string]string{"chrome": "chrome", "edge": "msedge"}[l.Name]; channel != "" {
		wish["channel"] = channel
	}
	if b.stock = l.Name == "firefox" && l.Path != "" && !isPlaywrightBuild(l.Path); b.stock {
		wish["channel"], wish["firefoxUserPrefs"] = stockChannel, stockPrefs(l.ColorScheme)
	}
	header, _ := json.Marshal(wish)
	options := pw.BrowserTypeConnectOptions{
		Timeout: timeout(ctx), Headers: map[string]string{"x-playwright-launch-options": string(header)},
	}
	connected, err := await(ctx, nil, func() (pw.Browser, error) { return b.node.browserType(l.Name).Connect(l.Connect, options) })
	if !decided(ctx, err) {
		// The rest of the URL often holds a token.
		server := "that address"
		if u, err := url.Parse(l.Connect); err == nil {
			server = u.Scheme + "://" + u.Host
		}
		return nil, fmt.Errorf("no %s from a Playwright %s server at %s: %s",
			l.Name, Version, server, strings.ReplaceAll(launchFailure(err), l.Connect, server))
	}
	return connected, err
}

func (b *browser) downloadDir() string { return filepath.Join(b.node.scratch, "downloads") }

func (b *browser) watch() {
	var lastEvent driver.Event = driver.Crashed{What: "the browser died"}
	if b.launch.Connect != "" {
		lastEvent = driver.Lost{What: "the connection to the Playwright server broke"}
	}
	b.pw.OnDisconnected(func(pw.Browser) { b.end(lastEvent) })
	if !b.pw.IsConnected() {
		b.end(lastEvent)
	}
	go func() {
		<-b.node.exited
		b.end(driver.Lost{What: "the Playwright driver died" + b.node.exitOutput()})
	}()
}

// end tells every session, once, that the browser is no more.
func (b *browser) end(lastEvent driver.Event) {
	b.mu.Lock()
	sessions := b.sessions
	if sessions != nil {
		b.sessions, b.lastEvent = nil, lastEvent
	}
	b.mu.Unlock()
	if sessions == nil {
		return
	}
	for s := range maps.Keys(sessions) {
		s.end(lastEvent)
	}
	close(b.gone)
}

// adopt has s told of the browser's end, at once if that has come.
func (b *browser) adopt(s *session) {
	b.mu.Lock()
	alive, lastEvent := b.sessions != nil, b.lastEvent
	if alive {
		b.sessions[s] = true
	}
	b.mu.Unlock()
	if !alive {
		s.end(lastEvent)
	}
}

func (b *browser) forget(s *session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.sessions, s)
}

func (b *browser) Version() string { return b.pw.Version() }

func (b *browser) Alive() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions != nil
}

func (b *browser) Ignores(o driver.Options) []string {
	_, ignored := b.permissions(o)
	if o.Mobile && b.launch.Name == "firefox" {
		ignored = append(ignored, "mobile viewport")
	}
	if o.Touch && b.stock {
		ignored = append(ignored, "touch (taps are sent as clicks)")
	}
	return ignored
}

// Close kills the browser: its profile is thrown away, so there is nothing to wait for.
func (b *browser) Close() {
	b.end(nil)
	b.stop.Do(b.node.stop)
}
