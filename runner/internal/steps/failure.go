package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
)

// failure is a step that failed, in the words and the facts that only its verb knows.
type failure struct {
	kind, message, detail string
	locator               string // as authored
	expected              string // as authored, for the signature
	shown                 string // expected with its variables filled in, where that differs
	received              string

	expired    *expired // the wait that ran out
	silent     bool     // the page did not answer during the wait
	acted      bool     // the step had sent its input, and waited for the effect
	cutOff     bool     // the browser gave something up, which is also how its shutdown begins
	harness    bool     // the test or its tooling is at fault
	thrown     *attempt.Thrown
	document   *classify.Document // that the step refused, and that the page may have left since
	loading    string             // a URL that the step was still waiting for
	navigating bool               // the step waited for a page's load event
	offPage    bool               // the step did not use the page, so the page's state explains nothing
}

func (f *failure) Error() string { return f.message }

// invalid is a fault of the test that no retry could mend.
func invalid(format string, args ...any) *failure {
	return &failure{kind: page.Invalid, harness: true, message: fmt.Sprintf(format, args...)}
}

// How long the page gets to answer once a step has failed.
const (
	probeTimeout      = attempt.FrozenAfter
	screenshotTimeout = 3 * time.Second
	screenshotPause   = 300 * time.Millisecond
)

// fail ends the attempt at a step. Only the first failure counts; one in the clean-up after it is a warning.
func (a *activeAttempt) fail(ctx context.Context, s *step, err error) {
	f := a.explain(err)
	if !a.passing() && ctx.Err() == nil {
		s.record.Fail(f.message)
		a.Recorder.Warn(fmt.Sprintf("the clean-up failed too, at %s: %s", s.record.Place, f.message))
		return
	}
	var state *attempt.State
	var seen attempt.Failure
	if ctx.Err() == nil {
		s.record.Fail(f.message)
		state = a.inspect(ctx, f)
		seen = a.describe(ctx, s, f)
		a.lookAgain(ctx, s, state, seen, f)
	}
	// A look at the page that was cut short would take a frozen page or an interstitial for a finding.
	if ctx.Err() != nil {
		s.record.Interrupt()
		if a.passing() {
			a.outcome.Status = classify.StatusInterrupted
		}
		return
	}
	a.outcome = a.Recorder.Failed(state, seen)
	// A test that says it must not be retried outranks the budgets of single causes.
	a.outcome.Permanent = a.outcome.Permanent || a.Spec.Retries != nil && *a.Spec.Retries == 0
	a.pause(ctx, Pause{Failure: a.outcome.Failure})
}

// explain words an error that no verb has worded.
func (a *activeAttempt) explain(err error) *failure {
	var f *failure
	switch err = orTimeout(err, "timeout", "the step did not finish"); {
	case errors.As(err, &f):
		return f
	case errors.Is(err, driver.ErrGone):
		facts := a.Recorder.Facts(a.page.ID())
		return &failure{kind: "gone", cutOff: true, harness: facts.Crash == "" && !a.Stage.browser.Alive(),
			message: cmp.Or(facts.Harness, facts.Crash, "the tab has closed; if the app means it to, go on with `tab: 0`")}
	case errors.Is(err, driver.ErrUnsupported):
		return invalid("%v", err)
	case errors.Is(err, driver.ErrNavigated):
		return &failure{kind: "navigated", message: "the page navigated away during the step"}
	}
	return &failure{kind: "driver", harness: true, message: "the browser could not carry out the step: " + err.Error()}
}

// describe puts a failure in the terms that every kind of suite shares.
func (a *activeAttempt) describe(ctx context.Context, s *step, f *failure) attempt.Failure {
	seen := attempt.Failure{
		Failure: evidence.Failure{
			Place: s.record.Place, Step: s.record.Title, Kind: f.kind, Locator: f.locator, Expected: cmp.Or(f.shown, f.expected),
			Received: f.received, Message: f.message, Detail: strings.TrimSpace(f.detail + "\n" + s.healNote), Refusal: a.healingNote(ctx, s, f),
		},
		Identity: attempt.Identity{Step: s.key, Locator: f.locator, Expected: f.expected},
		Mark:     s.mark, Thrown: f.thrown, Unreached: f.document, Loading: f.loading, Navigating: f.navigating, OffPage: f.offPage,
	}
	if f.kind == page.Ambiguous {
		seen.Detail = cmp.Or(a.listMatches(ctx, s, f), f.detail)
	}
	if f.kind == page.Missing && s.Target != nil && f.locator == s.Target.String() {
		seen.LocatorAt = &evidence.SourcePlace{Place: a.place(s.Target.Position)}
	}
	if f.expired != nil {
		seen.Wait = &f.expired.wait
	}
	if f.harness {
		seen.ToolFault = f.message
	}
	return seen
}

// inspect looks at the page of a step that has failed.
func (a *activeAttempt) inspect(ctx context.Context, f *failure) *attempt.State {
	state := a.Recorder.State(a.page.ID())
	// Chromium lets nobody look at a page whose next document has not answered. One that keeps reloading soon has.
	n := a.Recorder.Navigation(a.page.ID())
	held := n.Pending && !n.Answered
	if !f.offPage && a.Stage.Fresh() && (!held || state.Documents() > 1) {
		// One look tells both whether the page still answers and whether it is the app at all.
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		var err error
		if state.Challenge, err = page.Challenge(briefly, a.page); err == nil {
			state.LoginPage = page.LoginAddress(briefly, a.page)
			a.noteCutSockets(briefly, state)
		}
		state.Frozen = !held && f.expired != nil && (f.silent || errors.Is(err, context.DeadlineExceeded))
	}
	// News of a death can trail the failure that it caused.
	if f.cutOff {
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		_ = a.Recorder.Await(briefly, func() bool { return false })
	}
	return state
}

func (a *activeAttempt) noteCutSockets(ctx context.Context, state *attempt.State) {
	if !state.HasSockets() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var sockets []driver.CutSocket
	if list, err := a.page.Evaluate(ctx, driver.CutSockets); err == nil && json.Unmarshal(list, &sockets) == nil {
		a.Recorder.NoteCutSockets(state, sockets)
	}
}

// listMatches describes the elements that an ambiguous target matches, or returns "" if the page will not say.
func (a *activeAttempt) listMatches(ctx context.Context, s *step, f *failure) string {
	target := s.Target
	if target == nil || f.locator != target.String() {
		target = s.To
	}
	if target == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	locator := a.locator(target)
	frame := a.frameNow(ctx, *locator)
	var matches []heal.Match
	if frame == nil || a.engineOf(ctx, frame)("describeMatches", map[string]any{"locator": locator}, &matches) != nil || len(matches) < 2 {
		return ""
	}
	return heal.SpecUse(target, a.variables).ListMatches(matches)
}

// lookAgain takes the failure's screenshot and snapshot, and its second look. Those come first, unless the page must be
// stopped for them, which would end what the second look waits for.
func (a *activeAttempt) lookAgain(ctx context.Context, s *step, state *attempt.State, seen attempt.Failure, f *failure) {
	stuck := func() bool { return state.Frozen || a.Recorder.Navigation(a.page.ID()).Pending }
	keepPage := func() {
		state.Screenshot = a.lastScreenshot(ctx)
		a.Recorder.SnapshotFailure(ctx, a.pageOf(s), state)
	}
	mustWait := stuck()
	if !mustWait {
		keepPage()
	}
	a.Recorder.LookAgain(ctx, state, seen, a.NavigationTimeout, f.expired.condition())
	if stuck() {
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		a.page.Halt(briefly)
	}
	if mustWait {
		keepPage()
	}
}

func (a *activeAttempt) tryScreenshot(ctx context.Context) ([]byte, error) {
	briefly, cancel := context.WithTimeout(ctx, screenshotTimeout)
	defer cancel()
	return a.page.Screenshot(briefly, false)
}

// lastScreenshot is best effort. Without it, the evidence falls back on the video's last frame.
func (a *activeAttempt) lastScreenshot(ctx context.Context) []byte {
	png, err := a.tryScreenshot(ctx)
	if err != nil && ctx.Err() == nil && !errors.Is(err, driver.ErrGone) && !errors.Is(err, context.DeadlineExceeded) {
		time.Sleep(screenshotPause) // a page between two documents refuses at once
		png, err = a.tryScreenshot(ctx)
	}
	if err != nil {
		return nil
	}
	return png
}

// quote shows a value from the page in a message.
func quote(value string) string { return `"` + attempt.Shorten(value, 500) + `"` }
