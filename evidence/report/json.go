// Package report presents a run: in a terminal, as JSON, as JUnit XML and to GitHub Actions.
package report

import (
	"encoding/json"
	"io"

	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// JSON writes the report as --json promises it.
func JSON(w io.Writer, r evidence.Report) error {
	r.SchemaVersion = evidence.SchemaVersion
	r.Results = append([]evidence.Result{}, r.Results...)
	for i, result := range r.Results {
		r.Results[i].Heals = append([]evidence.Heal{}, result.Heals...)
		r.Results[i].AttemptList = append([]evidence.Attempt{}, result.AttemptList...)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// Printable makes text safe for a terminal and a CI log: colour codes are dropped, other control characters but
// newline and tab are spelt out, and workflow commands are broken up.
func Printable(s string) string { return text.Printable(s) }

// ShellQuote makes s one word for a POSIX shell.
func ShellQuote(s string) string { return text.ShellQuote(s) }
