package steps

import (
	"cmp"
	"context"

	"retrial/runner/internal/conditions"
	"retrial/runner/internal/driver"
)

// awaitConditions returns when the run's experiment, if it has one, lets a step begin.
func (a *activeAttempt) awaitConditions(ctx context.Context, s *step) {
	if under := a.Recorder.Conditions(); under.Studied() {
		a.excludeFromTestTimeout(func() {
			under.Inspect(ctx, a.page)
			s.record.Conditions.Wait(ctx, cmp.Or(s.Timeout, a.StepTimeout))
		})
		s.record.BeginAgain()
	}
}

// inspectPages puts a popup under the conditions as soon as it opens, and not only when a step turns to it.
func inspectPages(session driver.Session, under *conditions.Attempt) {
	for _, page := range session.Pages() {
		under.Inspect(context.Background(), page)
	}
}
