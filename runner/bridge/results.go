package bridge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
	"retrial/runner/internal/trial"
)

const (
	// inspectionLimit bounds the wait for a worker's last look at a page.
	inspectionLimit = attempt.MaxSecondLook + 30*time.Second
	// workerDied is how Playwright's error for that begins.
	workerDied = "worker process exited unexpectedly"
)

// ended takes one of Playwright's results, and reports whether the test is to be tried again.
func (r *run) ended(res result) (retry bool) {
	t := r.tests[res.Test]
	if t == nil || t.finished {
		return false
	}
	a := r.collect(t, res)
	t.mu.Lock()
	mark(&t.trial.Case, res.Expected, res.Annotations)
	t.mu.Unlock()
	t.rounds, t.retrying = res.Retry+1, false
	// Playwright also calls a test skipped when it could not be run. That is no attempt.
	ran := res.Status != skipped || res.Expected == skipped && t.failures > 0
	var next trial.Next
	if ran {
		t.unexpected = res.Status != res.Expected && res.Status != interrupted
		next = r.judge(t, a, res)
		t.retrying = next.Retry
	}
	r.settle(t, res)
	if next.Retry && next.After > 0 {
		// The worker waits, and not Playwright's runner: that would hold up every other worker, and an app that
		// globalSetup serves. The retry of a serial group begins with its first test.
		for _, member := range r.groups[t.Group] {
			r.scripts.pause(member.ID, time.Now().Add(next.After))
		}
	}
	return next.Retry
}

// collect returns the attempt that a result is of, once its worker has said all.
func (r *run) collect(t *test, res result) *activeAttempt {
	key := fmt.Sprintf("%s/%d", res.Test, res.Retry)
	a := r.attemptOf(key, t)
	if r.plan.Attempts && res.InWorker && res.Status != skipped {
		patience := inspectionLimit
		if slices.ContainsFunc(res.Errors, func(e thrown) bool { return strings.Contains(firstLine(e.Message), workerDied) }) {
			patience = drainFor
		}
		a.await(patience, r.stopping)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts[key] = nil // whatever still comes for it is dropped
	return a
}

func (r *run) judge(t *test, a *activeAttempt, res result) trial.Next {
	outcome := a.outcome(res)
	// A serial group's rounds use up the budget of all its tests.
	budget := res.Budget - (res.Retry - t.failures)
	// Playwright never retries a test that failed as test.fail said it would.
	outcome.Permanent = outcome.Permanent || res.Budget == 0 || res.Status == res.Expected || res.Status == interrupted
	if outcome.Status == classify.StatusFailed {
		t.failures++
	}
	if outcome.Status == classify.StatusPassed && res.Expected == passed && a.healer != nil && a.recorder.LeavesFingerprints() {
		if err := a.healer.Commit(); err != nil {
			r.notice(err.Error())
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trial.Budget = &budget
	if f := outcome.Failure; f != nil && f.Locator != "" && f.Kind == page.Missing {
		t.required = append(slices.Clip(t.required), f.Locator)
	}
	t.suspects = a.suspects
	return t.trial.End(a.recorder, outcome)
}

// settle gives their verdicts to the tests of a group that Playwright will not run again.
func (r *run) settle(t *test, res result) {
	group := r.groups[t.Group]
	pending := func(other *test) bool { return other.retrying || other.rounds < t.rounds }
	// A test that was passed over after a failed beforeAll comes again with the test that ran the hook.
	passedOver := len(group) == 1 && res.Status == skipped && res.Expected != skipped
	if !r.plan.DecidesRetries || passedOver || slices.ContainsFunc(group, pending) {
		return
	}
	for _, member := range group {
		r.conclude(member)
	}
}

func (r *run) conclude(t *test) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.finished = true
	if t.trial.Number() == 0 && !t.trial.Skip {
		t.trial.NotStartedReason = r.notStartedReason(t)
	}
	t.trial.Finish()
}

// notStartedReason says what kept a test from running, or "".
func (r *run) notStartedReason(t *test) string {
	if i := slices.IndexFunc(r.groups[t.Group], func(other *test) bool { return other.unexpected }); i >= 0 {
		return fmt.Sprintf("%q failed before it in their serial group", r.groups[t.Group][i].Title)
	}
	// A worker that is told to stop also passes over its tests.
	if t.rounds > 0 && !closed(r.stopping) {
		return "a hook or a worker failed before its turn"
	}
	if project := r.failedDependency(t.Dependencies, map[string]bool{}); project != "" {
		return fmt.Sprintf("it depends on the project %q, which failed", project)
	}
	return ""
}

func (r *run) failedDependency(projects []string, seen map[string]bool) string {
	for _, name := range projects {
		p := r.projects[name]
		if p == nil || seen[name] {
			continue
		}
		if seen[name] = true; slices.ContainsFunc(p, func(t *test) bool { return t.unexpected }) {
			return name
		}
		if deeper := r.failedDependency(p[0].Dependencies, seen); deeper != "" {
			return deeper
		}
	}
	return ""
}
