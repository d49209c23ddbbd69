package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	retries       int
	backoff       time.Duration
	maxFailures   int
	globalTimeout time.Duration
	rule          string
	failOn        []string
	heal          string
	evidence      string
	video         string
	quarantine    string
}

func defaultSessionFlags() sessionFlags {
	return sessionFlags{
		retries: 2, backoff: 500 * time.Millisecond, rule: string(classify.BySignature), heal: "on",
		evidence: "default", video: "on-failure",
	}
}

func (f *sessionFlags) addFlags(cmd *cobra.Command) {
	*f = defaultSessionFlags()
	f.outputs.addFlags(cmd)
	countFlag(cmd, &f.retries, 0, "retries", "how often a failed test is tried again")
	durationFlag(cmd, &f.backoff, "backoff", "the pause before retrying a blocked or unreachable test; it doubles each time")
	countFlag(cmd, &f.maxFailures, 0, "max-failures", "stop after this many tests have failed the run")
	durationFlag(cmd, &f.globalTimeout, "global-timeout", "stop the whole run after this long")
	choiceFlag(cmd, &f.rule, "verdict-rule", "how BREACHED is told from BREACHED_FLAKY",
		string(classify.BySignature), string(classify.ByAttemptCount))
	choicesFlag(cmd, &f.failOn, "fail-on", "passes that fail the run all the same", "flaky", "latency", "healed", "renamed")
	choiceFlag(cmd, &f.heal, "heal", "heal dead locators", "on", "off")
	choiceFlag(cmd, &f.evidence, "evidence", "what to keep; all includes passing tests, with a screenshot of each step", "default", "all")
	choiceFlag(cmd, &f.video, "video", "when to keep video", "on-failure", "always", "off")
	cmd.Flags().StringVar(&f.quarantine, "quarantine", "", "the quarantine list's `file` (default retrial-quarantine.yaml)")
}

// settings turns the flags and retrial.yaml into the settings of a new run.
func (a *app) settings(f sessionFlags, kind string) (runner.Settings, error) {
	c := a.config
	s := runner.Settings{
		Run: evidence.NewRun(kind, ownVersion(), c.Root), StateDir: a.stateDir, MaxFailures: f.maxFailures, Log: a.log,
		Retries: runner.Retries{Budget: f.retries, Backoff: f.backoff, ByCause: map[classify.Cause]int{}},
		Evidence: evidence.Settings{
			All: f.evidence == "all", Video: f.video, MaxAge: c.Evidence.MaxAge, MaxBytes: c.Evidence.MaxBytes,
			KeepRecovered: c.Evidence.KeepRecovered == nil || *c.Evidence.KeepRecovered,
		},
	}
	s.Run.Rule = classify.Rule(f.rule)
	s.Run.FailOn = classify.FailOn{
		Flaky: slices.Contains(f.failOn, "flaky"), Latency: slices.Contains(f.failOn, "latency"),
		Healed: slices.Contains(f.failOn, "healed"), Renamed: slices.Contains(f.failOn, "renamed"),
	}
	// --retries 0 means no retry, whatever retrial.yaml allows single causes.
	if f.retries > 0 || c.Retries != nil && *c.Retries == 0 {
		for cause, budget := range c.RetriesByCause {
			s.Retries.ByCause[classify.Cause(cause)] = budget
		}
	}
	if f.heal == "on" {
		s.Fingerprints = filepath.Join(c.Root, ".retrial-fingerprints")
	}
	for _, name := range c.Secrets {
		if value, set := c.Variable(name); set {
			s.Secrets = append(s.Secrets, value)
		}
	}
	if c.BasicAuth != nil {
		s.Secrets = append(s.Secrets, c.BasicAuth.Password)
	}
	var backgroundErr, quarantineErr error
	s.Background, backgroundErr = runner.Background(c.Background, "")
	s.Quarantine, quarantineErr = a.quarantine(f.quarantine)
	return s, errors.Join(backgroundErr, quarantineErr)
}

// quarantine reads the named list, or the default one if it exists.
func (a *app) quarantine(path string) ([]specs.QuarantineEntry, error) {
	if path == "" {
		path = filepath.Join(filepath.Dir(cmp.Or(a.config.Path, ".")), "retrial-quarantine.yaml")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	return specs.LoadQuarantine(path)
}

// A runFunc runs tests. Its error is bad usage or an invalid spec: nothing ran.
type runFunc func(context.Context, runner.Settings, *report.Console) (evidence.Report, error)

// session does all that surrounds a run: the terminal, history, the global timeout and the reports.
// Its error carries the exit code.
func (a *app) session(ctx context.Context, f sessionFlags, kind string, run runFunc) (evidence.Report, error) {
	if err := f.check(); err != nil {
		return evidence.Report{}, err
	}
	if f.globalTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, f.globalTimeout, runner.Stop{
			Message: fmt.Sprintf("the run stopped: --global-timeout is %s", f.globalTimeout), ExitCode: classify.ExitEnvironment,
		})
		defer cancel()
	}
	console := report.NewConsole(f.terminal(a))
	past := &historian{stateDir: a.stateDir, console: console}
	defer past.close()

	settings, err := a.settings(f, kind)
	settings.Observer = func(event evidence.Event) {
		if _, started := event.(evidence.RunStarted); started {
			f.removeOld()
		}
		console.Observe(event)
		past.observe(event)
	}
	var r evidence.Report
	if err == nil {
		r, err = run(ctx, settings, console)
	}
	if err != nil {
		return a.refuse(f.outputs, settings.Run, err)
	}
	return r, a.conclude(f.outputs, console, past, r)
}

// conclude puts a finished run in the history, on the terminal and in every report. Its error carries the exit code.
func (a *app) conclude(o outputs, console *report.Console, past *historian, r evidence.Report) error {
	changes := past.finish(r)
	console.Summary(r)
	printChanges(o.terminal(a), changes)
	dir := evidence.RunDir(a.stateDir, r.Run.ID)
	if err := locker.WriteStatic(dir, r); err != nil {
		a.log.Warn().Err(err).Msg("the run's page could not be written")
	} else if !o.showcase && slices.ContainsFunc(r.Results, func(result evidence.Result) bool { return result.Evidence != "" }) {
		fmt.Fprintln(o.terminal(a), "report:", report.ShellQuote(filepath.Join(dir, "index.html")))
	}
	return o.write(a, r)
}

// refuse reports a run that never began, so that no file of an earlier run is left to say that all is well.
func (a *app) refuse(o outputs, run evidence.Run, why error) (evidence.Report, error) {
	message, detail, _ := strings.Cut(why.Error(), "\n")
	r := evidence.Report{Run: run, Errors: []evidence.RunError{{Message: message, Detail: detail, ExitCode: classify.ExitUsage}}}
	r.Tally()
	_ = o.write(a, r)
	return r, why
}
