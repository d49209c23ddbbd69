package steps

import (
	"cmp"
	"context"
	"errors"
	"time"

	"retrial/classify"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
)

// within runs something that may wait: for the step's own timeout or else limit, and no longer than the test
// has left. If time runs out, the error that it returns knows how long the wait was, and whose limit ended it.
func (a *activeAttempt) within(ctx context.Context, s *step, limit time.Duration, do func(context.Context) error) error {
	began := time.Now().Add(-s.waited)
	wait := classify.Wait{StepBudget: cmp.Or(s.Timeout, limit)}
	deadline := began.Add(wait.StepBudget)
	if a.deadline.Before(deadline) {
		deadline, wait.TestBudget = a.deadline, a.budget
	}
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := do(limited)
	wait.Waited = time.Since(began)
	var refused *page.Failure
	if errors.Is(err, context.DeadlineExceeded) || errors.As(err, &refused) && refused.Waited {
		a.Recorder.Log().Debug().Dur("waited", wait.Waited).Str("step", s.key).Msg("a wait ran out")
		return &expired{error: err, wait: wait}
	}
	return err
}

// await is within for a wait that changes nothing, and can therefore be asked again in a second look.
func (a *activeAttempt) await(ctx context.Context, s *step, limit time.Duration, holds func(context.Context) error) error {
	return withSecondLook(a.within(ctx, s, limit, holds), holds)
}

// withSecondLook tells a wait that has run out how to ask for its condition again. Any other error stays as it is.
func withSecondLook(err error, holds func(context.Context) error) error {
	if e, ok := errors.AsType[*expired](err); ok {
		e.holds = holds
	}
	return err
}

// expired is the error of a wait that ran out.
type expired struct {
	error
	wait  classify.Wait
	holds func(context.Context) error // asks for the wait's condition again; nil if that is not possible
}

func (e *expired) condition() attempt.Condition {
	if e == nil || e.holds == nil {
		return nil
	}
	return func(ctx context.Context) classify.Look {
		briefly, cancel := context.WithTimeout(ctx, attempt.RenderTime)
		defer cancel()
		if e.holds(briefly) != nil {
			return classify.DoesNotHold
		}
		return classify.Holds
	}
}

func (e *expired) Unwrap() error { return e.error }

// limit is the time that ran out, for a message.
func (e *expired) limit() string {
	if e.wait.TestBudget > 0 {
		return "the test's " + e.wait.TestBudget.String()
	}
	return e.wait.StepBudget.String()
}

// orTimeout gives a wait that ran out its kind and its words; any other error stays as it is.
func orTimeout(err error, kind, what string) error {
	var e *expired
	if errors.As(err, &e) {
		return &failure{kind: kind, message: what + " within " + e.limit(), expired: e}
	}
	return err
}
