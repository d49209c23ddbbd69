package driver_test

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/pwdriver"
)

//go:embed testdata/engine.js
var engine string

var protocol = flag.Bool("protocol", false, "print what the drivers and the browsers say to each other")

// patience is how long a test may take on a very slow machine. No test waits it out when all is well.
const patience = 3 * time.Minute

// subject is a driver with a browser, which all tests share but those that kill it.
type subject struct {
	name, browserName string
	start             func(context.Context, driver.Launch) (driver.Browser, error)
	shared            driver.Browser
}

var (
	cdp           = &subject{name: "cdp", browserName: "chromium", start: chromium.Start}
	viaPlaywright = &subject{name: "playwright", browserName: "chromium", start: pwdriver.Start}
	firefox       = &subject{name: "firefox", browserName: "firefox", start: pwdriver.Start}
	subjects      = []*subject{cdp, viaPlaywright, firefox}
)

func TestMain(m *testing.M) {
	code := m.Run()
	for _, s := range subjects {
		if s.shared != nil {
			s.shared.Close()
		}
	}
	os.Exit(code)
}

func (s *subject) launch() driver.Launch {
	l := driver.Launch{Name: s.browserName, Engine: func() string { return engine }}
	if *protocol {
		l.Log = zerolog.New(zerolog.ConsoleWriter{Out: os.Stderr, NoColor: true})
	}
	return l
}

// rig is one test's browser and web site.
type rig struct {
	*testing.T
	ctx     context.Context
	subject *subject
	browser driver.Browser
	mux     *http.ServeMux
	url     string
}

func newRig(t *testing.T, s *subject) *rig {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	r := &rig{T: t, ctx: ctx, subject: s, mux: http.NewServeMux()}
	site := httptest.NewServer(r.mux)
	t.Cleanup(site.Close)
	r.url = site.URL
	r.mux.HandleFunc("/never", func(http.ResponseWriter, *http.Request) { <-ctx.Done() })
	return r
}

// contract runs a test on every subject's shared browser.
func contract(t *testing.T, test func(*rig)) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, s)
			if s.shared == nil || !s.shared.Alive() {
				var err error
				s.shared, err = s.start(r.ctx, s.launch())
				r.must(err)
			}
			r.browser = s.shared
			test(r)
		})
	}
}

// own gives the rig a browser of its own.
func (r *rig) own(l driver.Launch) {
	r.Helper()
	b, err := r.subject.start(r.ctx, l)
	r.must(err)
	r.Cleanup(b.Close)
	r.browser = b
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) handle(handler http.HandlerFunc) string {
	path := "/" + rand.Text()
	r.mux.HandleFunc(path, handler)
	return r.url + path
}

// serve returns the URL of a new page. Headers are pairs of name and value.
func (r *rig) serve(html string, headers ...string) string {
	return r.handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
}

// crossSite is the same server as another site.
func crossSite(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

// briefly is for a call that will never finish by itself.
func (r *rig) briefly() context.Context {
	ctx, cancel := context.WithTimeout(r.ctx, 200*time.Millisecond)
	r.Cleanup(cancel)
	return ctx
}

// until polls for what has no event.
func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for !holds() {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-r.ctx.Done():
			r.Fatalf("never happened: %s", what)
		}
	}
}

// tab is a session's first page, and its listener.
type tab struct {
	driver.Page
	*rig
	session driver.Session

	mu          sync.Mutex
	events      []driver.Event
	dialogs     []string
	staysOnPage bool // beforeunload is dismissed
}

func (r *rig) open(options driver.Options) *tab {
	r.Helper()
	if options.Width == 0 {
		options.Width, options.Height = 800, 600
	}
	t := &tab{rig: r}
	var err error
	t.session, err = r.browser.NewSession(r.ctx, options, t)
	r.must(err)
	r.Cleanup(func() {
		t.session.Close()
		if r.Failed() {
			r.Log("events:\n" + t.story())
		}
	})
	if pages := t.session.Pages(); len(pages) != 1 {
		r.Fatalf("a new session has %d pages", len(pages))
	}
	t.Page = t.session.Pages()[0]
	return t
}

func (r *rig) show(html string) *tab {
	r.Helper()
	t := r.open(driver.Options{})
	t.visit(r.serve(html))
	return t
}

func (t *tab) Event(e driver.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events = append(t.events, e)
}

// Dialog accepts all but those that say "no".
func (t *tab) Dialog(kind, message string) (bool, string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dialogs = append(t.dialogs, kind+" "+message)
	return message != "no" && !t.staysOnPage, "Ada"
}

func (t *tab) story() string {
	var lines []string
	for _, e := range heard[driver.Event](t) {
		lines = append(lines, fmt.Sprintf("%.170s", fmt.Sprintf("%T%+v", e, e)))
	}
	return strings.Join(lines[max(0, len(lines)-40):], "\n")
}

func heard[E any](t *tab) []E {
	t.mu.Lock()
	defer t.mu.Unlock()
	var found []E
	for _, event := range t.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// hear waits for the first event of a type that matches; nil matches all.
func hear[E any](t *tab, matches func(E) bool) (found E) {
	t.Helper()
	t.until(fmt.Sprintf("an event %T", found), func() bool {
		return slices.ContainsFunc(heard[E](t), func(e E) bool {
			found = e
			return matches == nil || matches(e)
		})
	})
	return found
}

// exchange is all that was heard of one request.
type exchange struct {
	driver.RequestStarted
	answer driver.RequestAnswered
	end    driver.RequestEnded
	ended  bool
}

// exchange returns the latest request for a URL, as heard so far.
func (t *tab) exchange(url string) (x exchange) {
	for _, event := range heard[driver.Event](t) {
		switch e := event.(type) {
		case driver.RequestStarted:
			if e.URL == url {
				x = exchange{RequestStarted: e}
			}
		case driver.RequestAnswered:
			if e.ID == x.ID {
				x.answer = e
			}
		case driver.RequestEnded:
			if e.ID == x.ID {
				x.end, x.ended = e, true
			}
		}
	}
	return x
}

func (t *tab) finished(url string) exchange {
	t.Helper()
	t.until("the end of "+url, func() bool { return t.exchange(url).ended })
	return t.exchange(url)
}

func (t *tab) visit(url string) {
	t.Helper()
	t.must(t.Goto(t.ctx, url))
}

// value is an expression's value: a string as it is, and anything else as JSON.
func (r *rig) value(f driver.Frame, expression string) string {
	r.Helper()
	raw, err := f.Evaluate(r.ctx, expression)
	r.must(err)
	text := string(raw)
	if strings.HasPrefix(text, `"`) {
		r.must(json.Unmarshal(raw, &text))
	}
	return text
}

func (r *rig) expect(f driver.Frame, expression, want string) {
	r.Helper()
	if got := r.value(f, expression); got != want {
		r.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func (r *rig) eventually(f driver.Frame, expression string) {
	r.Helper()
	r.until(expression, func() bool {
		raw, _ := f.Evaluate(r.ctx, expression)
		return string(raw) == "true"
	})
}

func (r *rig) hold(f driver.Frame, selector string) (id int) {
	r.Helper()
	r.must(f.Call(r.ctx, "hold", selector, &id))
	return id
}

func clickAt(x, y float64, button string, clicks int) []driver.Mouse {
	events := []driver.Mouse{{Action: "move", X: x, Y: y}}
	for n := 1; n <= clicks; n++ {
		for _, action := range []string{"down", "up"} {
			events = append(events, driver.Mouse{Action: action, X: x, Y: y, Button: button, Clicks: n})
		}
	}
	return events
}

// click waits, as every action does, for the page to be drawn: until then a browser may drop input.
func (r *rig) click(p driver.Page, x, y float64) {
	r.Helper()
	r.value(p, "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))")
	r.must(p.Mouse(r.ctx, clickAt(x, y, "left", 1)...))
}

// at is a style that puts a 100 pixel square at a place.
func at(x, y int) string {
	return fmt.Sprintf(`style="position:absolute;left:%dpx;top:%dpx;width:100px;height:100px;border:0"`, x, y)
}
