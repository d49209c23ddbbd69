// Package classify turns what happened in an attempt into a cause, and a test's attempts into a verdict.
// It does no I/O, and it reads events, never the words of an author or a page.
package classify

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Cause is why one attempt failed.
type Cause string

// The causes, in the order in which they are checked.
const (
	Harness     Cause = "harness"
	Crash       Cause = "crash"
	Block       Cause = "blocked"
	Unreachable Cause = "unreachable"
	Timeout     Cause = "timeout"
	Finding     Cause = "finding"
)

// Facts are the events of one failed attempt. Times count from the attempt's start.
type Facts struct {
	Harness    string   // a fault of the test or its tooling
	Crash      string   // what died without being asked to
	Document   Document // the main document at the moment of failure
	Wait       *Wait    // the wait that ran out; nil when the step failed at once
	Frozen     bool     // the page did not answer a trivial script
	Navigation string   // the URL of a navigation that had not finished
	Documents  int      // how many documents the page has shown since the latest action began
	Action     Span     // the latest step that acted on the page
	Requests   []Request
}

// Document is the response that a page's main frame shows, or failed to get.
type Document struct {
	URL          string
	Status       int
	Expected     bool   // the step asked for this status
	NetworkError string // the browser's own code, such as net::ERR_CONNECTION_REFUSED
	Challenge    string // the sign that this is a bot challenge
}

// Wait is a wait that ended because time ran out. The zero Wait asks only whether the page has settled, as a heal
// must: the cause is then Timeout whenever something is in progress.
type Wait struct {
	Waited     time.Duration // how long the failing step had been waiting
	StepBudget time.Duration // what a step may wait by itself; 0 is no limit
	TestBudget time.Duration // the test's limit, set only when that is what ran out
}

// Span is a stretch of an attempt's time.
type Span struct{ Start, End time.Duration }

// Check is one cause that was considered, and what was seen.
type Check struct {
	Cause   Cause  `json:"cause"`
	Matched bool   `json:"matched"`
	Saw     string `json:"saw"`
}

// Judgement is a failed attempt's cause with the reasoning behind it.
type Judgement struct {
	Cause  Cause   `json:"cause,omitempty"`
	Event  string  `json:"event,omitempty"` // the event that decided it
	Checks []Check `json:"checks,omitempty"`
	Frozen bool    `json:"frozen,omitempty"`
	// Awaited holds the keys of the pending requests, when they alone make this a timeout.
	Awaited []string `json:"awaited,omitempty"`
}

var causes = []struct {
	cause Cause
	check func(Facts) (saw string, matched bool)
}{
	{Harness, harnessFault},
	{Crash, crashed},
	{Block, blocked},
	{Unreachable, unreachable},
	{Timeout, timedOut},
	{Finding, func(Facts) (string, bool) { return "nothing in the environment explains the failure", true }},
}

// FindCause gives a failed attempt the first cause that fits its facts.
func FindCause(f Facts) Judgement {
	d := Judgement{Frozen: f.Frozen}
	for _, c := range causes {
		saw, matched := c.check(f)
		d.Checks = append(d.Checks, Check{c.cause, matched, saw})
		if matched {
			d.Cause, d.Event = c.cause, saw
			break
		}
	}
	if d.Cause == Timeout && stillRunning(f) == "" {
		for _, r := range SetOff(f.Requests, f.Action) {
			d.Awaited = append(d.Awaited, r.Key())
		}
	}
	return d
}

func harnessFault(f Facts) (string, bool) {
	if f.Harness == "" {
		return "the test and its tooling worked", false
	}
	return f.Harness, true
}

func crashed(f Facts) (string, bool) {
	if f.Crash == "" {
		return "the browser and the page stayed alive", false
	}
	return f.Crash, true
}

func blocked(f Facts) (string, bool) {
	d := f.Document
	if d.Challenge != "" {
		return fmt.Sprintf("%s is a bot challenge (%s)", d.URL, d.Challenge), true
	}
	if d.Expected {
		return d.String() + ", as the step expected", false
	}
	switch d.Status {
	case http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusTooManyRequests,
		http.StatusUnavailableForLegalReasons:
		return d.String(), true
	}
	return d.String() + "; no challenge", false
}

func unreachable(f Facts) (string, bool) {
	d := f.Document
	switch {
	case isGatewayError(d.Status):
		return d.String(), !d.Expected
	case d.Status >= http.StatusBadRequest:
		// Browsers also report an error status with an empty body as a network failure.
		return d.String(), false
	case d.refusedReply():
		return d.String(), false
	}
	return d.String(), d.NetworkError != ""
}

func isGatewayError(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// faultyReplies are the codes with which browsers refuse an answer that arrived, but that the app got wrong.
var faultyReplies = []string{
	"net::ERR_TOO_MANY_REDIRECTS", "net::ERR_INVALID_REDIRECT", "net::ERR_UNSAFE_REDIRECT", "net::ERR_CONTENT_DECODING_",
	"net::ERR_RESPONSE_HEADERS_MULTIPLE_", "net::ERR_RESPONSE_HEADERS_TOO_BIG", "net::ERR_BLOCKED_BY_RESPONSE",
	"net::ERR_INVALID_AUTH_CREDENTIALS", "net::ERR_CACHE_MISS", "net::ERR_FILE_NOT_FOUND",
	"NS_ERROR_REDIRECT_LOOP", "NS_ERROR_INVALID_CONTENT_ENCODING", "NS_ERROR_CORRUPTED_CONTENT",
	"NS_ERROR_DOCUMENT_NOT_CACHED", "NS_ERROR_FILE_NOT_FOUND",
}

func (d Document) refusedReply() bool {
	return slices.ContainsFunc(faultyReplies, func(code string) bool { return strings.HasPrefix(d.NetworkError, code) })
}

// A page in a loop is always in the middle of a navigation, and more time would not help it.
const (
	navigationLoop = 10 // more documents than any chain of script redirects has
	reloadLoop     = 2  // answers from the address that is being loaded yet again
)

func (f Facts) loops() bool {
	answers := 0
	for _, r := range f.Requests {
		if r.URL == f.Navigation && r.Start >= f.Action.Start && !r.Pending {
			answers++
		}
	}
	return f.Documents >= navigationLoop || f.Documents >= reloadLoop && answers >= reloadLoop
}

// onErrorPage reports whether the page shows an error that no step asked for, and is not on its way elsewhere.
func (f Facts) onErrorPage() bool {
	d := f.Document
	return d.Status >= http.StatusBadRequest && !d.Expected && (f.Navigation == "" || f.Navigation == d.URL)
}

func timedOut(f Facts) (string, bool) {
	if f.Wait == nil {
		return "the step failed at once, before any time ran out", false
	}
	if defect := beyondWaiting(f); defect != "" && *f.Wait != (Wait{}) {
		return defect, false
	}
	if what := stillRunning(f); what != "" {
		return what, true
	}
	pending := SetOff(f.Requests, f.Action)
	if len(pending) == 0 {
		return "the wait ended on a settled page", false
	}
	saw := fmt.Sprintf("%s, set off by the latest action, had not finished", pending[0].Key())
	if len(pending) > 1 {
		saw += fmt.Sprintf(" (and %d more)", len(pending)-1)
	}
	return saw, true
}

// beyondWaiting names a defect that more time would not have mended, whatever else was still loading.
func beyondWaiting(f Facts) string {
	switch {
	case f.loops():
		return fmt.Sprintf("the page was in a loop: it had loaded %d times since the latest action", f.Documents)
	case f.onErrorPage() && !f.Wait.cutShort():
		return f.Document.String() + ", and more time would not mend an error page"
	case stillRunning(f) != "":
		return ""
	}
	for _, r := range consequences(f.Requests, f.Action) {
		if r.Status >= http.StatusInternalServerError && !isGatewayError(r.Status) {
			return fmt.Sprintf("%s, set off by the latest action, had already answered %d", r.Key(), r.Status)
		}
	}
	return ""
}

// stillRunning names what, other than a request, was in progress when time ran out.
func stillRunning(f Facts) string {
	switch {
	case f.Frozen:
		return "the page was frozen"
	case f.Navigation != "":
		return "the navigation to " + f.Navigation + " had not finished"
	case f.Wait.cutShort():
		return fmt.Sprintf("the test's %s ran out while its steps kept passing", f.Wait.TestBudget)
	}
	return ""
}

// cutShort reports whether the test's time ran out before the last step had a fair wait of its own.
func (w Wait) cutShort() bool {
	fair := w.TestBudget / 2
	if w.StepBudget > 0 {
		fair = min(fair, w.StepBudget)
	}
	return w.Waited < fair
}

// String says how the document answered.
func (d Document) String() string {
	switch {
	case d.refusedReply() && d.Status < http.StatusBadRequest:
		return fmt.Sprintf("%s gave an answer that cannot be shown (%s)", d.URL, d.NetworkError)
	case d.NetworkError != "" && d.Status < http.StatusBadRequest:
		return fmt.Sprintf("%s failed in the network (%s)", d.URL, d.NetworkError)
	case d.Status == 0:
		return "no main document had answered"
	}
	return fmt.Sprintf("%s answered %d", d.URL, d.Status)
}
