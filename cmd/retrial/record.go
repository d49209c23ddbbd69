package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/specs"
)

// recordFlags are the flags of `retrial record`. The replay is a run, so it has that command's too, and shows a few.
type recordFlags struct {
	runFlags
	output, from, name, login, replay string
}

func recordCommand(a *app) *cobra.Command {
	f := &recordFlags{replay: "ask"}
	cmd := &cobra.Command{
		Use:   "record [URL]",
		Short: "Write a test by using the app",
		Example: "  retrial record http://localhost:3000\n" +
			"  retrial record /cart -o e2e/cart.spec.yaml --name 'applies a coupon'\n" +
			"  retrial record --from e2e/cart.spec.yaml:12",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.record(f, strings.Join(args, "")) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the spec `file` that gains the test (default recorded.spec.yaml, beside your specs)")
	flags.StringVar(&f.name, "name", "recorded test", "the test's `name`")
	flags.StringVar(&f.login, "login", "", "log in first with this `flow`: a name in the file, or a .flow.yaml")
	flags.StringVar(&f.from, "from", "", "run the test at `file:line` through that step, and record on from there")
	choiceFlag(cmd, &f.replay, "replay", "run the test at the end", "ask", "yes", "no")
	for _, other := range []string{"output", "name", "login"} {
		cmd.MarkFlagsMutuallyExclusive("from", other)
	}
	run := &cobra.Command{}
	f.addFlags(a, run)
	for _, name := range []string{"base-url", "browser", "browser-path", "device", "locale", "timezone", "color-scheme", "step-timeout"} {
		flags.AddFlag(run.Flags().Lookup(name))
	}
	cmd.PreRun = run.PreRun
	return cmd
}

func (f *recordFlags) draft(config specs.Config) (*specs.Draft, error) {
	if f.from != "" {
		return specs.DraftFrom(f.from, config)
	}
	path := f.output
	if path == "" {
		path = filepath.Join(config.SpecFolder(), "recorded.spec.yaml")
	}
	return specs.NewDraft(path, f.name, f.login, config), nil
}

func (a *app) record(f *recordFlags, address string) error {
	a.reported = true // the project's report files are those of its runs
	f.json, f.junit = "", ""
	draft, err := f.draft(a.config)
	if err != nil {
		return err
	}
	options := f.options
	if options.Settings, err = a.settings(f.sessionFlags, "specs"); err != nil {
		return err
	}
	tell := func(text string) { fmt.Fprintln(a.stdout, report.Printable(text)) }
	options.Config, options.Observer = a.config, func(event evidence.Event) {
		if notice, is := event.(evidence.Notice); is {
			tell(notice.Text)
		}
	}
	keepOutOfGit(a.stateDir)
	ctx, stop := untilSignal()
	recorded, err := runner.Record(ctx, runner.Recording{Draft: draft, URL: address, Tell: tell}, options)
	stop()
	if notOpened, is := errors.AsType[runner.NotOpened](err); is {
		return exitError{max(notOpened.Report.ExitCode, classify.ExitFinding), errors.Join(whyNotOpened(notOpened.Report), err)}
	} else if err != nil {
		return err
	}
	if len(recorded.Steps) == 0 {
		tell("no step was recorded, so no file has changed")
		return nil
	}
	place := fmt.Sprintf("%s:%d", recorded.File, recorded.Line)
	tell(fmt.Sprintf("saved %s in %s", english.Plural(len(recorded.Steps), "step", ""), place))
	for _, step := range recorded.Steps {
		tell("  - " + strings.ReplaceAll(step.Source(), "\n", "\n    "))
	}
	for _, name := range slices.Sorted(maps.Keys(recorded.Variables)) {
		if _, set := a.config.Variable(name); !set {
			tell(fmt.Sprintf("${%s} stands for a secret that you entered: set it in .env, or in the environment", name))
			_ = os.Setenv(name, recorded.Variables[name]) // for the replay; the name is a valid one
		}
	}
	return a.replay(f, recorded, place)
}

func whyNotOpened(r evidence.Report) error {
	var reasons []error
	for _, e := range r.Errors {
		reasons = append(reasons, errors.New(strings.TrimSpace(e.Message+"\n"+e.Detail)))
	}
	for _, result := range r.Results {
		for _, attempt := range result.AttemptList {
			if f := attempt.Failure; f != nil && f.Line > 0 {
				reasons = append(reasons, fmt.Errorf("%s  %s", f.Place, f.Message))
			} else if f != nil {
				reasons = append(reasons, errors.New(f.Message))
			}
		}
	}
	return errors.Join(reasons...)
}

// replay runs the recorded test if the person wants that, which also takes its fingerprints.
func (a *app) replay(f *recordFlags, recorded runner.Recorded, place string) error {
	f.selection.Paths, f.options = []string{place}, f.options.ForRecording()
	// Only pictures that were asked for just now get their baselines without a word from the person.
	pictures := specs.CountPictures(recorded.Steps)
	if suite, err := specs.Load(f.selection, a.config); err == nil && pictures > 0 {
		test := suite.Tests[0]
		f.options.UpdateSnapshots = pictures == specs.CountPictures(slices.Concat(test.Before, test.Steps, test.After))
	}
	ctx, stop := untilSignal()
	defer stop()
	if f.replay == "ask" && term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprint(a.stdout, "Replay it now? [Y/n] ")
		select {
		case answer, open := <-typedLines():
			if open && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "n") {
				f.replay = "yes"
			}
		case <-ctx.Done():
		}
	}
	if f.replay != "yes" {
		command := "retrial run " + report.ShellQuote(place)
		if pictures > 0 {
			command += " --update-snapshots"
		}
		fmt.Fprintln(a.stdout, "run it with:", report.Printable(command))
		return nil
	}
	_, err := a.runSpecs(ctx, &f.runFlags)
	return err
}
