// Package patrol runs a suite in rounds, and tells the terminal and a webhook what changes.
package patrol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"retrial/classify"
	"retrial/cmd/internal/listing"
	"retrial/evidence"
	"retrial/evidence/history"
)

// Options say what a patrol runs, how often, and whom it tells.
type Options struct {
	RoundArgs    []string // the arguments with which this program runs one round, and writes its JSON to standard output
	Every        time.Duration
	RoundTimeout time.Duration
	Rounds       int // 0 is no limit
	KeepRounds   int // how many rounds without news stay in the history; 0 keeps all
	Top          int // how many tests of the ranking are shown; 0 shows all
	Webhook      string
	StateDir     string

	Stdout, Stderr io.Writer
	ShowRounds     bool // copy what each round prints to Stderr
	// OnReport gets the report of each round. Its error becomes a notice.
	OnReport func(evidence.Report) error
}

type patrol struct {
	Options
	webhook *webhook // nil when there is none
	memory  *memory
	notices map[string]bool // the subjects of the notices that still hold
}

// Run patrols until its rounds are done or ctx ends. It returns the program's exit code, and what to print with it.
func Run(ctx context.Context, options Options) (exitCode int, err error) {
	p := &patrol{Options: options, notices: map[string]bool{}}
	if p.Every <= 0 || p.RoundTimeout <= 0 {
		return classify.ExitUsage, errors.New("--every and --round-timeout must be more than 0: write a time such as 10m")
	}
	if p.webhook, err = newWebhook(p.Webhook); err != nil {
		return classify.ExitUsage, err
	}
	if p.memory, err = openMemory(p.StateDir); err != nil {
		return classify.ExitEnvironment, err
	}
	defer p.memory.close()
	fmt.Fprintf(p.Stdout, "Patrolling every %s. Ctrl-C stops it.\n", asTyped(p.Every))
	ranking, _ := p.readHistory("")
	p.memory.seed(ranking)
	for number := 1; ctx.Err() == nil; number++ {
		next := time.Now().Add(p.Every)
		round := p.runRound(ctx)
		if ctx.Err() != nil {
			break
		}
		if number == 1 && round.refused {
			return classify.ExitUsage, errors.New(round.output)
		}
		p.conclude(number, round)
		if p.deliver(ctx); number == p.Rounds {
			if err := p.undelivered(); err != nil {
				return classify.ExitEnvironment, err
			}
			return classify.ExitOK, nil
		}
		p.rest(ctx, next)
	}
	fmt.Fprintln(p.Stdout, "The patrol was stopped.")
	return classify.ExitSignal, p.undelivered()
}

// asTyped leaves the zeros off the end of a time: 10m, not 10m0s.
func asTyped(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// conclude tells a round's news, and puts them on disk before any is sent.
func (p *patrol) conclude(number int, round roundResult) {
	ranking, changes := p.readHistory(round.Run.ID)
	news := p.memory.learn(round, changes, ranking)
	outcome := listing.Verdicts(round.Summary)
	if outcome == "" {
		outcome = "no test ran"
	}
	fmt.Fprintf(p.Stdout, "%s  round %d: %s\n", time.Now().Format(time.DateTime), number, outcome)
	for _, line := range news.lines(0) {
		fmt.Fprintln(p.Stdout, "  "+line)
	}
	if own := round.among(ranking.Tests); len(own) > 0 && (number == 1 || len(news.tests) > 0) {
		fmt.Fprintln(p.Stdout)
		listing.Ranking(p.Stdout, own, p.Top)
		fmt.Fprintln(p.Stdout)
	}
	if news.isEmpty() {
		p.forget(round.Run.ID)
	} else if p.webhook != nil {
		p.memory.post(slackMessage(round.Run, news, time.Now()))
	}
	p.notice("memory", p.memory.save())
	if round.Run.ID == "" { // so that the last round's report does not stand in for this one's
		round.Run = evidence.NewRun("specs", "", "")
		round.Errors = []evidence.RunError{{Message: round.failure, ExitCode: classify.ExitEnvironment}}
		round.Tally()
	}
	p.notice("json", p.OnReport(round.Report))
}

// readHistory returns the ranking, and what a run changed. Both are empty if the history cannot be read.
func (p *patrol) readHistory(runID string) (ranking history.Ranking, changes []history.Change) {
	db, err := history.OpenReadOnly(p.StateDir)
	if err == nil {
		defer db.Close()
		ranking, err = db.Ranking()
		changes, _ = db.Changes(runID) // a round that ran no test is not in the history
	}
	p.notice("history", err)
	return ranking, changes
}

// forget notes a round without news, and takes the oldest of those out of the history.
func (p *patrol) forget(runID string) {
	if runID == "" || p.KeepRounds == 0 {
		return
	}
	p.memory.Quiet = append(p.memory.Quiet, runID)
	extra := len(p.memory.Quiet) - p.KeepRounds
	if extra <= 0 {
		return
	}
	db, err := history.Open(p.StateDir)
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
		fmt.Fprintln(p.Stderr, "notice:", listing.Line(err.Error()))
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
