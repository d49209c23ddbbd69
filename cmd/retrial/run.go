package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/specs"
)

// runFlags are the flags of `retrial run`. Those that the runner takes as they are go straight into options.
type runFlags struct {
	sessionFlags
	options   runner.Options
	selection specs.Selection
	shard     *evidence.Shard
	durations string
	list      bool
	watch     bool
	pausing   runner.Pausing
}

func runCommand(a *app) *cobra.Command {
	f := &runFlags{}
	cmd := &cobra.Command{
		Use:   "run [file | folder | glob | file:line]...",
		Short: "Run specs, and give each test a verdict",
		Example: "  retrial run --base-url http://localhost:3000\n" +
			"  retrial run checkout.spec.yaml:12 --headed --slow-mo 300ms\n" +
			"  retrial run --browser chromium,firefox --device desktop,phone --junit junit.xml",
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(_ *cobra.Command, paths []string) error {
			f.selection.Paths = paths
			if f.list {
				return a.list(f)
			}
			ctx, stop := untilSignal()
			defer stop()
			if f.watch {
				return a.watch(ctx, f)
			}
			_, err := a.runSpecs(ctx, f)
			return err
		},
	}
	f.addFlags(a, cmd)
	// Not in addFlags, which patrol shares: a patrol that accepts every change would guard nothing.
	cmd.Flags().BoolVar(&f.options.UpdateSnapshots, "update-snapshots", false, "write the baselines of toHaveScreenshot that are missing or differ")
	return cmd
}

// addFlags also has cmd complete them from retrial.yaml before it runs.
func (f *runFlags) addFlags(a *app, cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.SortFlags = false
	flags.StringVar(&o.BaseURL, "base-url", "", "the `URL` that paths in specs are resolved against")
	choicesFlag(cmd, &o.Browsers, "browser", "the browsers to run on (default chromium)", runner.Browsers()...)
	flags.StringSliceVar(&o.Devices, "device", nil, "the `devices` to run on: names or sizes (default desktop)")
	var devices []string
	for _, d := range runner.Devices() {
		devices = append(devices, d.Name)
	}
	offer(cmd, "device", devices)
	flags.StringVar(&o.BrowserPath, "browser-path", "", "the browser's executable `file`")
	flags.StringVar(&o.Connect, "connect", "", "use the remote browser at this `URL`: a CDP endpoint or a Playwright server")
	flags.StringVar(&o.Locale, "locale", "", "the browser's language `tag`, such as fr-FR")
	flags.StringVar(&o.Timezone, "timezone", "", "the browser's time `zone`, such as Europe/Paris")
	choiceFlag(cmd, &o.ColorScheme, "color-scheme", "the colour scheme that pages see", "light", "dark")

	flags.Var(&checked[*regexp.Regexp]{&f.selection.Grep, "regex", "", regexp.Compile}, "grep", "run the tests whose names match")
	flags.StringSliceVar(&f.selection.Tags, "tag", nil, "run the tests with one of these `tags`; !tag leaves tests out")
	flags.BoolVar(&o.LastFailed, "last-failed", false, "run the tests whose latest result failed")
	flags.Var(&checked[*evidence.Shard]{&f.shard, "i/n", "", parseShard}, "shard", "run part i of n, counted from 1")
	flags.StringVar(&f.durations, "durations", "", "balance shards by the times in this `file`, an earlier run's --json")
	o.Order, o.Repeat = runner.OrderAuto, 1
	choiceFlag(cmd, &o.Order, "order", "which tests start first; auto is the longest, with several workers",
		runner.OrderAuto, runner.OrderFile, runner.OrderRisk, runner.OrderRandom)
	countFlag(cmd, &o.Seed, 1, "seed", "repeat the random order that has this number (default: a new one)")
	countFlag(cmd, &o.Repeat, 1, "repeat-each", "run each test this often, and show its failure rate")
	flags.BoolVar(&f.list, "list", false, "list the tests, and run nothing")

	countFlag(cmd, &o.Workers, 1, "workers", "how many tests run at once (default: one for each CPU; 1 when headed)")
	o.Timeout, o.StepTimeout, o.NavigationTimeout = runner.DefaultTimeout, runner.DefaultStepTimeout, runner.DefaultNavigationTimeout
	durationFlag(cmd, &o.Timeout, "timeout", "the limit of one attempt")
	durationFlag(cmd, &o.NavigationTimeout, "navigation-timeout", "the limit of a page load")
	durationFlag(cmd, &o.StepTimeout, "step-timeout", "the limit of any other wait")

	flags.BoolVar(&o.Headed, "headed", false, "show the browser")
	durationFlag(cmd, &o.SlowMo, "slow-mo", "pause this long after each step")
	flags.BoolVar(&f.pausing.OnFailure, "pause-on-failure", false, "show the browser, and keep a failed page open, with a locator picker")
	flags.BoolVar(&f.pausing.EachStep, "step", false, "show the browser, and wait before each step")
	flags.BoolVar(&f.watch, "watch", false, "run again whenever a file of the project changes")
	f.sessionFlags.addFlags(a, cmd)
	cmd.PreRun = func(*cobra.Command, []string) { f.useConfig(cmd, a.config) }
}

func (f *runFlags) useConfig(cmd *cobra.Command, c specs.Config) {
	f.sessionFlags.useConfig(cmd, c)
	o := &f.options
	fromConfig(cmd, "base-url", &o.BaseURL, c.BaseURL)
	listFromConfig(cmd, "browser", &o.Browsers, c.Browsers)
	listFromConfig(cmd, "device", &o.Devices, c.Devices)
	fromConfig(cmd, "browser-path", &o.BrowserPath, c.BrowserPath)
	fromConfig(cmd, "connect", &o.Connect, c.Connect)
	fromConfig(cmd, "locale", &o.Locale, c.Locale)
	fromConfig(cmd, "timezone", &o.Timezone, c.Timezone)
	fromConfig(cmd, "color-scheme", &o.ColorScheme, c.ColorScheme)
	fromConfig(cmd, "workers", &o.Workers, c.Workers)
	fromConfig(cmd, "timeout", &o.Timeout, c.Timeout)
	fromConfig(cmd, "navigation-timeout", &o.NavigationTimeout, c.NavigationTimeout)
	fromConfig(cmd, "step-timeout", &o.StepTimeout, c.StepTimeout)
}

func parseShard(text string) (*evidence.Shard, error) {
	var s evidence.Shard
	_, _ = fmt.Sscanf(text, "%d/%d", &s.Index, &s.Count)
	if fmt.Sprintf("%d/%d", s.Index, s.Count) != text || s.Index < 1 || s.Index > s.Count {
		return nil, errors.New("write i/n with i from 1 to n, such as 2/4")
	}
	return &s, nil
}

// runSpecs is one run, from reading the specs to the last report. Its error carries the exit code.
func (a *app) runSpecs(ctx context.Context, f *runFlags) (evidence.Report, error) {
	f.inputs = []string{f.durations, f.experiment}
	a.reported = true // by the session, whatever happens
	return a.session(ctx, f.sessionFlags, "specs",
		func(ctx context.Context, settings runner.Settings, console *report.Console) (evidence.Report, error) {
			defer evidence.Announce(settings.StateDir, settings.Run)()
			suite, options, err := a.prepare(f, settings)
			if err != nil {
				return evidence.Report{}, err
			}
			if f.pauses() {
				options.Pausing = atTerminal(f.pausing, f.terminal(a), console)
			}
			return runner.Run(ctx, suite, options)
		})
}

// prepare reads the specs, and completes the options from the flags that name other files.
func (a *app) prepare(f *runFlags, settings runner.Settings) (specs.Suite, runner.Options, error) {
	o := f.options
	o.Settings, o.Config = settings, a.config
	o.Run.Shard, o.Run.AppURL, o.Run.TimeZone = f.shard, o.BaseURL, cmp.Or(o.Timezone, o.Run.TimeZone)
	o.Headed = o.Headed || f.pauses()
	if o.Headed && o.Workers == 0 {
		o.Workers = 1
	}
	selection := f.selection
	if o.Experiment != nil {
		selection = specs.Selection{Paths: runner.ExperimentFiles(*o.Experiment, a.config.Root)}
	}
	suite, specsErr := specs.Load(selection, a.config)
	var durationsErr error
	o.Durations, durationsErr = runner.ReadDurations(f.durations)
	return suite, o, errors.Join(specsErr, durationsErr)
}

func (a *app) list(f *runFlags) error {
	suite, options, err := a.prepare(f, runner.Settings{StateDir: a.stateDir})
	if err != nil {
		return err
	}
	tests, err := runner.List(suite, options)
	if err != nil {
		return err
	}
	if f.json == "-" {
		return json.NewEncoder(a.stdout).Encode(map[string]any{"schema_version": evidence.SchemaVersion, "tests": tests})
	}
	if f.json != "" {
		fmt.Fprintln(a.stderr, "--list writes no file: for the list as JSON, use --json -")
	}
	for _, t := range tests {
		line := fmt.Sprintf("%s:%d  %s  %s, %s", t.File, t.Line, t.Name, t.Browser, t.Device)
		if len(t.Tags) > 0 {
			line += "  @" + strings.Join(t.Tags, " @")
		}
		fmt.Fprintln(a.stdout, strings.ReplaceAll(report.Printable(line), "\n", " "))
	}
	fmt.Fprintf(a.stdout, "%d in all\n", len(tests))
	return nil
}
