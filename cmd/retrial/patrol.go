package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/classify"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

// patrol runs a suite again and again, and tells what changes.
type patrol struct {
	*app
	every, roundTimeout     time.Duration
	rounds, keepRounds, top int
	webhookURL              string
	run                     runFlags
	passed                  []string // the flags for each round, as they were typed

	webhook *patrolWebhook
	memory  *patrolMemory
	notices map[string]bool // the subjects of the notices that still hold
}

func patrolCommand(a *app) *cobra.Command {
	p := &patrol{app: a, every: 10 * time.Minute, roundTimeout: 2 * time.Hour, keepRounds: 10_000, top: 5, notices: map[string]bool{}}
	cmd := &cobra.Command{
		Use:   "patrol [flags] [paths | -- playwright test [Playwright's own arguments]]",
		Short: "Keep running a suite, riskiest first, and report only what changes",
		Long: "Runs the suite in rounds, and reports the tests that regressed, recovered or became unstable, to the terminal\n" +
			"and to a webhook in Slack's format. It takes the flags of `retrial run`, and passes them to each round.",
		Example: "  retrial patrol --every 10m --base-url https://staging.example.com\n" +
			"  retrial patrol --every 1h -- playwright test --project=chromium",
	}
	durationFlag(cmd, &p.every, "every", "the time from the start of one round to the start of the next")
	cmd.Flags().StringVar(&p.webhookURL, "webhook", "", "post changes to this `URL`; RETRIAL_WEBHOOK keeps it off the command line")
	countFlag(cmd, &p.rounds, 0, "rounds", "stop after this many rounds (default: at a signal)")
	durationFlag(cmd, &p.roundTimeout, "round-timeout", "stop a round that takes longer than this")
	countFlag(cmd, &p.keepRounds, 0, "keep-rounds", "how many rounds without news stay in the history; 0 keeps all")
	countFlag(cmd, &p.top, 0, "top", "how many tests of the ranking to show; 0 shows all")
	p.borrowRunFlags(cmd)
	var typed []string
	cmd.Args = func(*cobra.Command, []string) error {
		typed = slices.Clone(p.passed) // before variables and retrial.yaml are applied: each round reads those afresh
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := untilSignal()
		defer stop()
		return p.start(ctx, p.roundArgs(typed, args))
	}
	return cmd
}

// borrowRunFlags takes the flags of `retrial run` that make sense unattended, so that a bad one is refused at once.
func (p *patrol) borrowRunFlags(cmd *cobra.Command) {
	var run cobra.Command
	p.run.addFlags(&run)
	cmd.Flags().SortFlags = false
	run.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"list", "watch", "pause-on-failure", "last-failed", "order"}, flag.Name) {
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
func (p *patrol) roundArgs(flags, args []string) []string {
	flags = append(flags, "--json=-", "--state-dir="+p.stateDir, "--log-level="+p.logLevel)
	if p.configPath != "" {
		flags = append(flags, "--config="+p.configPath)
	}
	if len(args) > 1 && args[0] == "npx" && args[1] == "playwright" {
		args = args[1:]
	}
	if len(args) > 1 && args[0] == "playwright" && slices.Contains(args, "test") {
		return slices.Concat(args[:1], flags, args[1:])
	}
	return slices.Concat([]string{"run", "--order=risk"}, flags, []string{"--"}, args)
}

func (p *patrol) start(ctx context.Context, args []string) (err error) {
	if p.every <= 0 || p.roundTimeout <= 0 {
		return errors.New("--every and --round-timeout must be more than 0: write a time such as 10m")
	}
	if p.run.json == "-" || p.run.junit == "-" {
		return errors.New("a patrol's standard output is for its news: give --json and --junit a file, which each round rewrites")
	}
	if err := p.run.check(); err != nil {
		return err
	}
	if p.webhook, err = newPatrolWebhook(p.webhookURL); err != nil {
		return err
	}
	if p.memory, err = openPatrolMemory(p.stateDir); err != nil {
		return troubleWith(err)
	}
	defer p.memory.close()
	fmt.Fprintf(p.stdout, "Patrolling every %s. Ctrl-C stops it.\n", asTyped(p.every))
	p.memory.seed(p.ranking())
	for number := 1; ctx.Err() == nil; number++ {
		next := time.Now().Add(p.every)
		round := p.runRound(ctx, args)
		if ctx.Err() != nil {
			break
		}
		if number == 1 && round.refused {
			return errors.New(round.output)
		}
		p.conclude(number, round)
		if p.deliver(ctx); number == p.rounds {
			return p.undelivered()
		}
		p.rest(ctx, next)
	}
	fmt.Fprintln(p.stdout, "The patrol was stopped.")
	return exitError{classify.ExitSignal, p.undelivered()}
}

// asTyped leaves the zeros off the end of a time: 10m, not 10m0s.
func asTyped(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// conclude tells a round's news, and puts them on disk before any is sent.
func (p *patrol) conclude(number int, round patrolRound) {
	ranking := p.ranking()
	changes, _ := fromHistory(p.stateDir, func(db *history.DB) ([]history.Change, error) { return db.Changes(round.Run.ID) })
	news := p.memory.learn(round, changes, ranking)
	outcome := verdictCounts(round.Summary)
	if outcome == "" {
		outcome = "no test ran"
	}
	fmt.Fprintf(p.stdout, "%s  round %d: %s\n", time.Now().Format(time.DateTime), number, outcome)
	for _, line := range news.lines(0) {
		fmt.Fprintln(p.stdout, "  "+line)
	}
	if own := round.among(ranking.Tests); len(own) > 0 && (number == 1 || len(news.tests) > 0) {
		fmt.Fprintln(p.stdout)
		printRankingTable(p.stdout, own, p.top)
		fmt.Fprintln(p.stdout)
	}
	if news.isEmpty() {
		p.forget(round.Run.ID)
	} else if p.webhook != nil {
		p.memory.post(slackMessage(round.Run, news, time.Now()))
	}
	p.notice("memory", p.memory.save())
	if round.Run.ID != "" {
		p.notice("json", p.writeReport(p.run.json, os.O_TRUNC, round.Report, report.JSON))
	}
}

func (p *patrol) ranking() history.Ranking {
	ranking, err := fromHistory(p.stateDir, (*history.DB).Ranking)
	p.notice("history", err)
	return ranking
}

// forget notes a round without news, and takes the oldest of those out of the history.
func (p *patrol) forget(runID string) {
	if runID == "" || p.keepRounds == 0 {
		return
	}
	p.memory.Quiet = append(p.memory.Quiet, runID)
	extra := len(p.memory.Quiet) - p.keepRounds
	if extra <= 0 {
		return
	}
	db, err := history.Open(p.stateDir)
	if err == nil {
		err = errors.Join(db.Remove(p.memory.Quiet[:extra]...), db.Close())
	}
	p.notice("pruning", err)
	p.memory.Quiet = slices.Delete(p.memory.Quiet, 0, extra)
}

// notice says once what is wrong with something that the patrol can do without.
func (p *patrol) notice(subject string, err error) {
	if err == nil {
		delete(p.notices, subject)
	} else if !p.notices[subject] {
		p.notices[subject] = true
		fmt.Fprintln(p.stderr, "notice:", plainText(err.Error()))
	}
}

// redeliverEvery is how often a failed delivery is tried again between rounds.
const redeliverEvery = time.Minute

func (p *patrol) rest(ctx context.Context, until time.Time) {
	due, retry := time.After(time.Until(until)), time.Tick(redeliverEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			return
		case <-retry:
			p.deliver(ctx)
		}
	}
}

// deliver sends the waiting messages in order, up to the first that fails.
func (p *patrol) deliver(ctx context.Context) {
	for p.webhook != nil && len(p.memory.Outbox) > 0 && ctx.Err() == nil {
		err := p.webhook.send(ctx, p.memory.nextMessage())
		if err != nil {
			if ctx.Err() == nil {
				p.notice("webhook", fmt.Errorf("%w; its messages are kept, and will be sent later", err))
			}
			return
		}
		p.notice("webhook", nil)
		p.memory.Outbox, p.memory.Dropped = slices.Delete(p.memory.Outbox, 0, 1), 0
		p.notice("memory", p.memory.save())
	}
}

func (p *patrol) undelivered() error {
	if p.webhook == nil || len(p.memory.Outbox) == 0 {
		return nil
	}
	return troubleWith(fmt.Errorf("the webhook is still owed %s, which the next patrol in %s will send",
		howMany(len(p.memory.Outbox), "message"), p.stateDir))
}
