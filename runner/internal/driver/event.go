package driver

// Listener hears what happens in a session. It may be called from any goroutine, and it returns at once.
type Listener interface {
	Event(Event)
	// Dialog decides how an alert, confirm, prompt or beforeunload dialog is answered.
	Dialog(kind, message string) (accept bool, answer string)
}

// Event is one of the types below.
type Event interface{ event() }

// RequestStarted is a new request. Each hop of a redirect is a request of its own, answered and ended before
// the next starts. Header names are in lower case.
type RequestStarted struct {
	ID, Page    string
	Method, URL string
	Type        string // in lower case: document, fetch, xhr, script, stylesheet, image, …
	Main        bool   // it navigates the page's main frame
	Headers     map[string]string
	// HandshakeOnly marks a WebSocket whose RequestEnded is that of its handshake, and not its close.
	HandshakeOnly bool
}

// RequestAnswered is a response's head.
type RequestAnswered struct {
	ID      string
	Status  int
	Headers map[string]string
	// EndIsCertain promises a RequestEnded even if the page never reads the body. Chromium by itself reports
	// no end for an unread fetch with Cache-Control: no-store.
	EndIsCertain bool
	Cached       bool // it came from the browser's cache or from a service worker
}

// RequestEnded is the end of a request.
type RequestEnded struct {
	ID    string
	Error string // the browser's own code; empty when the body arrived whole
	// Cancelled means that the browser gave the request up: another navigation, a download, an abort.
	Cancelled bool
}

// Committed means that a page's main frame shows a new document. Requests of the old one are over.
type Committed struct {
	Page, URL string
	Restored  bool // it comes from the browser's memory, with no request
}

// Loaded means that a page's load event has fired, or that its document has stopped loading without one.
type Loaded struct {
	Page  string
	Error string // the browser's code, if it could not show a document whose request it has reported as whole
}

// Console is a console message.
type Console struct{ Level, Text, Source string }

// PageError is an uncaught exception or rejection.
type PageError struct{ Text, Stack string }

// Picture is one JPEG frame of the screencast.
type Picture struct{ JPEG []byte }

// PageOpened is a popup or a new tab. It is in Session.Pages by then.
type PageOpened struct{ Page string }

// PageClosed is a tab that closed in good order.
type PageClosed struct{ Page string }

// DownloadStarted is the start of a download.
type DownloadStarted struct{ ID, Filename, URL string }

// DownloadEnded is the end of a download.
type DownloadEnded struct {
	ID       string
	Path     string // the file, when it arrived whole
	TooLarge bool   // it passed Options.MaxDownload
	Error    string
}

// Crashed means that a renderer or the browser died, unasked.
type Crashed struct{ What string }

// Lost means that the driver died or the connection to a remote browser broke.
type Lost struct{ What string }

func (RequestStarted) event()  {}
func (RequestAnswered) event() {}
func (RequestEnded) event()    {}
func (Committed) event()       {}
func (Loaded) event()          {}
func (Console) event()         {}
func (PageError) event()       {}
func (Picture) event()         {}
func (PageOpened) event()      {}
func (PageClosed) event()      {}
func (DownloadStarted) event() {}
func (DownloadEnded) event()   {}
func (Crashed) event()         {}
func (Lost) event()            {}
