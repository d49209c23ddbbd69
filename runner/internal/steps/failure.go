package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/record"
)

// failure is a step that failed, in the words and the facts that only its verb knows.
type failure struct {
	kind, message, detail string
	locator               string // as authored
	expected              string // as authored, for the signature
	shown                 string // expected with its variables filled in, where that differs
	received              string
	refusal               *evidence.Refusal

	wait     *classify.Wait
	silent   bool               // the page did not answer during the wait
	acted    bool               // the step had sent its input, and waited for the effect
	cutOff   bool               // the browser gave something up, which is also how its shutdown begins
	invalid  bool               // the test is at fault, and a retry would change nothing
	harness  bool               // the test or its tooling is at fault
	loading  string             // a URL that the step was still waiting for
	document *classify.Document // the answer that stands in for the page's main document
	offPage  bool               // the step did not use the page, so the page's state explains nothing
}

func (f *failure) Error() string { return f.message }

func invalid(format string, args ...any) *failure {
	return &failure{kind: page.Invalid, invalid: true, message: fmt.Sprintf(format, args...)}
}

// How long the page gets to answer once a step has failed.
const (
	probeTimeout      = 2 * time.Second
	screenshotTimeout = 3 * time.Second
	screenshotPause   = 300 * time.Millisecond
)

// fail ends the attempt at a step. Only the first failure counts; one in the clean-up after it is a warning.
func (a *attempt) fail(ctx context.Context, s *step, err error) {
	f := a.explain(err)
	var facts classify.Facts
	if a.passing() && ctx.Err() == nil {
		facts = a.facts(ctx, f)
	}
	// A look at the page that was cut short would take a frozen page or an interstitial for a finding.
	if ctx.Err() != nil {
		s.record.Status = "interrupted"
		if a.passing() {
			a.outcome.Status = classify.StatusInterrupted
		}
		return
	}
	s.record.Status, s.record.Error = "failed", f.message
	if !a.passing() {
		a.warn(fmt.Sprintf("the clean-up failed too, at %s: %s", s.record.Place, f.message))
		return
	}
	o := &a.outcome
	o.Status, o.UnderKnownIssue = classify.StatusFailed, s.covered
	// A test that says it must not be retried outranks the budgets of single causes.
	o.Permanent = f.invalid || a.Spec.Retries != nil && *a.Spec.Retries == 0
	o.Signature = classify.Signature(s.key, f.kind, f.locator, f.expected)
	o.Failure = &evidence.Failure{
		Place: s.record.Place, Step: s.record.Title, Kind: f.kind, Locator: f.locator,
		Expected: cmp.Or(f.shown, f.expected), Received: f.received, Message: f.message, Detail: f.detail,
		JustBefore: a.Recorder.JustBefore(), Refusal: a.refusal(ctx, s, f),
	}
	o.Facts = facts
	if o.Facts.Frozen || a.Recorder.Navigation(a.page.ID()).Pending {
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		a.page.Halt(briefly)
		cancel()
	}
	o.Screenshot = a.lastScreenshot(ctx)
	if a.OnFailure != nil && a.Stage.Fresh() {
		a.OnFailure(ctx, a.Test, evidence.Failure{Place: s.record.Place, Step: a.Redactor.Mask(s.record.Title), Kind: f.kind, Message: a.Redactor.Mask(f.message)})
	}
}

// explain words an error that no verb has worded.
func (a *attempt) explain(err error) *failure {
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

func (a *attempt) facts(ctx context.Context, f *failure) classify.Facts {
	facts := a.Recorder.Facts(a.page.ID())
	// Chromium lets nobody look at a page whose next document has not answered. One that keeps reloading soon has.
	n := a.Recorder.Navigation(a.page.ID())
	held := n.Pending && !n.Answered
	if f.offPage {
		facts = classify.Facts{Harness: facts.Harness, Crash: facts.Crash}
	} else if a.Stage.Fresh() && (!held || facts.Documents > 1) {
		// One look tells both whether the page still answers and whether it is the app at all.
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		sign, err := page.Challenge(briefly, a.page)
		cancel()
		facts.Document.Challenge = cmp.Or(facts.Document.Challenge, sign)
		facts.Frozen = !held && f.wait != nil && (f.silent || errors.Is(err, context.DeadlineExceeded))
	}
	// News of a death can trail the failure that it caused.
	if f.cutOff {
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		_ = a.Recorder.Await(briefly, func() bool { return false })
		cancel()
	}
	later := a.Recorder.Facts(a.page.ID())
	facts.Harness, facts.Crash = later.Harness, later.Crash
	facts.Wait, facts.Navigation = f.wait, cmp.Or(facts.Navigation, f.loading)
	if f.document != nil {
		facts.Document = *f.document
	}
	if f.invalid || f.harness && facts.Crash == "" {
		facts.Harness = cmp.Or(facts.Harness, f.message)
	}
	return facts
}

func (a *attempt) tryScreenshot(ctx context.Context) ([]byte, error) {
	briefly, cancel := context.WithTimeout(ctx, screenshotTimeout)
	defer cancel()
	return a.page.Screenshot(briefly, false)
}

// lastScreenshot is best effort. Without it, the evidence falls back on the video's last frame.
func (a *attempt) lastScreenshot(ctx context.Context) []byte {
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
func quote(value string) string { return `"` + record.Shorten(value, 500) + `"` }
