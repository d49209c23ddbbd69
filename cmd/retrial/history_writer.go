package main

import (
	"fmt"
	"io"
	"strings"

	"retrial/evidence"
	"retrial/evidence/history"
	"retrial/evidence/report"
)

// historyWriter writes a run into the history as it goes. Trouble with the database is one notice, never a failure.
type historyWriter struct {
	stateDir string
	console  *report.Console
	db       *history.DB
	runID    string
}

func (h *historyWriter) observe(event evidence.Event) {
	var err error
	switch e := event.(type) {
	case evidence.RunStarted:
		h.runID = e.Run.ID
		if h.db, err = history.Open(h.stateDir); err == nil {
			err = h.db.Begin(e.Run)
		}
	case evidence.TestEnded:
		if h.db != nil {
			err = h.db.Save(h.runID, e.Result)
		}
	}
	h.check(err)
}

// finish completes the run's record, and returns what is new since the run before.
func (h *historyWriter) finish(r evidence.Report) []history.Change {
	if h.db != nil {
		h.check(h.db.End(r))
	}
	if h.db == nil {
		return nil
	}
	if runs, err := h.db.Runs(history.Page{Limit: 1}); err == nil && runs.Total < 2 {
		return nil
	}
	changes, err := h.db.Changes(r.Run.ID)
	h.check(err)
	return changes
}

func (h *historyWriter) check(err error) {
	if err != nil {
		h.console.Observe(evidence.Notice{Text: "this run is not being added to the history: " + err.Error()})
		h.close()
	}
}

func (h *historyWriter) close() {
	if h.db != nil {
		_ = h.db.Close()
		h.db = nil
	}
}

// printChanges names a few tests of each kind of change, and counts the rest.
func printChanges(w io.Writer, changes []history.Change) {
	const shown = 3
	heading := "Since the last run:\n"
	namesakes := map[string]int{} // one test on several browsers or devices
	for _, change := range changes {
		namesakes[change.Test.Title()]++
	}
	for _, kind := range history.Kinds() {
		var titles []string
		for _, change := range changes {
			if change.Kind != kind {
				continue
			}
			title := change.Test.Title()
			if namesakes[title] > 1 {
				title = change.Test.Label()
			}
			titles = append(titles, report.Printable(title))
		}
		if len(titles) == 0 {
			continue
		}
		line := strings.Join(titles[:min(shown, len(titles))], "; ")
		if len(titles) > shown {
			line += fmt.Sprintf("; and %d more", len(titles)-shown)
		}
		fmt.Fprintf(w, "%s  %s (%d): %s\n", heading, kind.Label(), len(titles), line)
		heading = ""
	}
}
