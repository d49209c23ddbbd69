package steps

import (
	"context"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// Pause is a point at which an attempt can stand still for a person: before a step, at a failure, or after the last
// step if it has neither Next nor Failure. The time does not count against the test.
type Pause struct {
	Test    evidence.Test
	Next    *evidence.Step // its place and title
	Failure *evidence.Failure

	Browser  driver.Browser
	Session  driver.Session
	Options  driver.Options
	Page     driver.Page
	Recorder *attempt.Recorder
	// Locator turns a target into what a step would look for now.
	Locator func(*specs.Target) *page.Locator
}

func (a *activeAttempt) pause(ctx context.Context, p Pause) {
	if a.OnPause == nil || !a.Stage.Fresh() || ctx.Err() != nil {
		return
	}
	p.Next, p.Failure = mask.Record(a.Redactor, p.Next), mask.Record(a.Redactor, p.Failure)
	p.Test, p.Page, p.Recorder, p.Locator = a.Test, a.page, a.Recorder, a.locator
	p.Browser, p.Session, p.Options = a.Stage.browser, a.Stage.session, a.Stage.options
	a.excludeFromTestTimeout(func() { a.OnPause(ctx, p) })
}

func (a *activeAttempt) pauseBefore(ctx context.Context, next *specs.Step) {
	if a.OnPause != nil {
		a.pause(ctx, Pause{Next: &evidence.Step{Place: a.place(next.Position), Title: next.Title()}})
	}
}

// pauseAtEnd lets a person go on from the last step. If the run ends meanwhile, the attempt has not passed.
func (a *activeAttempt) pauseAtEnd(ctx context.Context) {
	if a.OnPause == nil || !a.passing() {
		return
	}
	if a.pause(ctx, Pause{}); ctx.Err() != nil {
		a.outcome.Status = classify.StatusInterrupted
	}
}
