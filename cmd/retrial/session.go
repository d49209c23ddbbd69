package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/locker"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/specs"
)

// sessionFlags are the flags that `run` and `playwright` share.
type sessionFlags struct {
	outputs
	labels        runLabels
	retries       int
	backoff       time.Duration
	maxFailures   int
	globalTimeout time.Duration
	rule          classify.Rule
	failOn        []string
	heal          bool
	allEvidence   bool
	video         string
	quarantine    string
	experiment    string
}

func defaultSessionFlags() sessionFlags {
	return sessionFlags{
		retries: 2, backoff: 500 * time.Millisecond, rule: classify.BySignature, heal: true, video: "on-failure",
	}
}

// addFlags also has cmd complete them from retrial.yaml before it runs.
func (f *sessionFlags) addFlags(a *app, cmd *cobra.Command) {
	cmd.PreRun = func(*cobra.Command, []string) { f.useConfig(cmd, a.config) }
	*f = defaultSessionFlags()
	f.outputs.addFlags(cmd)
	f.labels.addFlags(cmd)
	countFlag(cmd, &f.retries, 0, "retries", "how often a failed test is tried again")
	durationFlag(cmd, &f.backoff, "backoff", "the pause before retrying a blocked or unreachable test; it doubles each time")
	countFlag(cmd, &f.maxFailures, 0, "max-failures", "stop after this many tests have failed the run")
	durationFlag(cmd, &f.globalTimeout, "global-timeout", "stop the whole run after this long")
	choiceFlag(cmd, &f.rule, "verdict-rule", "how BREACHED is told from BREACHED_FLAKY",
		classify.BySignature, classify.ByAttemptCount)
	choicesFlag(cmd, &f.failOn, "fail-on", "passes that fail the run all the same", classify.FailOnNames()...)
	eitherFlag(cmd, &f.heal, "heal", "heal dead locators", "on", "off")
	eitherFlag(cmd, &f.allEvidence, "evidence", "what to keep; all includes passing tests, with a screenshot of each step", "all", "default")
	choiceFlag(cmd, &f.video, "video", "when to keep video", "on-failure", "always", "off")
	cmd.Flags().StringVar(&f.quarantine, "quarantine", "", "the quarantine list's `file` (default retrial-quarantine.yaml)")
	cmd.Flags().StringVar(&f.experiment, "experiment", "", "run the tests of this experiment `file` under its conditions; see retrial diagnose")
}

func (f *sessionFlags) useConfig(cmd *cobra.Command, c specs.Config) {
	f.outputs.useConfig(cmd, c)
	optionalFromConfig(cmd, "retries", &f.retries, c.Retries)
	optionalFromConfig(cmd, "backoff", &f.backoff, c.Backoff)
	fromConfig(cmd, "max-failures", &f.maxFailures, c.MaxFailures)
	fromConfig(cmd, "global-timeout", &f.globalTimeout, c.GlobalTimeout)
	fromConfig(cmd, "verdict-rule", &f.rule, classify.Rule(c.VerdictRule))
	listFromConfig(cmd, "fail-on", &f.failOn, c.FailOn)
	optionalFromConfig(cmd, "heal", &f.heal, c.Heal)
	fromConfig(cmd, "evidence", &f.allEvidence, c.Evidence.All)
	fromConfig(cmd, "video", &f.video, c.Evidence.Video)
	fromConfig(cmd, "quarantine", &f.quarantine, c.Quarantine)
}

// settings turns the flags and retrial.yaml into the settings of a new run.
func (a *app) settings(f sessionFlags, kind string) (runner.Settings, error) {
	c := a.config
	s := runner.Settings{
		Run: evidence.NewRun(kind, ownVersion(), c.Root), StateDir: a.stateDir, MaxFailures: f.maxFailures, Log: a.log, LogWriter: a.logWriter,
		Retries: runner.RetryPolicy(f.retries, f.backoff, c),
		Evidence: evidence.Settings{
			All: f.allEvidence, Video: f.video, MaxAge: c.Evidence.MaxAge, MaxBytes: c.Evidence.MaxBytes,
			KeepRecovered: c.Evidence.KeepRecovered == nil || *c.Evidence.KeepRecovered,
		},
	}
	f.labels.apply(&s.Run)
	s.Run.Rule = f.rule
	s.Run.FailOn = classify.FailOnNamed(f.failOn)
	if f.heal {
		s.Fingerprints = filepath.Join(c.Root, ".retrial-fingerprints")
	}
	s.DeclaredSecrets = map[string]string{}
	for _, name := range c.Secrets {
		s.DeclaredSecrets[name], _ = c.Variable(name)
	}
	if c.BasicAuth != nil {
		s.Secrets = append(s.Secrets, c.BasicAuth.Password)
	}
	var backgroundErr, quarantineErr error
	// A Playwright suite has base URLs of its own. For specs, the runner compiles these again with theirs.
	s.Background, backgroundErr = runner.Background(c.Background, "")
	s.Quarantine, quarantineErr = specs.LoadQuarantine(f.quarantine)
	return s, errors.Join(useExperiment(&s, f.experiment), backgroundErr, quarantineErr)
}

// A runFunc runs tests. Its error is bad usage or an invalid spec: nothing ran.
type runFunc func(context.Context, runner.Settings, *report.Console) (evidence.Report, error)

// session does all that surrounds a run: the terminal, history, the global timeout and the reports.
// Its error carries the exit code.
func (a *app) session(ctx context.Context, f sessionFlags, kind string, run runFunc) (evidence.Report, error) {
	if f.experiment != "" {
		a = a.forExperiments()
	}
	if err := f.check(); err != nil {
		return a.refuse(f.outputs, evidence.NewRun(kind, ownVersion(), a.config.Root), err)
	}
	f.removeOld()
	keepOutOfGit(a.stateDir)
	if f.globalTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, f.globalTimeout, runner.Stop{
			Message: fmt.Sprintf("the run stopped: --global-timeout is %s", f.globalTimeout), ExitCode: classify.ExitEnvironment,
		})
		defer cancel()
	}
	console := report.NewConsole(f.terminal(a))
	record := &historyWriter{stateDir: a.stateDir, console: console}
	defer record.close()

	settings, err := a.settings(f, kind)
	settings.Observer = func(event evidence.Event) {
		console.Observe(event)
		if f.experiment == "" {
			record.observe(event)
		}
	}
	var r evidence.Report
	if err == nil {
		r, err = run(ctx, settings, console)
	}
	if err != nil {
		return a.refuse(f.outputs, settings.Run, err)
	}
	return r, a.conclude(f.outputs, console, record, r)
}

// conclude puts a finished run in the history, on the terminal and in every report. Its error carries the exit code.
func (a *app) conclude(o outputs, console *report.Console, record *historyWriter, r evidence.Report) error {
	changes := record.finish(r)
	console.Summary(r)
	printChanges(o.terminal(a), changes)
	dir := evidence.RunDir(a.stateDir, r.Run.ID)
	if err := locker.WriteStatic(dir, r); err != nil {
		a.log.Warn().Err(err).Msg("the run's page could not be written")
	} else if !o.failuresAreMeant && slices.ContainsFunc(r.Results, func(result evidence.Result) bool { return result.Evidence != "" }) {
		fmt.Fprintln(o.terminal(a), "report:", report.ShellQuote(filepath.Join(dir, "index.html")))
	}
	return o.write(a, r)
}
