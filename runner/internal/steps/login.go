package steps

import (
	"context"
	"maps"
	"time"

	"retrial/runner/internal/driver"
	"retrial/specs"
)

// logIn runs the test's login flow as the start of this attempt, so that its failure has evidence and a verdict
// like any other. The test then goes on from a blank tab, as do those that only get the stored state.
func (a *activeAttempt) logIn(ctx context.Context) bool {
	login := a.Spec.Login
	a.beginHealing(a.loginTest())
	a.runAll(ctx, login.Steps, false)
	if !a.passing() {
		return false
	}
	a.deadline = time.Now().Add(a.budget)
	s := &step{Step: &specs.Step{Position: a.Spec.Position, Verb: "login"}, key: "login"}
	s.record = a.Recorder.BeginStep(a.place(s.Position), "keep the login")
	var state driver.State
	err := a.within(ctx, s, a.NavigationTimeout, func(ctx context.Context) (err error) {
		if state, err = a.Stage.session.State(ctx); err != nil {
			return err
		}
		if !a.isOpen(a.page) { // a popup that closed itself
			if err := a.newTab(ctx, s); err != nil {
				return err
			}
		}
		// The tab that stays keeps its session storage, as the first tab of the other tests is given it.
		for _, p := range a.Stage.session.Pages() {
			if p.ID() == a.page.ID() {
				continue
			}
			if err := p.Close(ctx); err != nil {
				return err
			}
		}
		return a.page.Goto(ctx, "about:blank")
	})
	if err != nil {
		a.fail(ctx, s, err)
		return false
	}
	s.record.End(true)
	a.keepFingerprints()
	a.LoggedIn(state, maps.Clone(a.variables))
	clear(a.seen) // a step's key must not depend on whether this attempt was the one that logged in
	a.mocks.clear()
	a.renewUnique()
	return true
}
