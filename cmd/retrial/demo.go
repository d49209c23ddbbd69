package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/runner/diagnose"
	"retrial/specs"
	"retrial/specs/demo"
)

func demoCommand(a *app) *cobra.Command {
	f := &runFlags{sessionFlags: defaultSessionFlags()}
	f.retries = 1
	f.options = runner.Options{Workers: 4, StepTimeout: 2 * time.Second}
	cmd := &cobra.Command{
		Use:         "demo",
		Short:       "Run specs against a small built-in shop whose faults show the verdicts",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{noConfig: ""},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("state-dir") {
				a.stateDir = filepath.Join(a.stateDir, "demo") // apart from a project's own history
			}
			ctx, stop := untilSignal()
			defer stop()
			return a.demo(ctx, f)
		},
	}
	cmd.Flags().StringVar(&f.options.BrowserPath, "browser-path", "", "the browser's executable `file`")
	cmd.Flags().BoolVar(&f.options.Headed, "headed", false, "show the browser")
	cmd.Flags().StringVar(&f.json, "json", "", "write the results as JSON to this `file`; - is standard output")
	return cmd
}

func (a *app) demo(ctx context.Context, f *runFlags) error {
	keepOutOfGit(a.stateDir)
	dir := filepath.Join(a.stateDir, "shop-specs")
	err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, demo.Specs()))
	if err == nil {
		a.config.Root, err = filepath.Abs(dir)
	}
	if err != nil {
		return fmt.Errorf("the demo's specs could not be written: %w\n  name a writable folder with --state-dir", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return exitError{classify.ExitEnvironment, fmt.Errorf("the demo's shop could not be started: %w", err)}
	}
	shop := demo.NewShop()
	server := &http.Server{Handler: shop, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	f.options.BaseURL, f.selection.Paths = "http://"+listener.Addr().String(), []string{dir}
	f.failuresAreMeant = true

	out := f.terminal(a)
	fmt.Fprintf(out, "A small shop is running at %s. Its faults are scripted, so these failures are meant.\n", f.options.BaseURL)
	if err := a.learnFingerprints(ctx, *f); err != nil {
		return err
	}
	shop.Redesign()
	r, err := a.runSpecs(ctx, f)
	if r.ExitCode == classify.ExitSignal || r.ExitCode == classify.ExitUsage {
		return err
	}
	if err := asIntended(r); err != nil {
		return exitError{classify.ExitFinding, err}
	}
	fmt.Fprintf(out, "\nAll %d verdicts are the intended ones. The specs are in %s.\n", len(r.Results), report.ShellQuote(dir))
	fmt.Fprintln(out, "Now `retrial diagnose` looks for the cause of the FLAKY one.")
	if err := a.diagnose(ctx, &diagnoseFlags{run: *f, budget: diagnose.DefaultBudget}, []string{demo.FlakyTest}); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nTo see the attempts side by side, open this file in a browser:\n  %s\nor run:\n  %s locker --state-dir %s --open\n",
		report.ShellQuote(filepath.Join(evidence.RunDir(a.stateDir, r.Run.ID), "index.html")),
		report.ShellQuote(os.Args[0]), report.ShellQuote(a.stateDir))
	return nil
}

// learnFingerprints quietly runs the tests that the redesign will break, so that there are fingerprints to heal from.
func (a *app) learnFingerprints(ctx context.Context, f runFlags) error {
	f.selection.Tags = []string{"redesign"}
	f.options.StepTimeout = 0 // a first start of the browser can be slow
	settings, settingsErr := a.settings(f.sessionFlags, "specs")
	settings.StateDir = filepath.Join(a.config.Root, ".rehearsal")
	defer os.RemoveAll(settings.StateDir)
	suite, specsErr := specs.Load(f.selection, a.config)
	if err := errors.Join(settingsErr, specsErr); err != nil {
		return err
	}
	f.options.Settings, f.options.Config = settings, a.config
	r, err := runner.Run(ctx, suite, f.options)
	if err != nil || r.ExitCode == classify.ExitOK {
		return err
	}
	return exitError{r.ExitCode, fmt.Errorf("the demo could not run: %s", r.Results[0].Reason)}
}

func asIntended(r evidence.Report) error {
	intended := demo.Intended()
	var wrong []error
	for _, result := range r.Results {
		if want := intended[result.Name]; string(result.Verdict) != want {
			wrong = append(wrong, fmt.Errorf("%q should be %s, and is %s", result.Name, want, result.Verdict))
		}
	}
	if len(r.Results) != len(intended) {
		wrong = append(wrong, fmt.Errorf("%d tests should have run, and %d did", len(intended), len(r.Results)))
	}
	return errors.Join(wrong...)
}
