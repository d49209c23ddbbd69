package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/locker"
	"retrial/evidence/mask"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/runner/bridge"
	"retrial/runner/diagnose"
	"retrial/specs"
)

// diagnoseFlags are the flags of `retrial diagnose`.
type diagnoseFlags struct {
	run        runFlags
	budget     int
	json       listingJSON
	given      []string // the flags for specs that the command line had, to be repeated in a diagnosis's command
	playwright []string // what follows --
	elsewhere  bool     // the run was named, so it may come from another machine
}

// specFlags are the flags of `retrial run` that shape what a test meets, and that diagnose therefore has too.
var specFlags = []string{
	"base-url", "locale", "timezone", "color-scheme", "timeout", "navigation-timeout", "step-timeout", "browser-path", "connect", "headed",
}

func diagnoseCommand(a *app) *cobra.Command {
	f := &diagnoseFlags{budget: diagnose.DefaultBudget}
	cmd := &cobra.Command{
		Use:   "diagnose [run folder] [test name | words]... [-- Playwright's own arguments]",
		Short: "Find the cause of a flaky test, prove it, and write an experiment that reproduces it",
		Long: "Takes the FLAKY and BREACHED_FLAKY tests of the last run, or those named, and runs each again under conditions\n" +
			"that force one suspect after another. It works on specs and on Playwright suites, on Chromium.",
		Example: "  retrial diagnose\n  retrial diagnose \"adds an item\" --budget 60\n  retrial diagnose ~/Downloads/retrial-evidence",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, f.playwright = args[:dash], args[dash:]
			}
			cmd.Flags().Visit(func(flag *pflag.Flag) {
				if slices.Contains(specFlags, flag.Name) {
					f.given = append(f.given, "--"+flag.Name+"="+flag.Value.String())
				}
			})
			f.run.useConfig(cmd, a.config)
			f.run.heal = a.config.Heal == nil || *a.config.Heal
			ctx, stop := untilSignal()
			defer stop()
			return a.diagnose(ctx, f, f.json.take(args))
		},
	}
	cmd.Flags().SortFlags = false
	countFlag(cmd, &f.budget, 1, "budget", "the most runs that one test may take")
	f.json.addFlag(cmd)
	ofRun := &cobra.Command{}
	f.run.addFlags(a, ofRun)
	for _, name := range specFlags {
		cmd.Flags().AddFlag(ofRun.Flags().Lookup(name))
	}
	return cmd
}

// diagnoses is the document that --json writes.
type diagnoses struct {
	versioned
	Diagnoses []evidence.Diagnosis `json:"diagnoses"`
}

func (a *app) diagnose(ctx context.Context, f *diagnoseFlags, args []string) error {
	if err := (outputKind{"JSON of this command", hasKey("diagnoses")}).checkPath("--json", f.json.path); err != nil {
		return err
	}
	runs, words, err := a.runsToDiagnose(args)
	if err != nil {
		return err
	}
	f.elsewhere = len(words) < len(args)
	cases, err := diagnose.Select(runs, words)
	if err != nil {
		return err
	}
	out := a.stdout
	if f.json.path == "-" {
		out = a.stderr
	}
	if len(cases) == 0 {
		fmt.Fprintln(out, "No test of that run is FLAKY or BREACHED_FLAKY. To diagnose another, name it.")
	}
	keepOutOfGit(a.stateDir)
	document := diagnoses{currentVersion, []evidence.Diagnosis{}}
	var trouble error
	for _, c := range cases {
		d, err := a.diagnoseOne(ctx, f, c, report.NewDiagnoses(out))
		document.Diagnoses, trouble = append(document.Diagnoses, d), errors.Join(trouble, err)
		if ctx.Err() != nil {
			break
		}
	}
	if err := f.json.show(a, document, func(io.Writer) {}); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return exitError{code: classify.ExitSignal}
	}
	return troubleWith(trouble)
}

// runsToDiagnose reads the runs that the arguments name, or else the last one, and returns the other arguments.
func (a *app) runsToDiagnose(args []string) (runs []evidence.Part, words []string, err error) {
	for _, arg := range args {
		info, statErr := os.Stat(arg)
		if statErr != nil || !info.IsDir() && filepath.Ext(arg) != ".json" {
			words = append(words, arg)
			continue
		}
		// A folder that holds no run may be one of tests, which their titles begin with.
		parts, err := evidence.FindParts(arg)
		if errors.Is(err, evidence.ErrNoRun) && filepath.IsLocal(arg) {
			words = append(words, arg)
		} else if err != nil {
			return nil, nil, err
		}
		runs = append(runs, parts...)
	}
	if len(runs) == 0 {
		runs, err = evidence.LastParts(a.stateDir)
	}
	return runs, words, err
}

func (a *app) diagnoseOne(ctx context.Context, f *diagnoseFlags, c diagnose.Case, console report.Diagnoses) (evidence.Diagnosis, error) {
	lab, reproduce, err := a.labFor(f, c)
	if err != nil {
		return evidence.Diagnosis{Test: c.Test, Verdict: c.Verdict, Cause: evidence.UnknownCause, Explanation: err.Error()}, err
	}
	lab.Progress = func(p diagnose.Progress) { console.Run(p.Run, p.Budget, p.Trying, p.Outcome) }
	console.Begin(c.Test)
	d, err := lab.Diagnose(ctx, c)
	if d.Experiment != "" {
		d.Reproduce = mask.Record(nil, reproduce(d.Experiment))
	}
	// A search that made no run knows nothing, and must not replace what an earlier one found.
	folder := ""
	if d.Runs > 0 && c.Evidence != "" {
		if saveErr := evidence.SaveDiagnosis(c.Result, d); saveErr != nil {
			err = errors.Join(err, fmt.Errorf("the diagnosis could not be kept with the evidence: %w", saveErr))
		} else if folder = c.Evidence; locker.WriteStatic(filepath.Dir(folder), c.Run.Report) != nil {
			a.log.Warn().Msg("the run's page could not be written")
		}
	}
	console.End(d, folder)
	return d, err
}

// labFor runs a test's suite as the run that is diagnosed did, which the result's own command tells. reproduce gives
// the command that does the same with an experiment.
func (a *app) labFor(f *diagnoseFlags, c diagnose.Case) (lab diagnose.Lab, reproduce func(experiment string) string, err error) {
	recorded, _ := shellquote.Split(c.Reproduce)
	kind, before, after := "specs", []string{"retrial", "run"}, []string{}
	if len(recorded) > 1 && recorded[1] == playwrightName {
		config := slices.DeleteFunc(recorded, func(word string) bool {
			// An experiment names its project, but "desktop" there also stands for a project that has no name.
			return !strings.HasPrefix(word, "--config=") && word != "--project=desktop"
		})
		kind, before, after = playwrightName, []string{"retrial", playwrightName}, slices.Concat([]string{"test"}, config, f.playwright)
		lab.Suite = func(ctx context.Context, s runner.Settings) (evidence.Report, error) {
			// The suite's own reports and traces are those of the run that is diagnosed, and stay as they are.
			apart := []string{"--reporter=dot", "--output=" + filepath.Join(s.StateDir, "test-results")}
			return bridge.Run(ctx, s, bridge.Command{Args: slices.Concat(after, apart), Stdout: io.Discard, Stderr: io.Discard})
		}
	} else {
		run := f.run
		run.options.Config = a.config
		after = slices.Concat(f.useRecorded(&run.options, recorded), f.given)
		lab.Suite = func(ctx context.Context, s runner.Settings) (evidence.Report, error) {
			suite, options, err := a.prepare(&run, s)
			if err != nil {
				return evidence.Report{}, err
			}
			return runner.Run(ctx, suite, options)
		}
	}
	lab.Budget = f.budget
	lab.Settings, err = a.settings(f.run.sessionFlags, kind)
	return lab, func(experiment string) string {
		words := slices.Concat(before, []string{"--experiment", experiment}, after)
		for i, word := range words {
			words[i] = report.ShellQuote(word)
		}
		return strings.Join(words, " ")
	}, err
}

// useRecorded takes over the flags of a recorded `retrial run` that were not given now, and returns those that changed
// something. The address of a run from another machine gives way to that of retrial.yaml.
func (f *diagnoseFlags) useRecorded(o *runner.Options, recorded []string) (used []string) {
	for _, flag := range []struct {
		name  string
		value *string
	}{{"--base-url", &o.BaseURL}, {"--locale", &o.Locale}, {"--timezone", &o.Timezone}, {"--color-scheme", &o.ColorScheme}} {
		i := slices.Index(recorded, flag.name) + 1
		given := slices.ContainsFunc(f.given, func(word string) bool { return strings.HasPrefix(word, flag.name+"=") })
		hasOwnApp := flag.value == &o.BaseURL && f.elsewhere && (o.BaseURL != "" || len(o.Config.WebServers) > 0)
		if i > 0 && i < len(recorded) && !given && !hasOwnApp && recorded[i] != *flag.value && !strings.Contains(recorded[i], mask.Masked) {
			*flag.value, used = recorded[i], append(used, flag.name, recorded[i])
		}
	}
	return used
}

// useExperiment gives a run the experiment of --experiment, if there is one.
func useExperiment(s *runner.Settings, file string) error {
	if file == "" {
		return nil
	}
	e, err := specs.LoadExperiment(file)
	s.Experiment = &e
	return err
}

// forExperiments is the app with a state folder apart, so that no experiment counts as the last run.
func (a *app) forExperiments() *app {
	keepOutOfGit(a.stateDir)
	apart := *a
	apart.stateDir = evidence.ExperimentsDir(a.stateDir)
	return &apart
}
