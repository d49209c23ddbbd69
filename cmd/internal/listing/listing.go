// Package listing words the tables and figures that the commands print.
package listing

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"retrial/classify"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

// Columns aligns rows. Only the last column may hold wide characters.
func Columns(w io.Writer, rows [][]string) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

// Line makes a test's or a page's words safe for one line of a terminal.
func Line(s string) string { return report.Printable(lineBreaks.Replace(s)) }

// Duration is such as "80ms", "1.5s" or "2m5s".
func Duration(milliseconds int64) string {
	d := time.Duration(milliseconds) * time.Millisecond
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", milliseconds)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Verdicts is such as "12 SECURE, 1 FLAKY".
func Verdicts(summary map[classify.Verdict]int) string {
	var counts []string
	for _, verdict := range classify.Verdicts() {
		if summary[verdict] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", summary[verdict], verdict))
		}
	}
	return strings.Join(counts, ", ")
}

// Commit is the start of a commit's hash, or "-" for none.
func Commit(commit string) string { return cmp.Or(fmt.Sprintf("%.7s", commit), "-") }

// Ranking shows the first top tests, or all for 0.
func Ranking(w io.Writer, tests []history.Ranked, top int) {
	shown := tests[:min(cmp.Or(top, len(tests)), len(tests))]
	rows := [][]string{{"RISK", "FLIPS", "BREAKS", "TIME", "RUNS", "TEST"}}
	for _, t := range shown {
		rows = append(rows, []string{percent(t.PredictedRisk), percent(t.FlipRate), percent(t.BreakRate),
			fmt.Sprintf("%s (%s)", Duration(t.MeanMS), percent(t.TimeShare)), strconv.Itoa(t.Runs), t.Label()})
		if why := t.Why; t.Unstable {
			rows = append(rows, []string{"", "", "", "", "", "  unstable: " + why})
		} else if t.Failures > 0 {
			rows = append(rows, []string{"", "", "", "", "", "  " + why})
		}
	}
	Columns(w, rows)
	if more := len(tests) - len(shown); more > 0 {
		fmt.Fprintf(w, "and %d more; `retrial risk --top 0` shows all\n", more)
	}
}

// percent never rounds to none or to all.
func percent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "<1%"
	case share > 0.99 && share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
