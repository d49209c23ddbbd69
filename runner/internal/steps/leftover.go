package steps

import (
	"context"
	"slices"
	"strings"

	"retrial/specs"
)

// checksOf returns the assertions that directly follow an action, as the steps that they will be.
func (a *activeAttempt) checksOf(following []specs.Step) []*step {
	var checks []*step
	ahead := map[string]int{}
	for i := 0; i < len(following) && strings.HasPrefix(following[i].Verb, "expect"); i++ {
		if following[i].PageRequest != nil {
			continue // what an earlier attempt left makes no request
		}
		title := following[i].Title()
		ahead[title]++
		checks = append(checks, &step{Step: &following[i], key: stepKey(title, a.seen[title]+ahead[title])})
	}
	return checks
}

// settleIfSuspect gives the page the time to show what an earlier attempt may have left, before the action is taken.
// It waits out no debounce: an app that loses what was just typed would then pass every retry.
func (a *activeAttempt) settleIfSuspect(ctx context.Context, s *step) {
	if slices.ContainsFunc(s.checks, func(check *step) bool { return a.Recorder.Suspects(check.key) }) {
		a.settleAfter(ctx, s, 0)
	}
}

// lookBeforeAction notes which of an action's assertions hold already: see attempt.Leftover.
func (a *activeAttempt) lookBeforeAction(ctx context.Context, s *step) {
	once, cancel := context.WithTimeout(context.WithoutCancel(ctx), 0) // a wait always has one whole look
	defer cancel()
	for _, check := range s.checks {
		if holds, _, err := a.assertion(check); err == nil && ctx.Err() == nil {
			a.Recorder.BeforeAction(check.key, holds(once) == nil)
		}
	}
}
