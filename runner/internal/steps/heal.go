package steps

import (
	"context"

	"retrial/runner/internal/page"
)

// actOrHeal carries out an action on the step's target.
func (a *attempt) actOrHeal(ctx context.Context, s *step, action page.Action) (page.Outcome, error) {
	outcome, err := a.tryAction(ctx, s, a.locator(s.Target), action)
	return outcome, actionRefused(err, s)
}
