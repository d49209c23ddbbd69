// Package steps runs one attempt of a spec's test: each verb is one entry of a table and one function.
package steps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/record"
	"retrial/runner/internal/trial"
	"retrial/specs"
)

// Settings are the same for every attempt of a run.
type Settings struct {
	Root              string // that places are relative to
	BaseURL           string
	Timeout           time.Duration
	StepTimeout       time.Duration
	NavigationTimeout time.Duration
	SlowMo            time.Duration
	TestIDAttribute   string
	StepScreenshots   bool
	Variables         map[string]string
	Redactor          *evidence.Redactor
	Notice            func(string)
	Fingerprints      *heal.Book // nil turns healing off
	// OnFailure, if set, is called while the page still shows the failure.
	OnFailure func(context.Context, evidence.Test, evidence.Failure)
}

// Job is one attempt.
type Job struct {
	Test     evidence.Test
	Spec     *specs.Test
	Stage    *Stage
	Recorder *record.Recorder
	// PassIsKept asks for a screenshot even of a pass. The last video frame could show an earlier moment.
	PassIsKept bool
	// Saved holds the variables of a login that is already in the stage's storage state.
	Saved map[string]string
	// LoggedIn, if set, has the test's login steps run first, and gets what they leave behind.
	LoggedIn func(state driver.State, saved map[string]string)
}

// attempt is the interpreter's state.
type attempt struct {
	Settings
	Job
	deadline  time.Time // of the test
	budget    time.Duration
	page      driver.Page
	trail     []driver.Page // the tabs that were left, latest last
	visited   map[string]bool
	variables map[string]string
	mocks     mocks
	healer    *heal.Attempt  // nil when healing is off
	seen      map[string]int // how often each step's title has come up
	files     int
	outcome   trial.Outcome
}

// step is a spec's step as it runs.
type step struct {
	*specs.Step
	key     string // tells it from the test's other steps, and stays the same when lines move
	covered bool   // by a known-issue mark
	record  *evidence.Step
}

var verbs = map[string]func(*attempt, context.Context, *step) error{
	"goto": (*attempt).navigate, "reload": (*attempt).navigate, "back": (*attempt).navigate,
	"click": (*attempt).act, "dblclick": (*attempt).act, "hover": (*attempt).act, "tap": (*attempt).act,
	"fill": (*attempt).act, "type": (*attempt).act, "press": (*attempt).act, "check": (*attempt).act,
	"uncheck": (*attempt).act, "select": (*attempt).act, "upload": (*attempt).act, "drag": (*attempt).act,
	"expect":     (*attempt).expect,
	"download":   (*attempt).download,
	"dialog":     (*attempt).armDialog,
	"tab":        (*attempt).tab,
	"request":    (*attempt).request,
	"mock":       (*attempt).mock,
	"save":       (*attempt).save,
	"screenshot": (*attempt).screenshot,
	"evaluate":   (*attempt).evaluate,
}

// Run runs an attempt to its end. The stage stays open, for the caller to close.
func Run(ctx context.Context, settings Settings, job Job) trial.Outcome {
	a := &attempt{
		Settings: settings, Job: job, budget: cmp.Or(job.Spec.Timeout, settings.Timeout),
		visited: map[string]bool{}, variables: map[string]string{}, seen: map[string]int{},
		outcome: trial.Outcome{Status: classify.StatusPassed, BrowserVersion: job.Stage.browser.Version()},
	}
	maps.Copy(a.variables, settings.Variables)
	maps.Copy(a.variables, job.Saved)
	a.learnCredentials(job.Stage.options.Headers)
	job.Stage.record(job.Recorder)
	pages := job.Stage.session.Pages()
	if !job.Stage.Fresh() || len(pages) == 0 {
		return NotStarted(classify.Facts{Crash: "the browser died as the attempt began"})
	}
	a.page, a.visited[pages[0].ID()] = pages[0], true

	if job.LoggedIn == nil || a.logIn(ctx) {
		a.beginHealing(job.Test)
		a.runAll(ctx, slices.Concat(job.Spec.Before, job.Spec.Steps), job.Spec.KnownIssue != "")
		a.runAfter(ctx)
		a.keepFingerprints()
	}
	if a.passing() && (job.PassIsKept || len(a.outcome.Heals) > 0 || Marked(job.Spec)) {
		a.outcome.Screenshot = a.lastScreenshot(ctx)
	}
	return a.outcome
}

// NotStarted is the outcome of an attempt that got no page to run on.
func NotStarted(facts classify.Facts) trial.Outcome {
	return trial.Outcome{Status: classify.StatusFailed, Facts: facts, Failure: &evidence.Failure{
		Step: "start the browser", Kind: "browser", Message: cmp.Or(facts.Harness, facts.Crash),
	}}
}

// Marked reports whether a test, or one of its steps, is a known issue.
func Marked(test *specs.Test) bool { return KnownIssue(test) != "" }

// KnownIssue returns the reason of the test's mark, or else of its first marked step.
func KnownIssue(test *specs.Test) string {
	reason := test.KnownIssue
	for _, s := range slices.Concat(test.Before, test.Steps, test.After) {
		reason = cmp.Or(reason, s.KnownIssue)
	}
	return reason
}

func (a *attempt) passing() bool { return a.outcome.Status == classify.StatusPassed }

// runAll runs steps within one test timeout, until one fails.
func (a *attempt) runAll(ctx context.Context, steps []specs.Step, covered bool) {
	a.deadline = time.Now().Add(a.budget)
	for i := range steps {
		s, navigations := a.begin(&steps[i], covered), a.Recorder.Navigation(a.page.ID()).Started
		err := a.perform(ctx, s)
		if err == nil {
			s, err = a.checkDialogs(ctx, s, i == len(steps)-1)
		}
		if err != nil {
			a.fail(ctx, s, err)
			return
		}
		if i == len(steps)-1 && s.Verb != "expect" && a.Recorder.Navigation(a.page.ID()).Started > navigations {
			a.warnOfErrorPage("the last step, at %s, led to an error page: %s", s)
		}
		a.afterStep(ctx, s)
	}
}

// runAfter runs the clean-up steps, which have a test timeout of their own. They follow a failure too, as long
// as there is a page to run them on.
func (a *attempt) runAfter(ctx context.Context) {
	facts := a.outcome.Facts
	if ctx.Err() == nil && a.Stage.Fresh() && !facts.Frozen {
		a.Stage.forgetDialogs()
		a.runAll(ctx, a.Spec.After, a.Spec.KnownIssue != "")
	} else if a.passing() && len(a.Spec.After) > 0 {
		a.fail(ctx, a.begin(&a.Spec.After[0], false), driver.ErrGone)
	}
}

func (a *attempt) begin(spec *specs.Step, covered bool) *step {
	title := spec.Title()
	a.seen[title]++
	s := &step{Step: spec, key: title, covered: covered || spec.KnownIssue != ""}
	if n := a.seen[title]; n > 1 {
		s.key = fmt.Sprintf("%s #%d", title, n)
	}
	s.record = a.recordStep(spec.Position, title)
	return s
}

func (a *attempt) recordStep(at specs.Position, title string) *evidence.Step {
	record := &evidence.Step{Place: a.place(at), Title: title, Status: "passed", AtMS: a.Recorder.Now().Milliseconds()}
	a.Recorder.Step(record)
	return record
}

func (a *attempt) perform(ctx context.Context, s *step) error {
	var err error
	if time.Now().After(a.deadline) {
		err = &failure{kind: "timeout", wait: &classify.Wait{TestBudget: a.budget},
			message: fmt.Sprintf("the test's %s ran out before this step", a.budget)}
	} else {
		err = verbs[s.Verb](a, ctx, s)
	}
	s.record.DurationMS = a.Recorder.Now().Milliseconds() - s.record.AtMS
	if err == nil && a.Stage.isSpoilt() {
		return driver.ErrGone
	}
	return err
}

// afterStep takes time that is not the test's own, so the deadline moves with it.
func (a *attempt) afterStep(ctx context.Context, s *step) {
	began := time.Now()
	if a.StepScreenshots && s.record.Screenshot == "" {
		if png, err := a.tryScreenshot(ctx); err == nil {
			s.record.Screenshot = a.attach("step.png", evidence.Attachment{Data: png})
		}
	}
	if a.SlowMo > 0 {
		select {
		case <-time.After(a.SlowMo):
		case <-ctx.Done():
		}
	}
	a.deadline = a.deadline.Add(time.Since(began))
}

// attach numbers a file, so that names are unique and sort in the order of the steps, and returns its name.
func (a *attempt) attach(name string, file evidence.Attachment) string {
	a.files++
	file.Name = evidence.SafeName(fmt.Sprintf("%03d-%s", a.files, a.Redactor.Mask(name)), 100)
	a.Recorder.Attach(file)
	return file.Name
}

func (a *attempt) warn(text string) {
	if !slices.Contains(a.outcome.Warnings, text) {
		a.outcome.Warnings = append(a.outcome.Warnings, text)
	}
}

// warnOfErrorPage takes a format for the step's place and the document.
func (a *attempt) warnOfErrorPage(format string, s *step) {
	if d := a.Recorder.Navigation(a.page.ID()).Document; d.Status >= http.StatusBadRequest && !d.Expected {
		a.warn(fmt.Sprintf(format, s.record.Place, d))
	}
}

func (a *attempt) place(p specs.Position) evidence.Place {
	return evidence.Place{File: Relative(a.Root, p.File), Line: p.Line, Column: p.Column}
}

// Relative gives a path from the working directory as a path from root, with forward slashes.
func Relative(root, path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if relative, err := filepath.Rel(root, absolute); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

func (a *attempt) expand(text specs.Text) string { return text.Expand(a.variables) }
