package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence/report"
	"retrial/runner"
)

func doctorCommand(a *app) *cobra.Command {
	var install, listDevices bool
	cmd := &cobra.Command{
		Use:   "doctor [--install [NAME...]]",
		Short: "Say which browsers and tools are there, and install what is missing",
		Long: "Say which browsers and tools are there, and how to get the rest. The exit code is 3 only if no browser works.\n\n" +
			"--install fetches " + strings.Join(runner.Installable(), ", ") + ", or those named. It exits with 3 if one that was\n" +
			"named cannot be used afterwards, as Playwright's build or the system's.",
		Example:   "  retrial doctor --install firefox",
		ValidArgs: runner.Installable(),
		RunE: func(_ *cobra.Command, names []string) error {
			for _, name := range names {
				if !install || !slices.Contains(runner.Installable(), name) {
					return fmt.Errorf("doctor does not take %q: write --install and any of %s", name, strings.Join(runner.Installable(), ", "))
				}
			}
			if listDevices {
				return a.printDevices()
			}
			ctx, stop := untilSignal()
			defer stop()
			err := a.doctor(ctx, install, names)
			switch {
			case ctx.Err() != nil:
				return exitError{code: classify.ExitSignal}
			case err != nil:
				return exitError{classify.ExitEnvironment, err}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&install, "install", false, "fetch Playwright's driver and browsers")
	cmd.Flags().BoolVar(&listDevices, "devices", false, "list the built-in devices")
	cmd.MarkFlagsMutuallyExclusive("install", "devices")
	return cmd
}

func (a *app) doctor(ctx context.Context, install bool, named []string) error {
	if install {
		wanted := named
		if len(named) == 0 {
			wanted = runner.Installable()
		}
		if err := runner.Install(ctx, wanted, a.stdout); err != nil {
			return err
		}
		if slices.Equal(named, []string{"driver"}) {
			fmt.Fprintln(a.stdout, "driver: ready")
			return nil
		}
		fmt.Fprintln(a.stdout)
	}
	paths := map[string]string{}
	if c := a.config; c.Connect == "" {
		paths[append(slices.Clone(c.Browsers), "chromium")[0]] = c.BrowserPath
	}
	tools := runner.Doctor(ctx, paths)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	a.printTools(tools)
	return a.summarizeTools(tools, named)
}

func (a *app) printTools(tools []runner.Tool) {
	for _, t := range tools {
		state, lines := "ok", []string{strings.TrimSpace(t.Version + "  " + t.Path), t.Note}
		if t.Problem != nil {
			state, lines = "missing", append(lines, t.Problem.Error())
		}
		if t.Problem != nil && t.Path != "" {
			state = "unusable"
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		fmt.Fprintf(a.stdout, "%-9s %-9s %s\n", state, t.Name, report.Printable(strings.Join(lines, "\n"+strings.Repeat(" ", 20))))
	}
}

// summarizeTools says what specs can run on. It is an error if that is nothing, or if a named tool is unusable.
func (a *app) summarizeTools(tools []runner.Tool, named []string) error {
	var browsers, lacking []string
	for _, t := range tools {
		switch {
		case t.Problem == nil && slices.Contains(runner.Browsers(), t.Name):
			browsers = append(browsers, t.Name)
		case t.Problem != nil && slices.Contains(named, t.Name):
			lacking = append(lacking, t.Name)
		}
	}
	if a.config.Connect != "" {
		browsers = append(browsers, "the remote browser of retrial.yaml (not checked)")
	}
	fmt.Fprintln(a.stdout)
	var problems []error
	if len(browsers) == 0 {
		problems = append(problems, errors.New("no browser works, so specs cannot run: see the fixes above"))
	} else {
		fmt.Fprintln(a.stdout, "Specs can run on:", strings.Join(browsers, ", "))
	}
	if len(lacking) > 0 {
		problems = append(problems, fmt.Errorf("still not usable: %s", strings.Join(lacking, ", ")))
	}
	return errors.Join(problems...)
}

func (a *app) printDevices() error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "DEVICE\tVIEWPORT\tSCALE\tINPUT")
	for _, s := range runner.Devices() {
		input := "mouse"
		if s.Touch {
			input = "touch"
		}
		fmt.Fprintf(table, "%s\t%dx%d\t%g\t%s\n", s.Name, s.Width, s.Height, s.Scale, input)
	}
	return table.Flush()
}
