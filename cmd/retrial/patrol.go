package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/cmd/internal/patrol"
	"retrial/evidence"
	"retrial/evidence/report"
)

// patrolFlags are the flags of `retrial patrol`.
type patrolFlags struct {
	patrol.Options
	run    runFlags
	passed []string // the flags for each round, as they were typed
}

func patrolCommand(a *app) *cobra.Command {
	p := &patrolFlags{Options: patrol.Options{Every: 10 * time.Minute, RoundTimeout: 2 * time.Hour, KeepRounds: 10_000, Top: 5}}
	cmd := &cobra.Command{
		Use:   "patrol [flags] [paths | -- playwright test [Playwright's own arguments]]",
		Short: "Keep running a suite, riskiest first, and report only what changes",
		Long: "Runs the suite in rounds, and reports the tests that regressed, recovered or became unstable, to the terminal\n" +
			"and to a webhook in Slack's format. It takes the flags of `retrial run`, and passes them to each round.",
		Example: "  retrial patrol --every 10m --base-url https://staging.example.com\n" +
			"  retrial patrol --every 1h -- playwright test --project=chromium",
	}
	durationFlag(cmd, &p.Every, "every", "the time from the start of one round to the start of the next")
	cmd.Flags().StringVar(&p.Webhook, "webhook", "", "post changes to this `URL`; RETRIAL_WEBHOOK keeps it off the command line")
	countFlag(cmd, &p.Rounds, 0, "rounds", "stop after this many rounds (default: at a signal)")
	durationFlag(cmd, &p.RoundTimeout, "round-timeout", "stop a round that takes longer than this")
	countFlag(cmd, &p.KeepRounds, 0, "keep-rounds", "how many rounds without news stay in the history; 0 keeps all")
	countFlag(cmd, &p.Top, 0, "top", "how many tests of the ranking to show; 0 shows all")
	p.borrowRunFlags(a, cmd)
	cmd.PreRun = func(*cobra.Command, []string) { p.run.outputs.useConfig(cmd, a.config) }
	cmd.Args = func(*cobra.Command, []string) error {
		p.RoundArgs = slices.Clone(p.passed) // before the variables are applied: each round reads those afresh
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		p.RoundArgs = a.roundArgs(p.RoundArgs, args)
		return a.patrol(p)
	}
	return cmd
}

// borrowRunFlags takes the flags of `retrial run` that make sense unattended, so that a bad one is refused at once.
func (p *patrolFlags) borrowRunFlags(a *app, cmd *cobra.Command) {
	var run cobra.Command
	p.run.addFlags(a, &run)
	cmd.Flags().SortFlags = false
	run.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"list", "watch", "pause-on-failure", "last-failed", "order", "seed", "experiment"}, flag.Name) {
			return
		}
		if flag.Name != "json" { // a round's JSON comes to the patrol, which writes the file
			flag.Value = &passedFlag{flag.Value, flag.Name, &p.passed}
		}
		cmd.Flags().AddFlag(flag)
	})
}

// passedFlag notes each value that a flag is given.
type passedFlag struct {
	pflag.Value
	name string
	into *[]string
}

func (f *passedFlag) Set(value string) error {
	*f.into = append(*f.into, "--"+f.name+"="+value)
	return f.Value.Set(value)
}

// roundArgs is the command line of a round.
func (a *app) roundArgs(flags, args []string) []string {
	flags = append(flags, "--json=-", "--state-dir="+a.stateDir, "--log-level="+a.logLevel)
	if a.configPath != "" {
		flags = append(flags, "--config="+a.configPath)
	}
	command := args
	if len(args) > 0 && args[0] == "npx" {
		command = args[1:]
	}
	if slices.Contains(command, "test") && command[0] == playwrightName {
		return slices.Concat(command[:1], flags, command[1:])
	}
	return slices.Concat([]string{"run", "--order=risk"}, flags, []string{"--"}, args)
}

func (a *app) patrol(p *patrolFlags) error {
	if p.run.json == "-" || p.run.junit == "-" {
		return errors.New("a patrol's standard output is for its news: give --json and --junit a file, which each round rewrites")
	}
	if err := p.run.check(); err != nil {
		return err
	}
	keepOutOfGit(a.stateDir)
	p.StateDir, p.Stdout, p.Stderr, p.ShowRounds = a.stateDir, a.stdout, a.stderr, a.logLevel != "off"
	p.OnReport = func(r evidence.Report) error { return a.writeReport(p.run.json, os.O_TRUNC, r, report.JSON) }
	ctx, stop := untilSignal()
	defer stop()
	if code, err := patrol.Run(ctx, p.Options); code != classify.ExitOK {
		return exitError{code, err}
	}
	return nil
}
