package heal

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

var someTest = evidence.Test{ID: "shop.spec.yaml › a test", Browser: "chromium", Device: "desktop"}

// tab is a page in real Chromium that shows whatever HTML it is given.
type tab struct {
	driver.Page
	ctx  context.Context
	url  string
	html atomic.Value
}

type deaf struct{}

func (deaf) Event(driver.Event)                   {}
func (deaf) Dialog(string, string) (bool, string) { return false, "" }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTab(t testing.TB) *tab {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	browser, err := chromium.Start(ctx, driver.Launch{Name: "chromium", Engine: page.Engine})
	must(t, err)
	t.Cleanup(browser.Close)
	session, err := browser.NewSession(ctx, driver.Options{Width: 1280, Height: 720, Scale: 1}, deaf{})
	must(t, err)
	b := &tab{Page: session.Pages()[0], ctx: ctx}
	b.serve(t)
	return b
}

// serve moves the site to a new port.
func (b *tab) serve(t testing.TB) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Shop</title>`, b.html.Load())
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
}

func (b *tab) show(t testing.TB, html string) {
	b.html.Store(html)
	must(t, b.Goto(b.ctx, b.url))
}

func (b *tab) call(method string, argument, result any) error {
	return b.Call(b.ctx, method, argument, result)
}

// remember snapshots the element with the attribute `it`, as an action on key would.
func (b *tab) remember(t testing.TB, a *Attempt, key string) {
	use := PlaywrightUse(key)
	_, err := page.Act(b.ctx, b.Page, css("[it]"), page.Action{
		Verb: "press", Text: "Shift", Snapshot: true, Settled: a.SettledPage(use), Before: func(found page.Found) { a.Remember(use, found.Snapshot) },
	})
	must(t, err)
}

// pass stores the fingerprint of the element with the attribute `it`, and returns the folder.
func (b *tab) pass(t testing.TB, key, html string, typed ...string) string {
	dir := t.TempDir()
	b.show(t, html)
	a := attempt(dir, typed...)
	b.remember(t, a, key)
	must(t, a.Commit())
	return dir
}

func attempt(dir string, typed ...string) *Attempt {
	a := Open(dir, dir+"-state").Attempt(someTest, nil)
	for _, value := range typed {
		a.Typed(value)
	}
	return a
}

// wantIt fails unless the held element has the attribute `it`, which fingerprints know nothing of.
func (b *tab) wantIt(t testing.TB, held int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 20*time.Second)
	defer cancel()
	locator := &page.Locator{Kind: "held", Value: page.Pattern{Text: strconv.Itoa(held)}}
	if err := page.Expect(ctx, b.Page, locator, []page.Matcher{{Name: "toHaveAttribute", Attribute: "it"}}); err != nil {
		t.Errorf("healed onto the wrong element: %v", err)
	}
}

func css(selector string) *page.Locator {
	return &page.Locator{Kind: "css", Value: page.Pattern{Text: selector}}
}

// heal searches, and accepts a heal that is not refused.
func (b *tab) heal(a *Attempt, use Use) (held int, _ *evidence.Heal, _ *evidence.Refusal) {
	result := a.Search(use, b.call)
	if result.Refusal != nil {
		return 0, nil, result.Refusal
	}
	a.Accept(use, result)
	return result.Held, result.Heal, nil
}
