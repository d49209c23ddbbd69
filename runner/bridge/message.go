package bridge

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/pwdriver"
)

// message is one line from a script. Its type says which fields are set. Times are milliseconds.
type message struct {
	Type    string
	Ask     int    // set when the script waits for a reply
	Attempt string // from a worker: the test's id and the retry
	Text    string
	Error   string

	// From the reporter.
	Plan    plan
	Result  json.RawMessage // a result; or, from a worker, the engine's answer
	Loading bool            // the error came while test files were being loaded
	PID     int
	Alive   bool

	Variables map[string]string // of a process's environment

	// Of bodies and frames.
	Data        []byte
	Reply, Sent bool

	// Of pages.
	Page, Request, Method, URL, Kind string
	Main, Own, Cached                bool
	Headers                          map[string]string
	Status                           int
	Level, Source, Stack             string
	JPEG                             []byte

	// Of steps.
	Test, Hook string
	ID         int
	Step       *step
	Failed     bool
	Password   *bool
	Use        locatorUse
	Made       string // the stack at which the locator was made
	Snapshot   json.RawMessage

	// Of a failure, and of what the page showed.
	Inspection                int
	NavigationTimeout         float64
	CutSockets                []driver.CutSocket
	Matches                   []heal.Match
	AbsentBefore              json.RawMessage
	Thrown                    thrown
	Waited, Elapsed, Budget   float64
	TimedOut, Failing, Frozen bool
	Challenge, LoginPage      string
	Target                    *target
	Screenshot                []byte
}

// reply is one line to a script: a decision, a call to the engine, or the order to stop.
type reply struct {
	healReply
	Ask      int    `json:"ask,omitempty"`
	Retry    bool   `json:"retry,omitempty"`
	Method   string `json:"method,omitempty"`
	Argument any    `json:"argument"`
	Stop     bool   `json:"stop,omitempty"`
	// WorkerLimit, in milliseconds, makes a stop one of the tests alone.
	WorkerLimit int64 `json:"workerLimit,omitempty"`
}

type plan struct {
	Tests          []plannedTest
	DecidesRetries bool // Playwright retries what retrial says
	Attempts       bool // workers report their attempts
	FailOnFlaky    bool
	OwnsStdout     bool
	TimeZone       string // of the first project that sets one
	ConfigFile     string
	Projects       []string // all of the config, also those that this run leaves out
	Bun            string   // its version, when node is Bun
	Shard          *struct{ Current, Total int }
}

type plannedTest struct {
	ID           string
	Place        evidence.Place // with an absolute path, as all places from scripts
	Classname    string
	Suite        []string
	Title        string
	Project      string
	Dependencies []string
	Browser      string
	BaseURL      string
	Repeat       int
	Tags         []string
	Expected     string
	Annotations  []annotation
	Serial       bool
	Group        int // tests that are retried together share it
}

type annotation struct{ Type, Description string }

// result is the end of an attempt, as Playwright's reporters see it.
type result struct {
	Test        string
	Retry       int
	Status      string
	Expected    string
	Budget      int
	InWorker    bool
	Annotations []annotation
	Errors      []thrown
	Attachments []attachment
	Trace       string // the path of Playwright's own
}

type attachment struct {
	Name, Path string
	Data       []byte
	TooLarge   bool // its body was not sent
}

// Playwright's statuses.
const (
	passed      = "passed"
	failed      = "failed"
	skipped     = "skipped"
	interrupted = "interrupted"
)

type thrown struct {
	Name, Message, Stack string
	Code                 string // Node's, such as ECONNREFUSED
	Matcher, Received    string
	Place                evidence.Place
}

// step is a call to Playwright or an assertion.
type step struct {
	ID                int
	Assertion         bool
	Title             string // Playwright's own, when it made no call
	Place             evidence.Place
	Owner, Method     string // in Playwright's protocol
	Locator, URL, Key string
	Matcher, Expected string
	Timeout           float64
	Acts, Waits       bool
}

func (s step) navigates() bool {
	return slices.Contains([]string{"goto", "reload", "goBack", "goForward"}, s.Method)
}

// evaluates reports whether the step runs a script of the test's in the page.
func (s step) evaluates() bool {
	return strings.HasPrefix(s.Method, "eval") || s.Method == "waitForFunction"
}

// target is the state of what a failed step's locator matches.
type target struct {
	Count                      int
	Hidden, Disabled, ReadOnly bool
	Error                      string
}

// socketEvents returns the events that a message about a WebSocket's start or failure stands for.
func (m message) socketEvents() []driver.Event {
	if m.Error != "" {
		return driver.SocketFailed(m.Request, m.Error)
	}
	return []driver.Event{driver.SocketStarted(m.Request, m.Page, m.URL), driver.SocketOpened(m.Request)}
}

// event returns the page's event that the message stands for, or nil.
func (m message) event() driver.Event {
	switch m.Type {
	case "request":
		return pwdriver.AsSocket(driver.RequestStarted{
			ID: m.Request, Page: m.Page, Method: m.Method, URL: m.URL, Type: m.Kind, Main: m.Main, Headers: m.Headers,
		})
	case "response":
		return driver.RequestAnswered{ID: m.Request, Status: m.Status, Headers: m.Headers, Cached: m.Cached}
	case "requestEnded":
		return driver.RequestEnded{ID: m.Request, Error: m.Error, Cancelled: pwdriver.IsCancellation(m.Error)}
	case "body":
		return driver.BodyRead{ID: m.Request, Reply: m.Reply, Data: m.Data, Failed: m.Failed}
	case "frame":
		return driver.SocketFrame{ID: m.Request, Sent: m.Sent, Data: m.Data}
	case "cookies":
		return driver.CookiesSeen{Header: m.Text}
	case "committed":
		return driver.Committed{Page: m.Page, URL: m.URL}
	case "loaded":
		return driver.Loaded{Page: m.Page}
	case "console":
		return driver.Console{Level: m.Level, Text: m.Text, Source: m.Source}
	case "pageError":
		return driver.PageError{Text: m.Text, Stack: m.Stack}
	case "picture":
		return driver.Picture{JPEG: m.JPEG}
	case "pageOpened":
		return driver.PageOpened{Page: m.Page}
	case "pageClosed":
		return driver.PageClosed{Page: m.Page}
	case "download":
		return driver.DownloadStarted{Filename: m.Text, URL: m.URL}
	case "crashed":
		return driver.Crashed{What: m.Text}
	case "lost":
		return driver.Lost{What: m.Text}
	}
	return nil
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }
