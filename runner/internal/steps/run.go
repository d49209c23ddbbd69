// Package steps runs one attempt of a spec's test: each verb is one entry of a table and one function.
package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/runner/internal/pause"
	"retrial/runner/internal/visual"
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
	Dismiss           []*specs.Target // the buttons of banners
	Variables         map[string]string
	Redactor          *mask.Redactor
	Notice            func(string)
	Video             bool
	Fingerprints      *heal.Project // nil turns healing off
	Baselines         *visual.Baselines
	// OnPause, if set, is called wherever the attempt can stand still, while its page is open.
	OnPause func(context.Context, Pause)
}

// Job is one attempt.
type Job struct {
	Test     evidence.Test
	Spec     *specs.Test
	Stage    *Stage
	Recorder *attempt.Recorder
	// PassIsKept asks for video from the first page on, and for a screenshot even of a pass: the last frame could show
	// an earlier moment.
	PassIsKept bool
	HasRetries bool // whatever the cause of a failure
	// Saved holds the variables of a login that is already in the stage's storage state.
	Saved map[string]string
	// LoggedIn, if set, has the test's login steps run first, and gets what they leave behind.
	LoggedIn func(state driver.State, saved map[string]string)
}

// videoDelay is how long after its first page an attempt is filmed.
//
// A picture costs a fifteenth of a quick test, whose video is thrown away. So a first attempt is filmed late, and later
// still if a failure would be tried again: the video that people are shown is then the retry's, which has no delay.
func (j Job) videoDelay() time.Duration {
	switch {
	case j.PassIsKept:
		return 0
	case j.HasRetries:
		return 400 * time.Millisecond
	}
	return 200 * time.Millisecond
}

// activeAttempt is the interpreter's state.
type activeAttempt struct {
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
	debounced time.Duration  // when the page will have reacted to the latest typing
	outcome   attempt.Outcome
}

// step is a spec's step as it runs.
type step struct {
	*specs.Step
	used   *page.Locator // the locator that its action went by, which a heal may have replaced
	key    string        // tells it from the test's other steps, and stays the same when lines move
	mark   attempt.Mark
	record *attempt.Step
	checks []*step // the assertions that directly follow it

	waited       time.Duration         // how much of its wait has gone into healing
	sawTarget    bool                  // its locator matched something during that
	healDecision *attempt.HealDecision // why its locator was not healed, if that was asked
	healNote     string                // says that its failure is about an element which a heal chose
}

var verbs = map[string]func(*activeAttempt, context.Context, *step) error{
	"goto": (*activeAttempt).navigate, "reload": (*activeAttempt).navigate, "back": (*activeAttempt).navigate,
	"click": (*activeAttempt).act, "dblclick": (*activeAttempt).act, "hover": (*activeAttempt).act, "tap": (*activeAttempt).act,
	"fill": (*activeAttempt).act, "type": (*activeAttempt).act, "press": (*activeAttempt).act, "check": (*activeAttempt).act,
	"uncheck": (*activeAttempt).act, "select": (*activeAttempt).act, "upload": (*activeAttempt).act, "drag": (*activeAttempt).act,
	"expect":        (*activeAttempt).expect,
	"expectRequest": (*activeAttempt).expectRequest,
	"scroll":        (*activeAttempt).scroll,
	"clock":         (*activeAttempt).setClock,
	"download":      (*activeAttempt).download,
	"dialog":        (*activeAttempt).armDialog,
	"tab":           (*activeAttempt).tab,
	"request":       (*activeAttempt).request,
	"mock":          (*activeAttempt).mock,
	"save":          (*activeAttempt).save,
	"screenshot":    (*activeAttempt).screenshot,
	"evaluate":      (*activeAttempt).evaluate,
}

// Run runs an attempt to its end. The stage stays open, for the caller to close.
func Run(ctx context.Context, settings Settings, job Job) attempt.Outcome {
	a := &activeAttempt{
		Settings: settings, Job: job, budget: cmp.Or(job.Spec.Timeout, settings.Timeout),
		visited: map[string]bool{}, variables: map[string]string{}, seen: map[string]int{},
		outcome: attempt.Outcome{Status: classify.StatusPassed},
	}
	maps.Copy(a.variables, settings.Variables)
	maps.Copy(a.variables, job.Saved)
	if state := job.Stage.options.State; state != nil {
		stored, _ := json.Marshal(state) // it holds only strings and numbers
		a.Redactor.Learn(string(stored))
	}
	a.renewUnique()
	ctx = a.withBanners(ctx)
	job.Stage.record(job.Recorder)
	job.Stage.keepTraffic(job.Spec)
	pages := job.Stage.session.Pages()
	if !job.Stage.Fresh() || len(pages) == 0 {
		return attempt.NotStarted(classify.Facts{Crash: "the browser died as the attempt began"})
	}
	a.page, a.visited[pages[0].ID()] = pages[0], true
	if settings.Video {
		job.Stage.session.Film(job.videoDelay())
	}

	if job.LoggedIn == nil || a.logIn(ctx) {
		a.beginHealing(job.Test)
		a.runAll(ctx, slices.Concat(job.Spec.Before, job.Spec.Steps), job.Spec.KnownIssue != "")
		a.pauseAtEnd(ctx)
		a.runAfter(ctx)
	}
	if a.passing() {
		state := a.Recorder.FinalState(ctx, a.page.ID())
		a.noteCutSockets(ctx, state)
		if job.PassIsKept || len(a.Recorder.Heals()) > 0 || Marked(job.Spec) {
			state.Screenshot = a.lastScreenshot(ctx)
		}
		a.outcome = a.Recorder.Passed(state)
		a.keepFingerprints()
	}
	if !a.passing() || job.PassIsKept {
		a.Recorder.AwaitBodies(ctx)
	}
	a.outcome.BrowserVersion = job.Stage.browser.Version()
	return a.outcome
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

func (a *activeAttempt) passing() bool { return a.outcome.Status == classify.StatusPassed }

// runAll runs steps within one test timeout, until one fails.
func (a *activeAttempt) runAll(ctx context.Context, steps []specs.Step, testMarked bool) {
	a.deadline = time.Now().Add(a.budget)
	for i := range steps {
		a.pauseBefore(ctx, &steps[i])
		s, navigations := a.begin(&steps[i], testMarked), a.Recorder.Navigation(a.page.ID()).Started
		a.awaitConditions(ctx, s)
		if s.Verb != "expect" {
			s.checks = a.checksOf(steps[i+1:])
		}
		err := a.perform(ctx, s)
		if err == nil {
			s, err = a.checkDialogs(ctx, s, i == len(steps)-1)
		}
		if err != nil {
			a.fail(ctx, s, err)
			return
		}
		if i == len(steps)-1 && s.Verb != "expect" && a.Recorder.Navigation(a.page.ID()).Started > navigations {
			a.Recorder.WarnUnlessApp(fmt.Sprintf("the last step, at %s, ended", s.record.Place), a.Recorder.Navigation(a.page.ID()).Document)
		}
		a.afterStep(ctx, s)
	}
}

// runAfter runs the clean-up steps, which have a test timeout of their own. They follow a failure too, as long
// as there is a page to run them on.
func (a *activeAttempt) runAfter(ctx context.Context) {
	if ctx.Err() == nil && a.Stage.Fresh() && !a.outcome.Judgement.Frozen {
		a.Stage.forgetDialogs()
		a.runAll(ctx, a.Spec.After, a.Spec.KnownIssue != "")
	} else if a.passing() && len(a.Spec.After) > 0 {
		a.fail(ctx, a.begin(&a.Spec.After[0], false), driver.ErrGone)
	}
}

func (a *activeAttempt) begin(spec *specs.Step, testMarked bool) *step {
	title := spec.Title()
	a.seen[title]++
	s := &step{Step: spec, key: stepKey(title, a.seen[title]), record: a.Recorder.BeginStep(a.place(spec.Position), title)}
	if spec.KnownIssue != "" {
		s.mark = attempt.StepMarked
	} else if testMarked {
		s.mark = attempt.TestMarked
	}
	return s
}

// stepKey names the nth step that has a title, counting from 1.
func stepKey(title string, n int) string {
	if n > 1 {
		return fmt.Sprintf("%s #%d", title, n)
	}
	return title
}

func (a *activeAttempt) perform(ctx context.Context, s *step) error {
	if time.Now().After(a.deadline) {
		return &failure{kind: "timeout", expired: &expired{wait: classify.Wait{TestBudget: a.budget}},
			message: fmt.Sprintf("the test's %s ran out before this step", a.budget)}
	}
	err := verbs[s.Verb](a, ctx, s)
	if mayBeRepeated(s, err) && a.outlastChallenge(ctx, a.Recorder.Navigation(a.page.ID())) {
		err = verbs[s.Verb](a, ctx, s)
	}
	if err == nil && a.Stage.isSpoilt() {
		err = driver.ErrGone
	}
	s.record.End(err == nil)
	return err
}

func (a *activeAttempt) afterStep(ctx context.Context, s *step) {
	a.excludeFromTestTimeout(func() {
		a.snapshotStep(ctx, s)
		if a.SlowMo > 0 {
			pause.For(ctx, a.SlowMo)
		}
	})
}

// excludeFromTestTimeout does work that is not the test's own, and moves the test's deadline by the time it takes.
func (a *activeAttempt) excludeFromTestTimeout(work func()) {
	began := time.Now()
	work()
	a.deadline = a.deadline.Add(time.Since(began))
}

func (a *activeAttempt) place(p specs.Position) evidence.Place {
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

func (a *activeAttempt) expand(text specs.Text) string { return text.Expand(a.variables) }
