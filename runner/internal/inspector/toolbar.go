// Package inspector lets a person work in a headed browser beside a toolbar: to record a test, to pick and try
// locators, and to step through a run.
//
// The toolbar is a window of its own, in a browser context of its own. No style or policy of the app reaches it, and it
// is in no locator, screenshot or video. The scripts in inpage/ run with the page engine, and add nothing to the DOM.
package inspector

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

var (
	//go:embed inpage/*.js
	inPageScripts embed.FS
	//go:embed toolbar/open.js
	openScript string
	//go:embed toolbar/toolbar.js
	toolbarScript string
	//go:embed toolbar/toolbar.html
	toolbarMarkup string
)

// Engine is the page engine that a browser needs for its pages to be inspected.
var Engine = sync.OnceValue(func() string { return page.EngineWith(inPageScripts) })

// view is all that the toolbar shows.
type view struct {
	Mode    string   `json:"mode"` // record, step or failure
	Status  string   `json:"status"`
	Picking string   `json:"picking"` // what the next click in the page picks an element for
	Pointed string   `json:"pointed"` // the locator of what is under the pointer
	Picked  string   `json:"picked"`  // goes into the box for locators whenever Picks changes
	Picks   int      `json:"picks"`
	Notice  string   `json:"notice"`
	About   string   `json:"about"`
	Name    string   `json:"name"` // of a new test
	Steps   []string `json:"steps"`
}

// command is something that the person did in the toolbar.
type command struct{ Name, Text string }

// Toolbar is the toolbar's window.
type Toolbar struct {
	browser  driver.Browser
	session  driver.Session
	page     driver.Page
	screen   screen
	commands chan command // closed when the window is
	stop     context.CancelFunc
	shown    view
	beside   driver.Session // whose window it stands next to
}

// popups passes on the news of a popup. Nothing else happens in the toolbar's context.
type popups chan struct{}

func (p popups) Event(event driver.Event) {
	if _, opened := event.(driver.PageOpened); opened {
		select {
		case p <- struct{}{}:
		default:
		}
	}
}

func (popups) Dialog(string, string) (accept bool, answer string) { return false, "" }

// OpenToolbar opens the toolbar in a headed Chromium.
func OpenToolbar(ctx context.Context, browser driver.Browser) (*Toolbar, error) {
	opened := make(popups, 1)
	session, err := browser.NewSession(ctx, driver.Options{}, opened)
	if err != nil {
		return nil, fmt.Errorf("the toolbar did not open: %w", err)
	}
	t := &Toolbar{browser: browser, session: session, commands: make(chan command)}
	if err := t.openWindow(ctx, opened); err != nil {
		session.Close()
		return nil, fmt.Errorf("the toolbar did not open: %w", err)
	}
	listening, stop := context.WithCancel(context.WithoutCancel(ctx))
	t.stop = stop
	go t.listen(listening)
	return t, nil
}

func (t *Toolbar) openWindow(ctx context.Context, opened popups) error {
	opener := t.session.Pages()[0]
	measured, err := opener.Evaluate(ctx, openScript+"openToolbar()")
	if err != nil {
		return err
	}
	select {
	case <-opened:
	case <-ctx.Done():
		return ctx.Err()
	}
	t.page = t.session.Pages()[1]
	return errors.Join(json.Unmarshal(measured, &t.screen), opener.Close(ctx), t.mount(ctx))
}

func (t *Toolbar) mount(ctx context.Context) error {
	_, err := t.call(ctx, toolbarScript+"mountToolbar", toolbarMarkup)
	return err
}

func (t *Toolbar) call(ctx context.Context, function string, argument any) (json.RawMessage, error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return nil, err
	}
	return t.page.Evaluate(ctx, function+"("+string(encoded)+")")
}

// listen passes commands on until the window is closed. A reload empties the window, which is then filled again.
func (t *Toolbar) listen(ctx context.Context) {
	defer close(t.commands)
	for {
		c := command{Name: "reloaded"}
		reply, err := t.call(ctx, "nextCommand", nil)
		if err == nil {
			err = json.Unmarshal(reply, &c)
		} else if !errors.Is(err, driver.ErrGone) {
			err = t.mount(ctx)
		}
		if err != nil && !errors.Is(err, driver.ErrNavigated) {
			return
		}
		select {
		case t.commands <- c:
		case <-ctx.Done():
			return
		}
	}
}

// show brings the window up to date.
func (t *Toolbar) show(ctx context.Context, v view) {
	if reflect.DeepEqual(v, t.shown) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if _, err := t.call(ctx, "show", v); err == nil {
		t.shown = v
	}
}

// standBeside arranges a page's window and the toolbar's on the screen. A browser whose windows cannot be moved
// leaves its own where it is. Only a page that takes no more input from a test may be zoomed.
func (t *Toolbar) standBeside(ctx context.Context, subject Subject, mayZoom bool) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	t.beside = subject.Session
	l := t.screen.arrange(subject.Width, subject.Height)
	if !mayZoom {
		l.zoom = 1
	}
	// A window that stays where it was is no reason to stop.
	if session, ok := subject.Session.(driver.Attendable); ok {
		_ = session.Place(ctx, subject.Page, l.page, l.zoom)
	}
	if session, ok := t.session.(driver.Attendable); ok {
		_ = session.Place(ctx, t.page, l.toolbar, 1)
	}
	_ = t.page.Activate(ctx)
	_ = subject.Page.Activate(ctx)
}

// IsOpen is false once the person has closed the window, or its browser has ended.
func (t *Toolbar) IsOpen() bool { return t.browser.Alive() && len(t.session.Pages()) > 0 }

// Close closes the window.
func (t *Toolbar) Close() {
	t.stop()
	t.session.Close()
}
