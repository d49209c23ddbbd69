// Package diagnose finds out why a test is flaky. It contrasts an attempt that failed with attempts that passed, forces
// each difference in an experiment, and proves the one that makes the test fail against a control that does not.
//
// The search is logic over attempts. Only lab.go runs anything.
package diagnose

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// subject is a test, and what its run recorded.
type subject struct {
	name     specs.TestName
	attempts []*attempt
	needs    []specs.TestName // the tests without which it does not run: those before it in a serial group
	before   []specs.TestName // those that had started when it failed, in order
	beside   []specs.TestName // those of them that ran while it did
	above    []specs.TestName // those that come before it in its file
}

// search is the diagnosis of one test, under way.
type search struct {
	subject
	lab      func(specs.Experiment) (*attempt, error)
	budget   int
	progress func(Progress)
	seeds    *rand.Rand

	base     specs.Experiment // the test with no condition
	runs     int
	stopped  error      // why no further run is made
	failures []*attempt // unforced, and all of one kind; the first is the one to explain
	passes   []*attempt
	strays   []*attempt // the search's own runs that failed in another way, or could not be judged
	spare    map[string]trialRun
	ruledOut []string
	lead     *hypothesis // the best that fell short
	answer   *hypothesis
}

// trialRun is an attempt that the search made, with its number among those.
type trialRun struct {
	*attempt
	number int
}

var (
	errBudget         = errors.New("the budget is used up")
	errFailsOtherwise = errors.New("here the test keeps failing in another way")
)

// How many plain runs are made before a test is called steady or not flaky.
const (
	steadyAfter   = 10
	notFlakyAfter = 20
)

// diagnose runs the search to its end.
func (s *search) diagnose() evidence.Diagnosis {
	s.base, s.spare = specs.Experiment{Test: s.name, After: s.needs}, map[string]trialRun{}
	for _, a := range s.attempts {
		switch {
		case a.passed():
			s.passes = append(s.passes, a)
		case a.Status == classify.StatusFailed && (len(s.failures) == 0 || a.Signature == s.failures[0].Signature):
			s.failures = append(s.failures, a)
		}
	}
	for _, a := range s.passes {
		s.align(a)
	}
	s.repeatWhile("until it fails", func() bool { return len(s.failures) == 0 && s.runs < notFlakyAfter })
	s.repeatWhile("until it passes", func() bool {
		return len(s.failures) > 0 && len(s.passes) == 0 && len(s.failures)+len(s.strays) < steadyAfter
	})
	switch {
	case len(s.failures) == 0:
		return s.notFlaky()
	case len(s.passes) == 0 && !s.needsEarlierTest():
		return s.steady()
	case s.answer == nil:
		s.explain()
	}
	return s.conclusion()
}

// repeatWhile runs the test as it is, for as long as something is lacking and runs can be made.
func (s *search) repeatWhile(purpose string, lacking func() bool) {
	for lacking() {
		if !s.repeat(purpose) {
			return
		}
	}
}

// explain tries causes before their symptoms: a reply that differs may have been changed by timing or by another test,
// and replaying it would "prove" it all the same.
func (s *search) explain() {
	first := s.failures[0]
	if s.lateEvents(first, specs.RequestEvent) || s.earlierTests() || s.parallelTests(first) || s.serverErrors(first) ||
		s.outrunEvents(first, specs.RequestEvent) || s.otherReplies(false) || first.trace == nil && s.clock(first) {
		return
	}
	// Timers, randomness and script time are recorded only in the search's own runs, so the failure has to come again.
	const shortTry, reserve, maxFailures = 8, 2*proofRounds + 6, 3
	studied := 0
	studyAgain := func(runs int) bool {
		until := s.runs + runs
		s.repeatWhile("until it fails again", func() bool { return len(s.tracedFailures()) == studied && s.runs < until })
		if len(s.tracedFailures()) == studied {
			return false
		}
		studied++
		return s.otherReplies(false) || s.explainTraced(s.tracedFailures()[studied-1]) || s.otherReplies(false)
	}
	if studyAgain(shortTry) || s.otherReplies(false) {
		return
	}
	for range maxFailures - 1 {
		if studyAgain(s.budget - s.runs - reserve) {
			return
		}
	}
	if !s.longShots(s.failures[len(s.failures)-1]) && !s.otherReplies(true) && studied == 0 {
		s.guess(first)
	}
}

func (s *search) explainTraced(f *attempt) bool {
	until := s.runs + steadyAfter
	s.repeatWhile("until it passes", func() bool { return len(s.tracedPasses()) == 0 && s.runs < until })
	f.addMissingMessages(s.tracedPasses())
	return len(s.tracedPasses()) > 0 && (s.slowCPU(f) ||
		f != s.failures[0] && s.lateEvents(f, specs.RequestEvent) ||
		s.lateEvents(f, conditions.InPage()...) || s.outrunEvents(f, conditions.InPage()...) ||
		s.randomness(f) || s.clock(f))
}

func (s *search) tracedFailures() []*attempt {
	return filter(s.failures, func(a *attempt) bool { return a.trace != nil })
}

// tracedPasses are the plain repeats that passed.
func (s *search) tracedPasses() []*attempt {
	return filter(s.passes, func(a *attempt) bool { return a.seed != 0 })
}

// repeat runs the test as it is, with a new seed so that its random numbers can be had again. It reports whether
// there was a run.
func (s *search) repeat(why string) bool {
	e := s.base
	e.MathSeed = 1 + s.seeds.IntN(math.MaxInt32-1)
	e.CryptoSeed = e.MathSeed
	a := s.run(e, "repeating it "+why, false)
	if a == nil {
		return false
	}
	a.seed = e.MathSeed
	if s.outcome(a) >= failedAlike {
		s.failures = append(s.failures, a)
	}
	return true
}

// run makes one run, and learns from it. It returns nil once the search has to stop.
func (s *search) run(e specs.Experiment, trying string, forced bool) *attempt {
	if s.stopped == nil && s.runs >= s.budget {
		s.stopped = errBudget
	}
	if s.stopped != nil {
		return nil
	}
	e.From = s.base.From
	s.progress(Progress{Run: s.runs + 1, Budget: s.budget, Trying: trying})
	a, err := s.lab(e)
	if s.stopped = err; err != nil {
		return nil
	}
	s.runs++
	a.forced = forced
	s.align(a)
	outcome := s.outcome(a)
	s.progress(Progress{Run: s.runs, Budget: s.budget, Trying: trying, Outcome: outcome.String()})
	switch outcome {
	case passed:
		s.passes = append(s.passes, a)
	case failedOtherwise:
		const hopeless = 4
		if s.strays = append(s.strays, a); len(s.strays) == hopeless && s.runs == hopeless && (len(s.passes) > 0 || !isOfTheApp(a)) {
			s.stopped = fmt.Errorf("%w: %s", errFailsOtherwise, a.Failure.Message)
		}
	default:
	}
	return a
}

// align leaves out the steps that an attempt has before the first of the failure's. A login is run by the first test
// that needs it, and so by every run of the search, but not always by the attempt that failed.
func (s *search) align(a *attempt) {
	if len(s.failures) == 0 || len(s.failures[0].steps()) == 0 {
		return
	}
	first := specs.Event{Kind: specs.StepEvent, Text: s.failures[0].steps()[0].text}
	if a.skipTo(first) && a.trace != nil {
		s.base.From = first
	}
}

// outcome is how an attempt ended, compared with the failure that is to be explained.
type outcome int

const (
	unapplied outcome = iota // it passed, but not under its conditions
	passed
	failedOtherwise
	failedAlike // at the same step, with another value
	failedTheSame
)

func (o outcome) String() string {
	return [...]string{"the conditions could not be applied", "passed", "failed in another way", "failed with another value", "failed"}[o]
}

func (s *search) outcome(a *attempt) outcome {
	switch {
	case a.passed():
		return passed
	case a.Failure == nil || a.Failure.Kind == conditions.UnappliedKind:
		return unapplied
	case len(s.failures) == 0 && isOfTheApp(a):
		return failedTheSame
	case len(s.failures) == 0 || a.Signature != s.failures[0].Signature:
		return failedOtherwise
	case slices.ContainsFunc(s.failures, func(f *attempt) bool { return received(f) == received(a) }):
		return failedTheSame
	}
	return failedAlike
}

// isOfTheApp reports whether a failed attempt got as far as judging the app.
func isOfTheApp(a *attempt) bool { return a.Cause == classify.Finding || a.Cause == classify.Timeout }

func received(a *attempt) string {
	if a.Failure == nil {
		return ""
	}
	return withoutGenerated(classify.WithoutIDs(a.Failure.Received))
}

// ruleOut notes what has been tried in vain. Nothing is ruled out by a run that was not made.
func (s *search) ruleOut(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); s.stopped == nil && !slices.Contains(s.ruledOut, text) {
		s.ruledOut = append(s.ruledOut, text)
	}
}

// bisect narrows down the items that make a test fail, which all of them together are known to do.
func bisect[T any](items []T, fails func([]T) bool) []T {
	for len(items) > 1 {
		switch half := len(items) / 2; {
		case fails(items[half:]):
			items = items[half:]
		case fails(items[:half]):
			items = items[:half]
		default:
			return items
		}
	}
	return items
}
