package driver

import (
	"context"
	"encoding/json"
)

// Attendable is a Session that a person can take over: one of a headed Chromium.
type Attendable interface {
	// Attend leaves dialogs to the person from now on, and has hear get every later event, with those of this file
	// among them. hear must return at once. In each later document of each frame, the engine's method "attend" is called
	// before the page's scripts run. There, and in the present documents, the global retrialSay sends a Said.
	Attend(ctx context.Context, hear func(Event)) error
	// Place moves and sizes a page's window. With a zoom below 1, the session's pages are drawn that much smaller and
	// keep their size in CSS pixels; only a person's input is then sure to hit its target.
	Place(ctx context.Context, page Page, window Rectangle, zoom float64) error
}

// Rectangle is a part of the screen.
type Rectangle struct{ Left, Top, Width, Height int }

// Said is a message from the engine.
type Said struct {
	Page    string
	Message json.RawMessage
}

// Navigator tells who asked for a navigation, and how.
type Navigator int

// A page that moves through its own history cannot be told from a person who does.
const (
	ByPage Navigator = iota
	ByAddressBar
	ByReload
	ByBack
	ByForward
)

// Navigated means that a page has a new address or a new document.
type Navigated struct {
	Page, URL string
	Asked     string // the address before any redirect
	By        Navigator
}

// DialogAnswered is a dialog that the person has closed.
type DialogAnswered struct {
	Kind, Message string
	Accepted      bool
	Answer        string
}

func (Said) event()           {}
func (Navigated) event()      {}
func (DialogAnswered) event() {}
