package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"retrial/evidence"
	"retrial/evidence/report"
	"retrial/runner"
	"retrial/runner/bridge"
)

// playwrightName is the command, and the kind of its runs.
const playwrightName = "playwright"

func playwrightCommand(a *app) *cobra.Command {
	var flags sessionFlags
	cmd := &cobra.Command{
		Use:   "playwright [flags] test [Playwright's own arguments]",
		Short: "Run a Playwright Test suite, unchanged, with verdicts, healing and evidence",
		Long: "Runs the project's own Playwright, in place of `npx playwright test`. retrial's flags go before `test`;\n" +
			"all that follows is Playwright's. Its other commands, --list, --ui and --debug are passed straight through.",
		Example: "  retrial playwright test\n  retrial playwright --junit results.xml test --project=chromium --retries=2",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("say what Playwright is to do\n  write: retrial playwright test")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, release := untilSignal()
			defer release()
			command := bridge.Command{Args: args, Stdout: a.stdout, Stderr: a.stderr}
			if !command.Judged() {
				return passThrough(ctx, command)
			}
			if cmd.Flags().Changed("retries") {
				// First, so that a --retries among Playwright's arguments has the last word.
				command.Args = slices.Insert(args, 1, fmt.Sprintf("--retries=%d", flags.retries))
			}
			return runPlaywright(ctx, a, flags, command)
		},
	}
	flags.addFlags(a, cmd)
	cmd.Flags().SetInterspersed(false)
	retries := cmd.Flags().Lookup("retries")
	retries.DefValue, retries.Usage = "0", retries.Usage+" (default: the suite's own setting)"
	return cmd
}

func passThrough(ctx context.Context, command bridge.Command) error {
	code, err := bridge.PassThrough(ctx, command)
	if err == nil && code != 0 {
		return exitError{code: code}
	}
	return err
}

// runPlaywright may redirect the app's standard output.
func runPlaywright(ctx context.Context, a *app, flags sessionFlags, command bridge.Command) error {
	file, isFile := a.stdout.(*os.File)
	switch {
	case flags.json == "-" || flags.junit == "-":
		command.Stdout = a.stderr
	case !isFile || !term.IsTerminal(int(file.Fd())):
		out := &yieldingWriter{first: a.stdout, then: a.stderr}
		a.stdout, command.OnDataOutput = out, func() { out.yielded.Store(true) }
	}
	a.reported = true // by the session, whatever happens
	_, err := a.session(ctx, flags, playwrightName, func(ctx context.Context, s runner.Settings, console *report.Console) (evidence.Report, error) {
		defer evidence.Announce(s.StateDir, s.Run)()
		console.LeaveProgressToSuite()
		return bridge.Run(ctx, s, command)
	})
	return err
}

// yieldingWriter leaves standard output to a reporter that writes JSON or XML there.
type yieldingWriter struct {
	first, then io.Writer
	yielded     atomic.Bool
}

func (w *yieldingWriter) Write(p []byte) (int, error) {
	if w.yielded.Load() {
		return w.then.Write(p)
	}
	return w.first.Write(p)
}
