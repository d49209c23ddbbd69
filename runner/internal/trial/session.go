// Package trial takes tests from their attempts to their verdicts: the retry policy, quarantine, evidence and
// events. Whatever runs the attempts, specs or a Playwright suite, reports to it and does as it says.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/conditions"
	"retrial/runner/internal/proc"
	"retrial/specs"
)

// Settings are what every kind of run has in common.
type Settings struct {
	Run         evidence.Run // with its verdict rule and --fail-on
	StateDir    string
	Evidence    evidence.Settings
	Retries     Retries
	MaxFailures int // 0 is no limit
	Quarantine  []specs.QuarantineEntry
	Secrets     []string              // values to mask
	Background  func(url string) bool // further requests that explain no failure; may be nil
	// DeclaredSecrets holds the variables that `secrets` names, each with its value here, which may be empty.
	DeclaredSecrets map[string]string
	// Fingerprints is the folder of the fingerprints. Empty turns healing off.
	Fingerprints string
	// Experiment, if set, picks the run's tests and their conditions. StateDir should then be apart from other runs'.
	Experiment *specs.Experiment
	Observer   evidence.Observer // may be nil
	Log        zerolog.Logger
	LogWriter  *mask.LogWriter // what Log writes to; may be nil
}

// Stop is why a run ends early. As the cause of the run's context, it becomes the report's error.
type Stop struct {
	Message  string
	ExitCode int
}

func (s Stop) Error() string { return s.Message }

// Session is one run. It is safe for concurrent use.
type Session struct {
	settings   Settings
	ctx        context.Context
	stop       context.CancelCauseFunc
	unhook     func() bool
	store      *evidence.Store
	redactor   mask.Redactor
	passes     *lastPasses
	conditions *conditions.Run
	servers    attempt.Servers
	saving     sync.WaitGroup
	emitting   sync.Mutex

	mu       sync.Mutex
	trials   []*Trial
	errors   []evidence.RunError
	notices  []string
	valued   map[string]bool // the declared secrets that have had a value
	failures int
	outage   outage
}

// Open starts a run. The context that it returns ends when ctx does, or when the run should stop early.
func Open(ctx context.Context, settings Settings) (*Session, context.Context) {
	proc.PreferThroughput()
	s := &Session{settings: settings, conditions: conditions.New(settings.Experiment)}
	if settings.Experiment != nil {
		s.settings.Quarantine = nil // an experiment is meant to fail
	}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	s.learnSecrets()
	settings.LogWriter.Use(&s.redactor)
	s.store = evidence.Open(settings.StateDir, settings.Run, settings.Evidence, &s.redactor, s.Notice)
	s.passes = openPasses(settings.StateDir, s.redactor.Mask)
	s.unhook = context.AfterFunc(ctx, s.store.Hurry)
	return s, s.ctx
}

// Redactor masks the run's secrets, and learns new ones.
func (s *Session) Redactor() *mask.Redactor { return &s.redactor }

// Servers is told of the web servers that the run starts, and of their deaths.
func (s *Session) Servers() *attempt.Servers { return &s.servers }

// Plan announces the tests, once, and returns a trial for each.
func (s *Session) Plan(cases []Case) []*Trial {
	tests := make([]evidence.Test, len(cases))
	trials := make([]*Trial, len(cases))
	for i, c := range cases {
		tests[i], trials[i] = c.Test, &Trial{Case: c, session: s}
	}
	s.mu.Lock()
	s.trials = trials
	s.mu.Unlock()
	s.store.Plan(tests)
	s.emit(evidence.RunStarted{Run: s.settings.Run, Tests: tests})
	s.planExperiment(trials, tests)
	return trials
}

// Notice tells the user something that changes no verdict, once however often it is said.
func (s *Session) Notice(text string) {
	text = s.redactor.Mask(text)
	s.mu.Lock()
	said := slices.Contains(s.notices, text)
	if !said {
		s.notices = append(s.notices, text)
	}
	s.mu.Unlock()
	if !said {
		s.emit(evidence.Notice{Text: text})
	}
}

// Error records trouble outside any test, once however often it is met.
func (s *Session) Error(e evidence.RunError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.errors, e) {
		s.errors = append(s.errors, e)
	}
}

func (s *Session) emit(event evidence.Event) {
	s.emitting.Lock()
	defer s.emitting.Unlock()
	switch e := event.(type) {
	case evidence.AttemptStarted:
		s.settings.LogWriter.AttemptBegan(e.Test.Key())
	case evidence.AttemptEnded:
		s.settings.LogWriter.AttemptEnded(e.Test.Key())
	}
	if s.settings.Observer != nil {
		s.settings.Observer(evidence.MaskEvent(&s.redactor, event))
	}
}

// Finish gives a verdict to every test that has none yet, waits for the evidence, and returns the report.
// No attempt may be under way.
func (s *Session) Finish() evidence.Report {
	cause := context.Cause(s.ctx)
	for _, t := range s.trials {
		t.Finish()
	}
	s.saving.Wait()
	s.settings.LogWriter.Flush()
	s.noticeEmptySecrets()
	if err := s.passes.save(); err != nil {
		s.Notice("what the passing tests did without was not saved: " + err.Error())
	}
	s.unhook()
	s.stop(nil)

	report := evidence.Report{Run: s.settings.Run}
	report.Run.DurationMS = time.Since(report.Run.StartedAt).Milliseconds()
	cutShort := false
	for _, t := range s.trials {
		report.Results = append(report.Results, t.result)
		cutShort = cutShort || t.owed()
	}
	if stop := stopOf(cause); cause != nil && (cutShort || stop.ExitCode == classify.ExitSignal || len(s.trials) == 0) {
		s.Error(evidence.RunError{Message: stop.Message, ExitCode: stop.ExitCode})
	}
	s.mu.Lock()
	report.Errors, report.Notices = slices.Clone(s.errors), slices.Clone(s.notices)
	s.mu.Unlock()
	report.Tally()
	s.store.Close(&report)
	return report
}

func stopOf(cause error) Stop {
	stop := Stop{"the run was cancelled", classify.ExitEnvironment}
	errors.As(cause, &stop)
	return stop
}

// count stops the run when a result is one too many.
func (s *Session) count(result evidence.Result, silent string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if result.Verdict == classify.Interrupted || result.Verdict == classify.Skipped {
		return
	}
	if result.ExitCode != classify.ExitOK {
		s.failures++
	}
	if limit := s.settings.MaxFailures; limit > 0 && s.failures >= limit {
		s.stop(Stop{fmt.Sprintf("the run stopped early: --max-failures is %d", limit), classify.ExitEnvironment})
	}
	if s.outage.confirmedBy(silent) {
		s.stop(Stop{fmt.Sprintf("%s is down: %d tests in a row could not reach it, and it has not answered once, "+
			"so the rest were not run. Start the app, or check the base URL", silent, outageTests), classify.ExitEnvironment})
	}
}
