// Package classify turns what happened in an attempt into a cause, and a test's attempts into a verdict.
// It does no I/O, and it reads events, never the words of an author or a page.
package classify

import "time"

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

// IsOutage reports whether the cause lies with a server that could not be used.
func (c Cause) IsOutage() bool { return c == Block || c == Unreachable }

// Check is one cause that was considered, and what was seen.
type Check struct {
	Cause   Cause  `json:"cause" mask:"never"`
	Matched bool   `json:"matched"`
	Saw     string `json:"saw" mask:"sentence"`
}

// Judgement is a failed attempt's cause with the reasoning behind it.
type Judgement struct {
	Cause  Cause   `json:"cause,omitempty" mask:"never"`
	Event  string  `json:"event,omitempty" mask:"sentence"` // the event that decided it
	Checks []Check `json:"checks,omitempty"`
	Frozen bool    `json:"frozen,omitempty"`
	// Awaited holds the keys of the open or failed requests, when they alone make this a timeout or an outage.
	Awaited []string `json:"awaited,omitempty"`
	// Beside is what else went wrong in an attempt that timed out, which therefore did not fail by time alone.
	Beside string `json:"beside,omitempty" mask:"sentence"`
	// Service names what did not answer: an origin, or the API, a script or a socket there.
	Service string `json:"service,omitempty"`
	// RetryAfter is how long that service asked clients to stay away.
	RetryAfter time.Duration `json:"-"`
}

// A check returns a Judgement whose Event says what it saw, and whether its cause fits.
var causes = []struct {
	cause Cause
	check func(Facts) (Judgement, bool)
}{
	{Harness, harnessFault},
	{Crash, crashed},
	{Block, func(f Facts) (Judgement, bool) { return f.outage(Block) }},
	{Unreachable, func(f Facts) (Judgement, bool) { return f.outage(Unreachable) }},
	{Timeout, timedOut},
	{Finding, finding},
}

// FindCause gives a failed attempt the first cause that fits its facts.
func FindCause(f Facts) Judgement {
	f = f.withRoles()
	var checks []Check
	for _, c := range causes {
		j, matched := c.check(f)
		if checks = append(checks, Check{c.cause, matched, j.Event}); matched {
			j.Cause, j.Checks, j.Frozen = c.cause, checks, f.Frozen
			return j
		}
	}
	panic("the last cause fits every failure")
}

func saw(event string) Judgement { return Judgement{Event: event} }

func harnessFault(f Facts) (Judgement, bool) {
	if f.Harness == "" {
		return saw("the test and its tooling worked"), false
	}
	return saw(f.Harness), true
}

func crashed(f Facts) (Judgement, bool) {
	if f.Crash == "" {
		return saw("the browser and the page stayed alive"), false
	}
	return saw(f.Crash), true
}

func finding(f Facts) (Judgement, bool) {
	if f.DeadServer != "" {
		return saw(f.DeadServer), true
	}
	return saw("nothing in the environment explains the failure"), true
}
