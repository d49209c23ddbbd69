package runner

import "retrial/runner/internal/trial"

// Settings are what a run of specs and a run of a Playwright suite have in common.
type Settings = trial.Settings

// Retries is the retry policy.
type Retries = trial.Retries

// Stop is why a run ends early. Give it as the cause when cancelling a run's context, and it becomes the
// report's error and exit code.
type Stop = trial.Stop
