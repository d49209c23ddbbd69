package patrol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// memoryVersion is the version of patrol.json.
const memoryVersion = 1

// maxOutbox is how many messages wait for the webhook. Beyond that the oldest are dropped, and counted.
const maxOutbox = 200

// memory is what the patrol has said and still has to say. It lives in the state folder, so that a restart
// neither repeats nor loses anything.
type memory struct {
	Version int                  `json:"schema_version"`
	Trouble string               `json:"trouble,omitempty"`
	Tests   map[string]testState `json:"tests"`
	Outbox  []string             `json:"outbox,omitempty"`
	Dropped int                  `json:"dropped,omitempty"`
	Quiet   []string             `json:"quiet_rounds,omitempty"` // run ids, oldest first

	// refused counts the messages at the start of the outbox that the webhook has refused. They are kept for a
	// restart with a corrected URL, until a later message shows that the URL is right.
	refused        int
	unstableBefore map[string]bool
	path           string
	lock           *flock.Flock
}

type testState struct {
	Broken   bool `json:"broken,omitempty"`
	Unstable bool `json:"unstable,omitempty"`
}

func openMemory(stateDir string) (*memory, error) {
	m := &memory{path: filepath.Join(stateDir, "patrol.json"), lock: flock.New(filepath.Join(stateDir, "patrol.lock"))}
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

func (m *memory) load() error {
	data, err := os.ReadFile(m.path)
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	switch {
	case m.Version > memoryVersion:
		return fmt.Errorf("a newer retrial wrote %s: upgrade retrial, or choose another --state-dir", m.path)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s cannot be read: %w\n  remove it to start afresh; the history is not affected", m.path, err)
	}
	if m.Version = memoryVersion; m.Tests == nil {
		m.Tests = map[string]testState{}
	}
	return nil
}

func (m *memory) close() { _ = m.lock.Close() }

// save replaces the file whole, even across a power cut.
func (m *memory) save() error {
	data, err := json.Marshal(m)
	if err == nil {
		err = maybe.WriteFile(m.path, data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("the patrol may repeat or lose news if it is restarted: %w", err)
	}
	return nil
}

func (m *memory) post(message string) {
	m.Outbox = append(m.Outbox, message)
	extra := max(len(m.Outbox)-maxOutbox, 0)
	m.Outbox, m.Dropped, m.refused = slices.Delete(m.Outbox, 0, extra), m.Dropped+extra, max(m.refused-extra, 0)
}

// nextMessage is the first that has not been refused, with a count of those that were lost before it.
func (m *memory) nextMessage() string {
	message := m.Outbox[m.refused]
	if lost := m.Dropped + m.refused; lost > 0 {
		message += fmt.Sprintf("\nThe %s before this one could not be delivered; see `retrial history --all`.", english.Plural(lost, "message", ""))
	}
	return message
}

// delivered takes the next message out of the outbox, with the refused ones before it.
func (m *memory) delivered() {
	m.Outbox, m.Dropped, m.refused = slices.Delete(m.Outbox, 0, m.refused+1), 0, 0
}
