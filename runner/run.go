package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/browsers"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/pause"
	"retrial/runner/internal/steps"
	"retrial/runner/internal/tempdir"
	"retrial/runner/internal/trial"
	"retrial/runner/internal/visual"
	"retrial/runner/internal/webserver"
	"retrial/specs"
)

// workersPerBrowser keeps a browser's main thread from being the bottleneck, and bounds how many tests one
// crash can take with it.
const workersPerBrowser = 4

// run is one run of specs under way.
type run struct {
	Options
	session   *trial.Session
	steps     steps.Settings
	logins    logins
	queue     queue
	pools     map[string]*browsers.Pool // by browser
	downloads string                    // the folder that holds each stage's own
	stageWork sync.WaitGroup            // stages that are being made ahead, or closed
}

// Run runs a suite and returns its report, also when ctx ends early. An error means that the options or the
// specs were refused, and that nothing was started.
func Run(ctx context.Context, suite specs.Suite, options Options) (evidence.Report, error) {
	jobs, err := planRun(suite, &options)
	if err == nil {
		err = checkAddresses(suite, options.BaseURL)
	}
	if err != nil {
		return evidence.Report{}, err
	}
	r := &run{Options: options}
	r.session, ctx = trial.Open(ctx, r.Settings)
	learnSecrets(r.session.Redactor(), suite, options)
	r.steps = steps.Settings{
		Root: r.Config.Root, BaseURL: r.BaseURL, Timeout: cmp.Or(r.Timeout, DefaultTimeout),
		StepTimeout:       cmp.Or(r.StepTimeout, DefaultStepTimeout),
		NavigationTimeout: cmp.Or(r.NavigationTimeout, DefaultNavigationTimeout),
		SlowMo:            r.SlowMo, TestIDAttribute: r.Config.TestIDAttribute,
		Dismiss: r.Config.Dismiss, Variables: suite.Variables, Redactor: r.session.Redactor(), Notice: r.session.Notice,
		Video: r.Evidence.Video != "off", Baselines: &visual.Baselines{Update: r.UpdateSnapshots, Notice: r.session.Notice},
	}
	if r.Fingerprints != "" {
		r.steps.Fingerprints = heal.Open(r.Fingerprints, r.StateDir)
	}
	defer r.attend()()
	r.enqueue(jobs)
	if len(r.queue.jobs) > 0 {
		r.serveAndWork(ctx)
	}
	return r.session.Finish(), nil
}

func (r *run) enqueue(jobs []*job) {
	cases := make([]trial.Case, len(jobs))
	for i, j := range jobs {
		cases[i] = j.asCase(r.Options)
	}
	for i, t := range r.session.Plan(cases) {
		j := jobs[i]
		if j.trial = t; t.Skip {
			t.Finish()
			continue
		}
		r.queue.jobs = append(r.queue.jobs, j)
	}
	r.queue.jobs = inStartOrder(r.queue.jobs, r.priority)
	if r.Order == OrderRandom {
		r.session.Notice(fmt.Sprintf("the tests start in random order; to repeat it: --seed %d --workers %d", r.Seed, r.workers()))
	}
}

func (r *run) serveAndWork(ctx context.Context) {
	for _, config := range r.Config.WebServers {
		server, err := webserver.Start(ctx, config, r.session.Servers().Output.Writer(config.Command), r.serverDied)
		var failure *webserver.Failure
		if errors.As(err, &failure) {
			r.session.Error(evidence.RunError{
				Place:   evidence.Place{File: steps.Relative(r.Config.Root, config.File), Line: config.Line},
				Message: failure.Message, Detail: failure.Output, ExitCode: classify.ExitEnvironment,
			})
		}
		if err != nil {
			return
		}
		defer server.Stop()
		if server.IsOurs() {
			r.session.Servers().Started()
		}
	}
	r.work(ctx)
}

func (r *run) serverDied(how error, output func() string) {
	r.session.Servers().Died(how.Error())
	r.session.Notice(fmt.Sprintf("the web server ended during the run (%v). Its last output:\n%s", how, output()))
}

// work runs the queue's jobs. The workers of one lane share a process of each browser.
func (r *run) work(ctx context.Context) {
	var err error
	if r.downloads, err = tempdir.Make("", "downloads"); err == nil {
		defer tempdir.Remove(r.downloads)
	} else {
		r.session.Notice("downloads are refused, since there is no temporary folder for them (see TMPDIR): " + err.Error())
	}
	workers := min(r.workers(), len(r.queue.jobs))
	lanes := (workers + workersPerBrowser - 1) / workersPerBrowser
	r.pools = map[string]*browsers.Pool{}
	for _, name := range r.Browsers {
		r.pools[name] = browsers.NewPool(r.launch(name, r.session.Notice), lanes)
	}
	sparesWanted, cancelSpares := context.WithCancel(ctx)
	var working sync.WaitGroup
	for lane := range lanes {
		count := min(workers-lane*workersPerBrowser, workersPerBrowser)
		stages := newStages(sparesWanted, r, lane, count)
		for range count {
			working.Go(func() {
				for j := r.queue.take(); j != nil && ctx.Err() == nil; j = r.queue.take() {
					r.try(ctx, stages, j)
				}
			})
		}
	}
	working.Wait()
	cancelSpares()
	for _, pool := range r.pools {
		r.stageWork.Go(pool.Close)
	}
	r.stageWork.Wait()
}

func (o *Options) launch(browser string, notice func(string)) driver.Launch {
	return driver.Launch{
		Name: browser, Path: o.BrowserPath, Headed: o.Headed, Connect: o.Connect, Engine: o.engine(),
		ColorScheme: o.ColorScheme, Notice: notice, Log: o.Log,
	}
}

// try runs a test until it has a verdict.
func (r *run) try(ctx context.Context, stages *stages, j *job) {
	defer j.trial.Finish()
	r.session.AwaitTurn(ctx, j.test)
	for ctx.Err() == nil {
		next := r.attempt(ctx, stages, j)
		if !next.Retry {
			return
		}
		pause.For(ctx, next.After)
	}
}

func (r *run) attempt(ctx context.Context, stages *stages, j *job) trial.Next {
	work := steps.Job{
		Test: j.test, Spec: j.spec, PassIsKept: j.trial.Number() > 0 || !r.Evidence.FilmsOnlyFailures(), HasRetries: j.trial.HasRetries(),
	}
	login, release := r.logins.claim(ctx, j)
	defer release(nil)
	if login != nil {
		work.Saved = login.saved
	} else if j.spec.Login != nil {
		work.LoggedIn = func(state driver.State, saved map[string]string) { release(&loggedIn{state, saved}) }
	}
	stage, err := stages.take(ctx, stageKey{j.cell, login})
	if ctx.Err() != nil {
		return trial.Next{} // the browser is about to close, and the stage with it
	}
	work.Stage, work.Recorder = stage, j.trial.Begin()
	if err != nil {
		outcome := attempt.NotStarted(classify.Facts{Harness: err.Error()})
		outcome.Permanent = errors.As(err, new(*browsers.NeverStarted))
		return j.trial.End(work.Recorder, outcome)
	}
	defer stages.discard(stage)
	return j.trial.End(work.Recorder, r.interpret(ctx, work))
}

// interpret keeps a bug of retrial's own from costing the other tests their results.
func (r *run) interpret(ctx context.Context, work steps.Job) (outcome attempt.Outcome) {
	defer func() {
		if bug := recover(); bug != nil {
			outcome = attempt.NotStarted(classify.Facts{Harness: attempt.Shorten(fmt.Sprintf("a bug in retrial: %v", bug), 500)})
		}
	}()
	return steps.Run(ctx, r.steps, work)
}

// queue holds the jobs that no worker has taken.
type queue struct {
	mu   sync.Mutex
	jobs []*job
}

func (q *queue) take() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) == 0 {
		return nil
	}
	j := q.jobs[0]
	q.jobs = q.jobs[1:]
	return j
}

func (q *queue) peek(n int) []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.jobs[:min(n, len(q.jobs))]
}
