package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/cmd/internal/listing"
	"retrial/evidence/history"
)

type historyFlags struct {
	by, branch string
	last       int
	all        bool
	json       listingJSON
}

func historyCommand(a *app) *cobra.Command {
	f := historyFlags{by: "run", last: 10}
	cmd := &cobra.Command{
		Use:   "history [test]",
		Short: "Show what changed by run, day or week, or one test's timeline",
		Long: "Shows the last runs, days or weeks, and which tests regressed, recovered, are still broken or got slower.\n" +
			"Given a test's name, its id or a few words of it, shows that test's timeline instead.",
		Example: "  retrial history --by day\n  retrial history \"applies a coupon\"\n  retrial history import results/",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if next := f.json.next; next >= 0 && next < len(args) && namesJSONFile(args[next]) {
				args = f.json.take(args)
			}
			if len(args) == 0 {
				return a.showTrends(f)
			}
			if cmd.Flags().Changed("by") || cmd.Flags().Changed("branch") {
				return fmt.Errorf("--by and --branch are for trends: leave them out to see the timeline of %q", strings.Join(args, " "))
			}
			return a.showTimelines(f, strings.Join(args, " "))
		},
	}
	choiceFlag(cmd, &f.by, "by", "the span of a row; a session is one run", "run", "session", "day", "week")
	countFlag(cmd, &f.last, 1, "last", "how many runs, days or weeks to show")
	cmd.Flags().StringVar(&f.branch, "branch", "", "count only the runs of the branch with this `name`")
	cmd.Flags().BoolVar(&f.all, "all", false, "name every change of every row, not just the first few of the last")
	f.json.addFlag(cmd)
	cmd.AddCommand(importCommand(a))
	return cmd
}

// namesJSONFile tells the file of `--json FILE` from the test of `--json TEST`.
func namesJSONFile(arg string) bool {
	return arg == "-" || filepath.IsAbs(arg) || strings.EqualFold(filepath.Ext(arg), ".json")
}

func (a *app) showTrends(f historyFlags) error {
	q := history.TrendQuery{By: history.Period(strings.Replace(f.by, "session", "run", 1)), Last: f.last, Branch: f.branch}
	if !f.all && f.json.path == "" {
		q.MaxChanges = 10
	}
	buckets, err := fromHistory(a.stateDir, func(db *history.DB) ([]history.Bucket, error) { return db.Trends(q) })
	if err != nil {
		return err
	}
	document := struct {
		versioned
		By      history.Period   `json:"by"`
		Buckets []history.Bucket `json:"buckets"`
	}{currentVersion, q.By, buckets}
	return f.json.show(a, document, func(w io.Writer) {
		switch {
		case len(buckets) > 0:
			printTrends(w, q.By, buckets, f.all)
		case f.branch != "":
			fmt.Fprintf(w, "The history has no run of branch %q.\n", f.branch)
		default:
			printNoHistory(w, a.stateDir)
		}
	})
}

func printTrends(w io.Writer, by history.Period, buckets []history.Bucket, all bool) {
	second := "RUNS"
	if by == history.ByRun {
		second = "COMMIT"
	}
	rows := [][]string{{strings.ToUpper(string(by)), second, "PASSED", "FLAKY", "BROKEN", "OTHER", "TIME", "CHANGES"}}
	for _, b := range buckets {
		about := strconv.Itoa(b.Runs)
		if by == history.ByRun {
			about = listing.Commit(b.LastRun.Commit)
		}
		families := classify.CountFamilies(b.Summary)
		passed := families[classify.FamilyPassed] + families[classify.FamilyHealed]
		flaky, broken := families[classify.FamilyFlaky], families[classify.FamilyBroken]
		var changes []string
		for _, kind := range history.Kinds() {
			if n := b.ChangeCounts[kind]; n > 0 {
				changes = append(changes, fmt.Sprintf("%d %s", n, strings.ToLower(kind.Label())))
			}
		}
		rows = append(rows, []string{bucketName(by, b), about, strconv.Itoa(passed), strconv.Itoa(flaky), strconv.Itoa(broken),
			strconv.Itoa(b.Total - passed - flaky - broken), listing.Duration(b.DurationMS), strings.Join(changes, ", ")})
	}
	listing.Columns(w, rows)
	for i, b := range buckets {
		if len(b.Changes) > 0 && (all || i == len(buckets)-1) {
			fmt.Fprintf(w, "\nIn the %s of %s\n", by, bucketName(by, b))
			printBucketChanges(w, b)
		}
	}
}

func bucketName(by history.Period, b history.Bucket) string {
	if by == history.ByRun {
		return localMinute(b.Start)
	}
	return b.Start.Format(time.DateOnly)
}

func localMinute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func printBucketChanges(w io.Writer, b history.Bucket) {
	for _, kind := range history.Kinds() {
		left := b.ChangeCounts[kind]
		if left > 0 {
			fmt.Fprintf(w, "  %s (%d)\n", kind.Label(), left)
		}
		for _, c := range b.Changes {
			if c.Kind == kind {
				fmt.Fprintf(w, "    %s\n      %s\n", listing.Line(c.Title()), listing.Line(changeDetail(c)))
				left--
			}
		}
		if left > 0 {
			fmt.Fprintf(w, "    and %d more; --all names them\n", left)
		}
	}
}

func changeDetail(c history.Change) string {
	since := localMinute(c.Since.StartedAt)
	if c.Since.Commit != "" {
		since += " (" + listing.Commit(c.Since.Commit) + ")"
	}
	switch c.Kind {
	case history.Slower:
		return fmt.Sprintf("%s; usually %s", listing.Duration(c.DurationMS), listing.Duration(c.UsualMS))
	case history.Recovered:
		return "it had been broken since " + since
	}
	return strings.TrimSuffix("since "+since+": "+c.Message, ": ")
}

func (a *app) showTimelines(f historyFlags, words string) error {
	var tests []history.Test
	timelines, err := fromHistory(a.stateDir, func(db *history.DB) (timelines []history.Timeline, err error) {
		if tests, err = db.Find(words); err != nil || slices.ContainsFunc(tests, func(t history.Test) bool { return t.ID != tests[0].ID }) {
			return nil, err
		}
		for _, t := range tests { // one test, on each browser and device
			timeline, err := db.Timeline(t.ID, t.Browser, t.Device, history.Page{Limit: f.last})
			if err != nil {
				return nil, err
			}
			timelines = append(timelines, timeline)
		}
		return timelines, nil
	})
	switch {
	case err != nil:
		return err
	case len(tests) == 0:
		return fmt.Errorf("no test in the history of %s matches %q\n  `retrial risk` lists the tests that it has", a.stateDir, words)
	case len(timelines) == 0:
		return severalTests(words, tests)
	}
	document := struct {
		versioned
		Timelines []history.Timeline `json:"timelines"`
	}{currentVersion, timelines}
	return f.json.show(a, document, func(w io.Writer) {
		for i, timeline := range timelines {
			if i > 0 {
				fmt.Fprintln(w)
			}
			printTimeline(w, timeline)
		}
	})
}

func severalTests(words string, tests []history.Test) error {
	const shown = 10
	var titles []string
	for _, t := range tests {
		titles = append(titles, listing.Line(t.Title()))
	}
	titles = slices.Compact(titles)
	total := len(titles)
	if total > shown {
		titles = append(titles[:shown], fmt.Sprintf("and %d more", total-shown))
	}
	return fmt.Errorf("%q matches %d tests; give more of one's title:\n  %s", words, total, strings.Join(titles, "\n  "))
}

func printTimeline(w io.Writer, t history.Timeline) {
	fmt.Fprintf(w, "%s\n%s: %s\n\n", listing.Line(t.Test.Label()), english.Plural(t.Runs, "run", ""), listing.Verdicts(t.Summary))
	rows := [][]string{{"RUN", "COMMIT", "VERDICT", "ATTEMPTS", "TIME", "CHANGE", "FAILURE"}}
	for _, e := range slices.Backward(t.Entries) {
		rows = append(rows, []string{localMinute(e.StartedAt), listing.Commit(e.Commit), string(e.Verdict), strconv.Itoa(e.Attempts),
			listing.Duration(e.DurationMS), e.Change.Label(), e.Message})
	}
	listing.Columns(w, rows)
}
