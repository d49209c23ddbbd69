package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"retrial/classify"
	"retrial/evidence/mask"
)

// plan is run.json. It marks a folder as a run's, and its version covers the journal beside it.
type plan struct {
	SchemaVersion int    `json:"schema_version"`
	Run           Run    `json:"run"`
	Tests         []Test `json:"tests,omitempty"` // until results.json takes over
	Bytes         int64  `json:"bytes,omitempty"` // the folder's size, once pruning has measured it
}

// Plan records tests that the run means to do, so that after a kill it is known which never finished.
func (s *Store) Plan(tests []Test) {
	s.logMu.Lock()
	s.plan.Tests = append(s.plan.Tests, tests...)
	err := writeJSON(filepath.Join(s.dir, planFile), mask.Record(s.redactor, s.plan))
	s.logMu.Unlock()
	s.check(err)
}

func (s *Store) run() Run { return s.plan.Run } // never changes after Open

// record appends a result to the journal. A later line for the same test replaces an earlier one.
func (s *Store) record(r Result) { s.addLine(r) }

// Started notes that a test has begun, by a line of the journal that has no verdict.
func (s *Store) Started(t Test) { s.addLine(t) }

func (s *Store) addLine(entry any) {
	line, err := json.Marshal(entry)
	s.logMu.Lock()
	if err == nil && s.journal != nil {
		// The newline comes first, so that a line torn by a full disk cannot spoil the next.
		_, err = s.journal.Write(append([]byte{'\n'}, line...))
	}
	s.logMu.Unlock()
	s.check(err)
}

// readJournal returns the results in the order in which they were written, without torn lines.
func readJournal(dir string) ([]Result, error) {
	lines, err := journalLines(dir)
	return slices.DeleteFunc(lines, func(r Result) bool { return !slices.Contains(classify.Verdicts(), r.Verdict) }), err
}

func journalLines(dir string) ([]Result, error) {
	data, err := os.ReadFile(filepath.Join(dir, journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var lines []Result
	for line := range bytes.Lines(data) {
		var r Result
		if json.Unmarshal(line, &r) == nil {
			lines = append(lines, r)
		}
	}
	return lines, nil
}

// Progress tells of a run that is still going which tests have begun, by Test.Key, and for each whether it has
// finished. It returns nil for any other run.
func Progress(dir string) (finished map[string]bool) {
	if !isRunning(dir) {
		return nil
	}
	finished = map[string]bool{}
	lines, _ := journalLines(dir) // ReadRun reports a journal that cannot be read
	for _, r := range lines {
		finished[r.Key()] = finished[r.Key()] || r.Verdict != ""
	}
	return finished
}
