// Package driver is the narrow interface between retrial and a browser. Locating, waiting and asserting are
// written once above it, in package page.
//
// Every method that takes a context returns soon after that context ends, whatever the browser does.
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/rs/zerolog"
)

// Errors at the driver's edge. Drivers wrap them, and callers test with errors.Is.
var (
	// ErrGone means that the page, the browser or the connection is no more. The Listener has been told why,
	// unless the page closed by itself or on request.
	ErrGone = errors.New("the page is gone")
	// ErrNavigated means that the document or frame went away under a call. The call may be made again.
	ErrNavigated = errors.New("the page navigated")
	// ErrNavigation means that a document could not be loaded. The Listener has had the request's events.
	ErrNavigation = errors.New("the page could not be loaded")
	// ErrUnsupported means that this browser or driver cannot do what was asked, such as press an unknown key.
	ErrUnsupported = errors.New("not supported")
)

// ScriptError is an exception thrown by a script in the page.
type ScriptError struct{ Name, Message, Stack string }

func (e *ScriptError) Error() string { return e.Name + ": " + e.Message }

// Launch says which browser to start or to connect to.
type Launch struct {
	Name    string // "chromium", "chrome", "edge", "firefox" or "webkit"
	Path    string // its executable; empty to look for one
	Headed  bool
	Connect string // the URL of a remote browser, in place of starting one
	// Engine returns a JavaScript expression that gives an object of methods. See Frame.Call. Its first call may be slow,
	// so the browser is started without waiting for it.
	Engine func() string
	// ColorScheme is the one that sessions are likely to ask for. Stock Firefox must start again for another.
	ColorScheme string
	// Notice, which may be nil, tells the user of anything slow or surprising, such as an installation.
	Notice func(string)
	// Log gets launches at the level debug, and the protocol at trace. Its zero value logs nothing.
	Log zerolog.Logger
}

// Browser is a running browser. It is safe for concurrent use.
type Browser interface {
	// NewSession opens a fresh context, with nothing shared with any other, and one blank page in it.
	NewSession(ctx context.Context, options Options, listener Listener) (Session, error)
	Version() string
	// Ignores names the options that this browser cannot honour, such as "touch".
	Ignores(options Options) []string
	// Alive is false once the browser has died or the connection is lost.
	Alive() bool
	Close()
}

// Options are the settings of one session.
type Options struct {
	Width, Height     int
	Scale             float64
	Mobile, Touch     bool
	UserAgent         string
	Locale            string
	Timezone          string
	ColorScheme       string
	Headers           map[string]string // extra ones, for requests to OwnOrigins
	OwnOrigins        []string          // the app's, as OriginOf gives them
	Permissions       []string          // granted to every origin; named as in Playwright
	Geolocation       *Geolocation
	BasicAuth         *BasicAuth
	IgnoreHTTPSErrors bool
	State             *State
	DownloadDir       string // where downloads go; empty refuses them
	MaxDownload       int64  // bytes; a larger download is cancelled where the browser allows that
}

// Geolocation is the place that pages are told. Accuracy is in metres.
type Geolocation struct{ Latitude, Longitude, Accuracy float64 }

// BasicAuth answers HTTP authentication challenges from one origin, or from all when Origin is empty.
type BasicAuth struct{ Username, Password, Origin string }

// State is cookies and local storage, in the format of Playwright's storage state.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is one cookie. Expires is in Unix seconds, and -1 for a session cookie.
type Cookie struct {
	Name         string  `json:"name"`
	Value        string  `json:"value"`
	Domain       string  `json:"domain"`
	Path         string  `json:"path"`
	Expires      float64 `json:"expires"`
	HTTPOnly     bool    `json:"httpOnly"`
	Secure       bool    `json:"secure"`
	SameSite     string  `json:"sameSite,omitempty"`
	PartitionKey string  `json:"partitionKey,omitempty"`
}

// Origin is one origin's storage. Session storage, which Playwright's format lacks, is for a session's first tab.
type Origin struct {
	Origin         string `json:"origin"`
	LocalStorage   []Item `json:"localStorage"`
	SessionStorage []Item `json:"sessionStorage,omitempty"`
}

// Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Session is one browser context.
type Session interface {
	// Pages returns the open pages, popups too, in the order in which they were opened.
	Pages() []Page
	NewPage(ctx context.Context) (Page, error)
	State(ctx context.Context) (State, error)
	Cookies(ctx context.Context) ([]Cookie, error)
	SetCookies(ctx context.Context, cookies []Cookie) error
	// Intercept has every later request offered to intercept, after the interceptors that were added before it.
	// Only the Chromium driver also offers CORS preflights, and the hops after a redirect.
	Intercept(ctx context.Context, intercept Interceptor) error
	// AddScript runs JavaScript among the page's own scripts: in every open document, and first in every later one.
	AddScript(ctx context.Context, source string) error
	// Film has Picture events sent, from no later than delay after the next document. It is called once, before any page is loaded.
	Film(delay time.Duration)
	// Close ends the session within a few seconds. The Listener hears nothing from then on.
	Close()
}

// Page is one tab.
type Page interface {
	Frame
	// ID is the Page field of this tab's events.
	ID() string
	// Goto, Reload and Back return when the Listener has had the document's response and
	// Loaded. An error status with a page is no error; no entry to go back to is ErrNavigation. They also return
	// when the page stays because its beforeunload dialog was dismissed, and Back when only an iframe went back.
	Goto(ctx context.Context, url string) error
	Reload(ctx context.Context) error
	Back(ctx context.Context) error
	// Mouse sends real input events, in order, at CSS pixels of this page's viewport.
	Mouse(ctx context.Context, events ...Mouse) error
	Tap(ctx context.Context, x, y float64) error
	// Key presses or releases one key, named as in Playwright: "Enter", "ArrowDown", "Shift", "a", "KeyA".
	// Held modifiers apply to later keys and mouse events.
	Key(ctx context.Context, key string, down bool) error
	// InsertText enters text into the focused element, as an input method would.
	InsertText(ctx context.Context, text string) error
	// Screenshot returns a PNG.
	Screenshot(ctx context.Context, fullPage bool) ([]byte, error)
	// Halt stops loading and any endless script, as far as the browser can, so that a screenshot is possible.
	Halt(ctx context.Context)
	// Activate brings the tab to the front. Picture events come from the tab that was activated last, and
	// before that from the session's first.
	Activate(ctx context.Context) error
	Close(ctx context.Context) error
}

// Frame is a page's main frame or an iframe, cross-site or not.
type Frame interface {
	// Call awaits engine[method](argument) in the frame's current document and decodes the JSON result into
	// result, which may be nil. The driver evaluates Launch.Engine once for each document, apart from the
	// page's own scripts where the browser allows it.
	Call(ctx context.Context, method string, argument, result any) error
	// Evaluate awaits an expression among the page's own scripts, and returns its value as JSON, or
	// null if JSON cannot hold it.
	Evaluate(ctx context.Context, expression string) (json.RawMessage, error)
	// Child returns the frame shown by the iframe element that engine.element(id) returns.
	Child(ctx context.Context, id int) (Frame, error)
	// SetFiles gives local files to the file input that engine.element(id) returns.
	SetFiles(ctx context.Context, id int, paths []string) error
}

// Mouse is one mouse event.
type Mouse struct {
	Action string // "move", "down" or "up"
	X, Y   float64
	Button string // "left", "right" or "middle"; empty for a move
	Clicks int    // 1, or 2 for the second half of a double click
}

// DoubleClickGap is the least time between the halves of a double click. Pages that time the two presses
// themselves ignore a pair within one millisecond, which no hand makes.
const DoubleClickGap = 5 * time.Millisecond

// OriginOf returns a web address's scheme, host and port as a browser writes them, or "" for any other address.
func OriginOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
