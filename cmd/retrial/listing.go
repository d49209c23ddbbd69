package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

// listingJSON is the --json of a command that lists something. Unlike a run's, it may stand without a file.
type listingJSON struct {
	cmd  *cobra.Command
	path string
	next int // after a bare --json, the index of the argument that follows it; otherwise -1
}

const bareJSON = "FILE"

func (j *listingJSON) addFlag(cmd *cobra.Command) {
	j.cmd, j.next = cmd, -1
	cmd.Flags().VarPF(j, "json", "", "write JSON, to standard output or to a file").NoOptDefVal = bareJSON
}

func (j *listingJSON) String() string { return j.path }
func (j *listingJSON) Type() string   { return "" }

func (j *listingJSON) Set(path string) error {
	if j.path, j.next = path, -1; path == bareJSON {
		j.path, j.next = "-", j.cmd.Flags().NArg()
	}
	return nil
}

// take removes the file of `--json FILE` from the arguments, where the parser has left it.
func (j *listingJSON) take(args []string) []string {
	if j.next < 0 || j.next >= len(args) {
		return args
	}
	j.path = args[j.next]
	return slices.Delete(slices.Clone(args), j.next, j.next+1)
}

// show writes the document, if one was asked for, and the text for people, unless the document has standard output.
func (j *listingJSON) show(a *app, document any, text func(io.Writer)) error {
	if j.path != "-" {
		text(a.stdout)
	}
	err := a.writeReport(j.path, os.O_TRUNC, evidence.Report{}, func(w io.Writer, _ evidence.Report) error {
		return json.NewEncoder(w).Encode(document)
	})
	return troubleWith(err)
}

// versioned begins every JSON document.
type versioned struct {
	SchemaVersion int `json:"schema_version"`
}

var currentVersion = versioned{evidence.SchemaVersion}

// troubleWith gives an error the exit code of the environment, since the command line was sound.
func troubleWith(err error) error {
	if err == nil {
		return nil
	}
	return exitError{classify.ExitEnvironment, err}
}

// fromHistory answers one query, and creates nothing.
func fromHistory[T any](stateDir string, query func(*history.DB) (T, error)) (answer T, err error) {
	db, err := history.OpenReadOnly(stateDir)
	if err != nil {
		return answer, troubleWith(err)
	}
	defer db.Close()
	answer, err = query(db)
	return answer, troubleWith(err)
}

func printNoHistory(w io.Writer, stateDir string) {
	fmt.Fprintf(w, "There is no history in %s yet. Run some tests, or bring in past results with `retrial history import`.\n",
		plainText(stateDir))
}

// printColumns aligns rows. Only the last column may hold wide characters.
func printColumns(w io.Writer, rows [][]string) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plainText(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

// plainText makes a test's or a page's words safe for one line of a terminal.
func plainText(s string) string { return report.Printable(lineBreaks.Replace(s)) }

func briefDuration(milliseconds int64) string {
	d := time.Duration(milliseconds) * time.Millisecond
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", milliseconds)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func howMany(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// verdictCounts is such as "12 SECURE, 1 FLAKY".
func verdictCounts(summary map[classify.Verdict]int) string {
	var counts []string
	for _, verdict := range classify.Verdicts() {
		if summary[verdict] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", summary[verdict], verdict))
		}
	}
	return strings.Join(counts, ", ")
}
