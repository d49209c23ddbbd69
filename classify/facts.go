package classify

import "time"

// Facts are the events of one failed attempt. Times count from the attempt's start.
type Facts struct {
	Harness    string   // a fault of the test or its tooling
	Crash      string   // what died without being asked to
	DeadServer string   // a web server of the run that died while it served this attempt
	Document   Document // the main document at the moment of failure
	BaseURL    string   // its site is the app's own, as is the main document's
	Wait       *Wait    // the wait that ran out; nil when the step failed at once
	Frozen     bool     // the page did not answer a trivial script
	Ambiguous  bool     // the step's locator matched several elements, which no missing reply explains
	Navigation string   // the URL of a navigation that had not finished
	Documents  int      // how many documents the page has shown since the latest action began
	Action     Span     // the latest step that acted on the page
	Requests   []Request
	PageErrors []PageError
	SecondLook SecondLook
	At         time.Duration // when the step failed; 0 if that is not known

	hasRoles bool
}

// Span is a stretch of an attempt's time.
type Span struct{ Start, End time.Duration }

// Document is the response that a page's main frame shows, or failed to get.
type Document struct {
	URL          string
	Status       int
	Expected     bool   // the test asked for this answer, by a mock or as an expected status
	NetworkError string // the client's own code, such as net::ERR_CONNECTION_REFUSED
	Unusable     bool   // NetworkError is about an answer that did arrive, such as a loop of redirects
	Challenge    string // the sign that this is a bot challenge
	AfterAppPage bool   // the app had served a page earlier in this attempt
	RetryAfter   time.Duration
}

// Kind is what a request is for.
type Kind int

// The kinds of request.
const (
	API      Kind = iota // a page's fetch or XHR
	Asset                // a script or a stylesheet
	Socket               // a WebSocket; it is pending only during its handshake
	Frame                // the document of an iframe
	MainPage             // the main document of a tab
	Own                  // a request of the test's own, made without a page
)

// Request is one request of an attempt, as far as causes need it.
type Request struct {
	Method     string
	URL        string
	Kind       Kind
	Background bool // traffic that no step waits for: see IsBackground
	Stale      bool // it belongs to another tab, or to a document that the page has left
	Pending    bool
	// MayBeOpen means that its head has arrived, and that the browser reports its end only if the page reads it.
	MayBeOpen    bool
	Status       int
	MediaType    string
	Cached       bool   // the answer came from the browser's cache or a service worker
	Expected     bool   // the test asked for this answer, by a mock or as an expected status
	NetworkError string // set only for a failure in the network: see IsNetworkFailure
	Challenge    string
	RetryAfter   time.Duration
	// Tolerated means that the test is known to pass with this request as it is now: open, or failing.
	Tolerated bool
	// Routine means that the test is known to pass while this request gets this same error status.
	Routine bool
	Span    // End means nothing while it is pending

	role
}

// PageError is an uncaught exception or rejection.
type PageError struct {
	At      time.Duration
	Text    string
	Stale   bool // it was thrown by a document that the page has left
	Routine bool // the test is known to pass with it
}

// Wait is a wait that ended because time ran out.
type Wait struct {
	Waited     time.Duration // how long the failing step had been waiting
	StepBudget time.Duration // what a step may wait by itself; 0 is no limit
	TestBudget time.Duration // the test's limit, set only when that is what ran out
	NotOnApp   bool          // the step was a pause, or waited for the browser itself
}

// Look is what a second look at a step's condition showed.
type Look int

// The results of a second look.
const (
	NotLooked Look = iota
	Holds
	DoesNotHold
	CannotTell // the suite has no way to ask for this step's condition again
)

// SecondLook is what came of letting the open requests end after a wait had run out.
type SecondLook struct {
	Result Look
	After  []string      // the keys of the requests that ended meanwhile
	Took   time.Duration // from the end of the wait
}
