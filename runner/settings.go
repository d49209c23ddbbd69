package runner

import (
	"time"

	"retrial/classify"
	"retrial/runner/internal/trial"
	"retrial/specs"
)

// Settings are what a run of specs and a run of a Playwright suite have in common.
type Settings = trial.Settings

// Retries is the retry policy.
type Retries = trial.Retries

// RetryPolicy joins the budget and the back-off that apply to retrial.yaml's budgets for single causes.
// A budget of 0 that does not come from the file, as in --retries 0, means no retry for any cause.
func RetryPolicy(budget int, backoff time.Duration, c specs.Config) Retries {
	policy := Retries{Budget: budget, Backoff: backoff, ByCause: map[classify.Cause]int{}}
	if fileSaysZero := c.Retries != nil && *c.Retries == 0; budget > 0 || fileSaysZero {
		for cause, budget := range c.RetriesByCause {
			policy.ByCause[classify.Cause(cause)] = budget
		}
	}
	return policy
}

// Stop is why a run ends early. Give it as the cause when cancelling a run's context, and it becomes the
// report's error and exit code.
type Stop = trial.Stop
