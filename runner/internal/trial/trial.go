package trial

import (
	"maps"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
)

// Case is what is known of a test before it runs. A Trial's copy may be changed until Finish.
type Case struct {
	Test             evidence.Test
	BaseURL          string
	Budget           *int   // its own number of retries, in place of the run's
	Skip             bool   // skipped on purpose
	Marked           bool   // it, or one of its steps, is a known issue
	Note             string // the author's reason for either
	Reproduce        string // the command that runs it alone
	NotStartedReason string // what kept it from starting, where that is known
}

// Trial is one test on its way to a verdict. One goroutine at a time may use it.
type Trial struct {
	Case
	session   *Session
	attempts  []evidence.Attempt
	clues     [][]classify.Clue // of each attempt
	leftovers []attempt.Leftover
	retrying  bool
	silent    string // the service that its last attempt could not reach
	finished  bool
	result    evidence.Result
}

// Begin starts the next attempt.
func (t *Trial) Begin() *attempt.Recorder {
	s := t.session
	s.store.Started(t.Test)
	s.emit(evidence.AttemptStarted{Test: t.Test, Number: len(t.attempts)})
	return attempt.New(attempt.Settings{
		BaseURL: t.BaseURL, Background: s.settings.Background, PassedWith: s.passes.of(t.Test), Retry: len(t.attempts) > 0, KeepAll: s.settings.Evidence.All,
		Leftovers: t.leftovers, Servers: &s.servers, Redactor: &s.redactor, Conditions: s.conditions.Begin(t.Test, time.Now()),
		Log: s.settings.Log.With().Str("test", t.Test.Name).Int("attempt", len(t.attempts)).Logger(),
	})
}

// Number is the number of the attempt that is under way or comes next, from 0.
func (t *Trial) Number() int { return len(t.attempts) }

// policy is the run's, with the test's own budget.
func (t *Trial) policy() Retries {
	policy := t.session.settings.Retries
	if t.Budget != nil {
		policy.Budget = *t.Budget
	}
	return policy
}

// HasRetries reports whether the test has a retry for every cause of failure.
func (t *Trial) HasRetries() bool {
	policy := t.policy()
	return policy.Budget > 0 && !slices.Contains(slices.Collect(maps.Values(policy.ByCause)), 0)
}

// Leftovers returns what the test's attempts so far may have left for a retry to pass on.
func (t *Trial) Leftovers() []attempt.Leftover { return t.leftovers }

// notePass learns from a passing attempt what the test does without, for later runs and in hindsight for this one.
// It returns the requests that earlier attempts put their failures down to, and that this one failed, left open or never made.
func (t *Trial) notePass(o attempt.Outcome) (unneeded []string) {
	t.session.passes.remember(t.Test, o.Tolerance)
	for i, earlier := range t.attempts {
		for _, key := range earlier.Awaited {
			mark := key
			if earlier.Cause.IsOutage() {
				mark = classify.FailingMark(key)
			}
			if slices.Contains(o.Tolerance, mark) || !slices.Contains(o.Answered, key) {
				unneeded = append(unneeded, key)
			}
		}
		if earlier.Failure == nil || len(earlier.Failure.JustBefore) != len(t.clues[i]) {
			continue
		}
		failure := *earlier.Failure
		failure.JustBefore = nil
		for n, clue := range t.clues[i] {
			if !slices.Contains(o.Tolerance, clue.Mark) {
				failure.JustBefore = append(failure.JustBefore, earlier.Failure.JustBefore[n])
			}
		}
		t.attempts[i].Failure = &failure
	}
	return slices.Compact(slices.Sorted(slices.Values(unneeded)))
}

// End writes the attempt's evidence, and says whether to try again.
func (t *Trial) End(recorder *attempt.Recorder, o attempt.Outcome) Next {
	s := t.session
	o = s.underExperiment(recorder, o)
	a := evidence.Attempt{
		Number: len(t.attempts), StartedAt: recorder.Start(), DurationMS: recorder.Now().Milliseconds(), BrowserVersion: o.BrowserVersion,
		Failure: withLocatorDigest(s.settings.Run.Root, o.Failure), Heals: withDigests(s.settings.Run.Root, recorder.Heals()), Warnings: recorder.Warnings(), Missing: o.Missing,
	}
	a.PlaywrightTrace = o.PlaywrightTrace
	a.Attempt = classify.Attempt{
		Status: o.Status, Judgement: o.Judgement, Signature: o.Signature, UnderKnownIssue: o.UnderKnownIssue, PageErrors: o.AppErrors,
		Healed: len(a.Heals) > 0, Renamed: slices.ContainsFunc(a.Heals, func(h evidence.Heal) bool { return h.Renamed }),
	}
	if o.Status == classify.StatusPassed {
		a.LeftPending = t.notePass(o)
	}
	if o.Leftover != nil {
		t.leftovers = append(t.leftovers, *o.Leftover)
	}
	if t.silent = o.Judgement.Service; o.Judgement.Cause == classify.Block {
		t.silent = "" // a rate limit or a challenge may let the next test through
	}
	answered := recorder.Facts("").ServicesThatAnswered()
	s.mu.Lock()
	s.outage.noteAnswers(answered)
	s.mu.Unlock()

	capture := recorder.Capture()
	capture.Raw.Attempt, capture.Screenshot = a.Number, o.Screenshot
	if o.Status == classify.StatusFailed {
		a.FailedRequests = evidence.FailedRequests(capture.Raw.Requests)
	}
	s.store.SetRunContext(t.Test, t.runContext(s.settings.Quarantine))
	s.store.SaveAttempt(t.Test, &a, capture)
	t.attempts, t.clues = append(t.attempts, a), append(t.clues, o.Clues)

	var next Next
	if !o.Permanent {
		next = t.policy().next(t.summaries(), o.Judgement.RetryAfter)
	}
	t.retrying = next.Retry
	next.Retry = next.Retry && s.ctx.Err() == nil
	recorder.Log().Debug().Str("status", string(a.Status)).Str("cause", string(a.Cause)).
		Bool("retry", next.Retry).Dur("after", next.After).Int64("ms", a.DurationMS).Msg("attempt ended")
	s.emit(evidence.AttemptEnded{Test: t.Test, Attempt: a, WillRetry: next.Retry})
	return next
}

func (t *Trial) summaries() []classify.Attempt {
	summaries := make([]classify.Attempt, len(t.attempts))
	for i, a := range t.attempts {
		summaries[i] = a.Attempt
	}
	return summaries
}

// owed reports whether the test was still due an attempt.
func (t *Trial) owed() bool {
	last := len(t.attempts) - 1
	return t.retrying || last < 0 && !t.Skip || last >= 0 && t.attempts[last].Status == classify.StatusInterrupted
}

// Finish gives the test its verdict from the attempts so far; the evidence is completed in the background.
// Later calls do nothing.
func (t *Trial) Finish() {
	if t.finished {
		return
	}
	t.finished = true
	t.finishInExperiment()
	s := t.session
	run := s.settings.Run
	d := classify.Decide(classify.Test{
		Attempts: t.summaries(), Marked: t.Marked, Skipped: t.Skip, Stopped: t.retrying && s.ctx.Err() != nil,
	}, run.Rule)
	if t.NotStartedReason != "" {
		d.Reason += ": " + t.NotStartedReason
	}
	t.result = evidence.NewResult(t.Test, t.attempts, d, run.FailOn)
	t.result.Apply(t.runContext(s.settings.Quarantine), time.Now())
	s.count(t.result, t.silent)
	s.saving.Go(func() {
		s.store.SaveResult(&t.result)
		s.emit(evidence.TestEnded{Result: t.result})
	})
}
