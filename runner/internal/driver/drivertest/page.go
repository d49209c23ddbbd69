package drivertest

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/pause"
)

const pageID = "page"

// Page is a fake tab. Its elements are known by a CSS selector, and have a text and perhaps a reaction to a click.
// Methods of driver.Page that it lacks panic, through the nil interface.
type Page struct {
	driver.Page
	app          App
	listener     driver.Listener
	life         context.Context
	interceptors driver.Interceptors
	running      sync.WaitGroup
	requests     atomic.Int64

	mu      sync.Mutex
	url     string
	texts   map[string]string
	clicks  map[string]func()
	aimedAt string
}

// Answer is how the app's server answers a request.
type Answer struct {
	Status  int // 200 if it is 0 and there is no Error
	Headers map[string]string
	Error   string // the browser's code for a failure in the network
	After   time.Duration
}

// Never is longer than any test.
const Never = 24 * time.Hour

// Serve answers the current navigation, and leaves an empty document.
func (p *Page) Serve(answer Answer) {
	p.mu.Lock()
	url := p.url
	p.texts, p.clicks = map[string]string{}, map[string]func(){}
	p.mu.Unlock()
	if p.answer(p.start(driver.RequestStarted{Method: http.MethodGet, URL: url, Type: "document", Main: true}), answer) {
		p.listener.Event(driver.Committed{Page: pageID, URL: url})
	}
}

// Request makes a request of a resource type such as "fetch", and then calls then, which may be nil, with its status.
func (p *Page) Request(resourceType, method, url string, answer Answer, then func(status int)) {
	id := p.start(driver.RequestStarted{Method: method, URL: url, Type: resourceType})
	p.running.Go(func() {
		if mock := p.interceptors.Offer(p.life, &driver.Request{Method: method, URL: url, Type: resourceType}); mock != nil {
			answer = Answer{Status: mock.Status}
		}
		if p.answer(id, answer) && then != nil {
			then(answer.status())
		}
	})
}

func (a Answer) status() int {
	if a.Status == 0 && a.Error == "" {
		return http.StatusOK
	}
	return a.Status
}

func (p *Page) start(e driver.RequestStarted) string {
	time.Sleep(time.Millisecond) // so that no two requests begin at once
	e.ID, e.Page = strconv.FormatInt(p.requests.Add(1), 10), pageID
	p.listener.Event(e)
	return e.ID
}

// answer reports whether the page lived to get it.
func (p *Page) answer(id string, a Answer) bool {
	if !pause.For(p.life, a.After+time.Millisecond) {
		return false
	}
	if a.status() != 0 {
		p.listener.Event(driver.RequestAnswered{ID: id, Status: a.status(), Headers: a.Headers, EndIsCertain: true})
	}
	p.listener.Event(driver.RequestEnded{ID: id, Error: a.Error})
	return true
}

// Later is the page's setTimeout.
func (p *Page) Later(d time.Duration, do func()) {
	p.running.Go(func() {
		if pause.For(p.life, d) {
			do()
		}
	})
}

// Load has the page go to an address by itself.
func (p *Page) Load(url string) {
	p.mu.Lock()
	p.url = url
	p.mu.Unlock()
	p.app(p, url)
	p.FireLoad()
}

// FireLoad is the load event, which comes by itself when the app returns.
func (p *Page) FireLoad() { p.listener.Event(driver.Loaded{Page: pageID}) }

// Show adds an element, or changes its text.
func (p *Page) Show(selector, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.texts[selector] = text
}

// Button adds an element that reacts to a click.
func (p *Page) Button(selector string, onClick func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.texts[selector], p.clicks[selector] = "", onClick
}

// Throw reports an uncaught exception.
func (p *Page) Throw(text string) {
	time.Sleep(time.Millisecond)
	p.listener.Event(driver.PageError{Text: text})
}

// ID is the same for every fake page.
func (p *Page) ID() string { return pageID }

// Goto has the app serve the address. As in a browser, the navigation goes on when ctx ends.
func (p *Page) Goto(ctx context.Context, url string) error {
	loaded := make(chan struct{})
	p.running.Go(func() {
		defer close(loaded)
		p.Load(url)
	})
	select {
	case <-loaded:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Mouse clicks the element that was last made ready, when a button goes up.
func (p *Page) Mouse(_ context.Context, events ...driver.Mouse) error {
	p.mu.Lock()
	onClick := p.clicks[p.aimedAt]
	p.mu.Unlock()
	for _, event := range events {
		if event.Action == "up" && onClick != nil {
			onClick()
		}
	}
	return nil
}

// Screenshot gives a few bytes that are no picture.
func (p *Page) Screenshot(context.Context, bool) ([]byte, error) { return []byte("picture"), nil }

// Halt does nothing.
func (p *Page) Halt(context.Context) {}

// Evaluate gives null for any expression.
func (p *Page) Evaluate(context.Context, string) (json.RawMessage, error) {
	return json.RawMessage("null"), nil
}
