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
func (s *Store) record(r Result) {
	line, err := json.Marshal(r)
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
	data, err := os.ReadFile(filepath.Join(dir, journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var results []Result
	for line := range bytes.Lines(data) {
		var r Result
		if json.Unmarshal(line, &r) == nil && slices.Contains(classify.Verdicts(), r.Verdict) {
			results = append(results, r)
		}
	}
	return results, nil
}
