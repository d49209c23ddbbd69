package trial

import (
	"cmp"
	"context"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/record"
)

// Case is what is known of a test before it runs. A Trial's copy may be changed until Finish.
type Case struct {
	Test             evidence.Test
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
	session  *Session
	attempts []evidence.Attempt
	retrying bool
	silent   string // the origin that its last attempt got no page from
	finished bool
	result   evidence.Result
}

// Outcome is how an attempt ended, as the code that ran it saw it.
type Outcome struct {
	Status  classify.Status
	Failure *evidence.Failure // of a failed attempt; its JustBefore comes from the recorder
	Facts   classify.Facts    // of a failed attempt
	// Signature is from classify.Signature. It defaults to that of Failure's step, kind, locator and expectation.
	Signature       string
	UnderKnownIssue bool // a known-issue mark covers the failing step
	Permanent       bool // a retry could not end otherwise, as with an invalid selector
	Heals           []evidence.Heal
	Warnings        []string
	Screenshot      []byte
	Missing         []evidence.Missing
	BrowserVersion  string
	// LeftPending is what Trial.LeftPending gave, for a passing attempt whose pages have closed since.
	LeftPending []string
}

// Begin starts the next attempt.
func (t *Trial) Begin() *record.Recorder {
	t.session.emit(evidence.AttemptStarted{Test: t.Test, Number: len(t.attempts)})
	return record.New(t.session.settings.Background)
}

// Number is the number of the attempt that is under way or comes next, from 0.
func (t *Trial) Number() int { return len(t.attempts) }

// bodyGrace is how long a passing retry waits for replies whose heads have arrived.
const bodyGrace = 500 * time.Millisecond

// LeftPending returns the requests that a passing attempt did without: those that it leaves open, and those that
// an earlier attempt waited for and this one gave up or never made. Ask before its pages close. It matters
// only after a timeout, and then it briefly waits for the ends of replies, which can be reported late.
func (t *Trial) LeftPending(recorder *record.Recorder) []string {
	var awaited []string
	for _, a := range t.attempts {
		awaited = append(awaited, a.Awaited...)
	}
	if len(awaited) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(t.session.ctx, bodyGrace)
	defer cancel()
	unanswered := recorder.Pending(true)
	_ = recorder.Await(ctx, func() bool { return slices.Equal(recorder.Pending(true), recorder.Pending(false)) })
	left := slices.Concat(unanswered, recorder.Pending(false), slices.DeleteFunc(awaited, recorder.Answered))
	return slices.Compact(slices.Sorted(slices.Values(left)))
}

// End gives the attempt its cause, writes its evidence, and says whether to try again.
func (t *Trial) End(recorder *record.Recorder, o Outcome) Next {
	s := t.session
	a := evidence.Attempt{
		Number: len(t.attempts), StartedAt: recorder.Start(), DurationMS: recorder.Now().Milliseconds(),
		BrowserVersion: o.BrowserVersion, Heals: withDigests(s.settings.Run.Root, o.Heals), Warnings: o.Warnings, Missing: o.Missing,
	}
	a.Status, a.Healed = o.Status, len(o.Heals) > 0
	a.Renamed = slices.ContainsFunc(o.Heals, func(h evidence.Heal) bool { return h.Renamed })
	switch f := o.Failure; o.Status {
	case classify.StatusFailed:
		a.Judgement, a.UnderKnownIssue, a.Failure = classify.FindCause(o.Facts), o.UnderKnownIssue, f
		a.Signature = cmp.Or(o.Signature, classify.Signature(f.Step, f.Kind, f.Locator, f.Expected))
	case classify.StatusPassed:
		if a.LeftPending = o.LeftPending; a.LeftPending == nil {
			a.LeftPending = t.LeftPending(recorder)
		}
	default:
	}
	t.silent = silentOrigin(a.Cause, o.Facts)
	s.mu.Lock()
	s.outage.reach(recorder.Reached())
	s.mu.Unlock()

	capture := recorder.Capture()
	capture.Raw.Attempt, capture.Screenshot = a.Number, o.Screenshot
	s.store.SetRunContext(t.Test, t.runContext(s.settings.Quarantine))
	s.store.SaveAttempt(t.Test, &a, capture)
	t.attempts = append(t.attempts, a)

	policy := s.settings.Retries
	if t.Budget != nil {
		policy.Budget = *t.Budget
	}
	var next Next
	if !o.Permanent {
		next = policy.next(t.summaries(), recorder.RetryAfter())
	}
	t.retrying = next.Retry
	next.Retry = next.Retry && s.ctx.Err() == nil
	s.settings.Log.Debug().Str("test", t.Test.Name).Int("attempt", a.Number).Str("status", string(a.Status)).
		Str("cause", string(a.Cause)).Bool("retry", next.Retry).Int64("ms", a.DurationMS).Msg("attempt ended")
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
