package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// patrolVersion is the version of patrol.json.
const patrolVersion = 1

// maxOutbox is how many messages wait for the webhook. Beyond that the oldest are dropped, and counted.
const maxOutbox = 200

// patrolMemory is what the patrol has said and still has to say. It lives in the state folder, so that a restart
// neither repeats nor loses anything.
type patrolMemory struct {
	Version int                       `json:"schema_version"`
	Trouble string                    `json:"trouble,omitempty"`
	Tests   map[string]patrolStanding `json:"tests"`
	Outbox  []string                  `json:"outbox,omitempty"`
	Dropped int                       `json:"dropped,omitempty"`
	Quiet   []string                  `json:"quiet_rounds,omitempty"` // run ids, oldest first

	unstableBefore map[string]bool
	path           string
	lock           *flock.Flock
}

type patrolStanding struct {
	Broken   bool `json:"broken,omitempty"`
	Unstable bool `json:"unstable,omitempty"`
}

func openPatrolMemory(stateDir string) (*patrolMemory, error) {
	m := &patrolMemory{path: filepath.Join(stateDir, "patrol.json"), lock: flock.New(filepath.Join(stateDir, "patrol.lock"))}
	if err := os.MkdirAll(stateDir, 0o777); err != nil {
		return nil, fmt.Errorf("a patrol needs a state folder that it can write: %w", err)
	}
	if locked, err := m.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("a patrol needs a state folder that it can write: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another patrol is using %s: stop it, or give this one another --state-dir", stateDir)
	}
	if err := m.load(); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *patrolMemory) load() error {
	data, err := os.ReadFile(m.path)
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	switch {
	case m.Version > patrolVersion:
		return fmt.Errorf("a newer retrial wrote %s: upgrade retrial, or choose another --state-dir", m.path)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s cannot be read: %w\n  remove it to start afresh; the history is not affected", m.path, err)
	}
	if m.Version = patrolVersion; m.Tests == nil {
		m.Tests = map[string]patrolStanding{}
	}
	return nil
}

func (m *patrolMemory) close() { _ = m.lock.Close() }

// save replaces the file whole, even across a power cut.
func (m *patrolMemory) save() error {
	file, err := os.Create(m.path + ".new")
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(m), file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(file.Name(), m.path)
	}
	if err != nil {
		return fmt.Errorf("the patrol may repeat or lose news if it is restarted: %w", err)
	}
	return nil
}

func (m *patrolMemory) post(message string) {
	m.Outbox = append(m.Outbox, message)
	extra := max(len(m.Outbox)-maxOutbox, 0)
	m.Outbox, m.Dropped = slices.Delete(m.Outbox, 0, extra), m.Dropped+extra
}

func (m *patrolMemory) nextMessage() string {
	if m.Dropped == 0 {
		return m.Outbox[0]
	}
	return fmt.Sprintf("%s\nThe %s before this one could not be delivered; see `retrial history --all`.", m.Outbox[0], howMany(m.Dropped, "message"))
}
