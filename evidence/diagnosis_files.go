package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"retrial/evidence/internal/text"
)

// DiagnosisFile holds a test's diagnosis, in the test's folder.
const DiagnosisFile = "diagnosis.json"

// ExperimentsDir is the folder of a state folder's experiments. Their runs have it as their own state folder.
func ExperimentsDir(stateDir string) string { return filepath.Join(stateDir, "experiments") }

// AttemptFile is the path of one of an attempt's files. It is empty when the result has no evidence.
func (r Result) AttemptFile(attempt int, name string) string {
	if r.Evidence == "" {
		return ""
	}
	return filepath.Join(r.Evidence, attemptFolder(attempt), name)
}

// RawData reads the timeline of one of the result's attempts.
func (r Result) RawData(attempt int) (raw RawData, err error) {
	return raw, readJSON(r.AttemptFile(attempt, rawDataFile), &raw)
}

const diagnosisHeading = "\n## Diagnosis\n"

// SaveDiagnosis keeps a diagnosis with a result's evidence, if it has any, in place of an earlier one. In report.md it
// becomes the first section.
func SaveDiagnosis(r Result, d Diagnosis) error {
	if r.Evidence == "" {
		return nil
	}
	err := writeJSON(filepath.Join(r.Evidence, DiagnosisFile), struct {
		SchemaVersion int `json:"schema_version"`
		Diagnosis
	}{SchemaVersion, d})
	if err != nil {
		return err
	}
	path := filepath.Join(r.Evidence, reportFile)
	report, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		report = fmt.Appendf(nil, "# %s: %s\n", r.Verdict, prose(r.Title()))
	} else if err != nil {
		return err
	}
	head, sections := cutAtSection(string(report))
	if earlier, found := strings.CutPrefix(sections, diagnosisHeading); found {
		_, sections = cutAtSection(earlier)
	}
	return writeFile(path, []byte(head+diagnosisHeading+"\n"+d.markdown()+"\n"+sections))
}

func cutAtSection(markdown string) (before, from string) {
	if i := strings.Index(markdown, "\n## "); i >= 0 {
		return markdown[:i], markdown[i:]
	}
	return markdown, ""
}

func (d Diagnosis) markdown() string {
	var points []string
	for _, point := range d.Points() {
		points = append(points, strings.ToUpper(point[0][:1])+point[0][1:], prose(point[1]))
	}
	var out document
	out.add(fmt.Sprintf("Cause: **%s**. %s", prose(d.Finding()), prose(d.Explanation)), bullets(points...), block("sh", text.Line(d.Reproduce)))
	if len(d.Failing) > 0 {
		rows := [][]string{{"When it fails", "When it passes"}}
		for i := range max(len(d.Failing), len(d.Passing)) {
			rows = append(rows, []string{occurrenceCell(d.Failing, i), occurrenceCell(d.Passing, i)})
		}
		out.add(text.Table(rows))
	}
	return strings.Join(out, "\n\n")
}

func occurrenceCell(order []Occurrence, i int) string {
	if i >= len(order) {
		return ""
	}
	cell := text.Cell(text.Shorten(order[i].Text, maxReportLine))
	if order[i].Role != "" {
		cell = "**" + cmp.Or(strings.TrimSpace(cell), "…") + "**"
	}
	return fmt.Sprintf("%d ms: %s", order[i].AtMS, cell)
}
