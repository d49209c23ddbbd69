package page_test

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/pwdriver"
)

var browserName = flag.String("browser", "chromium", "the browser for all tests: chromium or firefox")

const (
	// patient is the deadline for what must succeed, and brief for what must fail on a page that never changes.
	patient = 60 * time.Second
	brief   = 120 * time.Millisecond
)

//go:embed testdata/probe.js
var probe embed.FS

var (
	routes   = http.NewServeMux()
	server   *httptest.Server
	served   atomic.Int64
	browsers = map[string]driver.Browser{}
	tabs     = map[string]driver.Page{}
)

func TestMain(m *testing.M) {
	server = httptest.NewServer(routes)
	code := m.Run()
	for _, browser := range browsers {
		browser.Close()
	}
	server.Close()
	os.Exit(code)
}

type listener struct{}

func (listener) Event(driver.Event)                   {}
func (listener) Dialog(string, string) (bool, string) { return false, "" }

func within(t testing.TB, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	t.Cleanup(cancel)
	return ctx
}

func newSession(t testing.TB, name string, options driver.Options) driver.Session {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	if browsers[name] == nil {
		start := chromium.Start
		if name != "chromium" {
			start = pwdriver.Start
		}
		engine := sync.OnceValue(func() string { return page.EngineWith(probe) })
		browser, err := start(within(t, 3*patient), driver.Launch{Name: name, Engine: engine})
		if err != nil {
			t.Fatalf("run make setup: %v", err)
		}
		browsers[name] = browser
	}
	session, err := browsers[name].NewSession(within(t, patient), options, listener{})
	must(t, err)
	return session
}

var desktop = driver.Options{Width: 800, Height: 600, Scale: 1}

// ownTab is for a test that leaves its tab unfit for others.
func ownTab(t testing.TB, options driver.Options, markup string) driver.Page {
	t.Helper()
	session := newSession(t, *browserName, options)
	t.Cleanup(session.Close)
	tab := session.Pages()[0]
	must(t, tab.Goto(within(t, patient), serve(markup)))
	return tab
}

// visit loads an address in the one tab that a browser's tests share.
func visit(t testing.TB, name, url string) driver.Page {
	t.Helper()
	if tabs[name] == nil {
		tabs[name] = newSession(t, name, desktop).Pages()[0]
	}
	tab := tabs[name]
	must(t, tab.Mouse(within(t, patient), driver.Mouse{Action: "move", X: 780, Y: 2}))
	must(t, tab.Goto(within(t, patient), url))
	return tab
}

func open(t testing.TB, markup string) driver.Page {
	t.Helper()
	return visit(t, *browserName, serve(markup))
}

// prelude gives each page log(), whose words the tests read back, and soon(), which changes the page a little later.
const prelude = `<!doctype html><meta charset="utf-8"><script>
const words = [], log = word => { words.push(word) }, soon = change => setTimeout(change, 80)</script>`

func serve(markup string) string {
	return handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, prelude+markup) })
}

func handle(handler http.HandlerFunc) string {
	path := fmt.Sprintf("/%d", served.Add(1))
	routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		handler(w, r)
	})
	return server.URL + path
}

// silentAddress gives no answer while the test runs, and tells when it has been asked.
func silentAddress(t testing.TB) (url string, asked <-chan struct{}) {
	arrived := make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	return handle(func(http.ResponseWriter, *http.Request) {
		arrive()
		<-t.Context().Done()
	}), arrived
}

// crossSite gives the same server another site's name, which puts its frames in a process of their own.
func crossSite(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

func evaluate(t testing.TB, frame driver.Frame, expression string) string {
	t.Helper()
	raw, err := frame.Evaluate(within(t, patient), expression)
	must(t, err)
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func logged(t testing.TB, frame driver.Frame) string {
	t.Helper()
	return evaluate(t, frame, `words.join(" ")`)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failureOf(t testing.TB, err error, kind string) page.Failure {
	t.Helper()
	var failure *page.Failure
	if !errors.As(err, &failure) || failure.Kind != kind {
		t.Fatalf("got %v, want a failure of kind %s", err, kind)
	}
	return *failure
}

func literal(text string) page.Pattern { return page.Pattern{Text: text} }

func regex(source, flags string) page.Pattern {
	return page.Pattern{Text: source, Regex: true, Flags: flags}
}

func by(kind, value string) *page.Locator { return &page.Locator{Kind: kind, Value: literal(value)} }

func css(selector string) *page.Locator { return by("css", selector) }

// inFrames puts a locator in nested iframes, named by CSS from the outside in.
func inFrames(locator *page.Locator, frames ...string) *page.Locator {
	if len(frames) > 0 {
		locator.Frame = inFrames(css(frames[len(frames)-1]), frames[:len(frames)-1]...)
	}
	return locator
}

func matcher(name string, expected ...string) page.Matcher {
	m := page.Matcher{Name: name}
	for _, text := range expected {
		m.Expected = append(m.Expected, literal(text))
	}
	return m
}

func not(m page.Matcher) page.Matcher {
	m.Not = true
	return m
}
