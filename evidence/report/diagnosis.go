package report

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"

	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// Diagnoses shows `retrial diagnose` at work. On a terminal one line says what is being tried; elsewhere each run
// leaves a line.
type Diagnoses struct {
	w io.Writer
	terminal
}

// NewDiagnoses writes to w.
func NewDiagnoses(w io.Writer) Diagnoses { return Diagnoses{w, detect(w, os.Getenv)} }

const eraseLine = "\r\x1b[K"

// Begin announces a test.
func (d Diagnoses) Begin(t evidence.Test) {
	fmt.Fprintf(d.w, "\n%s\n", columns("diagnosing "+text.Line(t.Title()), text.Line(where(t))))
}

// Run shows a run that begins, or with its outcome one that has ended.
func (d Diagnoses) Run(number, budget int, trying, outcome string) {
	line := fmt.Sprintf("  run %d of at most %d: %s", number, budget, text.Line(text.Shorten(trying, maxLineBytes)))
	if d.size != nil && outcome == "" {
		width, _ := d.size()
		fmt.Fprint(d.w, eraseLine, d.paint(dim, runewidth.Truncate(line, width-1, "…")))
	} else if d.size == nil && outcome != "" {
		fmt.Fprintf(d.w, "%s: %s\n", line, outcome)
	}
}

// End shows what was found. folder is the test's evidence, and may be empty.
func (d Diagnoses) End(found evidence.Diagnosis, folder string) {
	if d.size != nil {
		fmt.Fprint(d.w, eraseLine)
	}
	lines := []string{"", columns(d.paint(styleOf(found.Verdict), string(found.Verdict)),
		d.paint(bold, text.Line(found.Title()))+": "+text.Line(found.Finding()), d.paint(dim, text.Count(found.Runs, "run")))}
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, "  "+d.paint(dim, label)+text.Line(text.Shorten(value, maxLineBytes)))
		}
	}
	add("", found.Explanation)
	for _, point := range found.Points() {
		add(point[0]+": ", point[1])
	}
	add("reproduce: ", found.Reproduce)
	if folder != "" {
		add("kept in: ", text.ShellQuote(text.Relative(folder)))
	}
	fmt.Fprintln(d.w, strings.Join(lines, "\n"))
}

// diagnoseCommand is the command that looks for the cause of a flaky result.
func diagnoseCommand(r evidence.Result) string { return "retrial diagnose " + text.ShellQuote(r.Name) }
