package trial

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2/maybe"

	"retrial/evidence"
)

const (
	passesFile    = "last-passes.json"
	passesVersion = 1
	maxMarks      = 50     // of one test
	maxPasses     = 10_000 // tests; those that passed longest ago are forgotten first
)

// lastPasses remembers what each test's last passing run did without: see classify.Facts.Tolerance. Tests and marks
// are stored as hashes of masked text, so the file holds no address and no secret. It is safe for concurrent use.
type lastPasses struct {
	path string
	mask func(string) string

	stored func() map[string]lastPass // as the run found them
	mu     sync.Mutex
	fresh  map[string]lastPass
}

type lastPass struct {
	Day   string   `json:"day"`
	Marks []string `json:"marks"`
}

type passesDocument struct {
	Version int                 `json:"version"`
	Tests   map[string]lastPass `json:"tests"`
}

func openPasses(stateDir string, mask func(string) string) *lastPasses {
	p := &lastPasses{path: filepath.Join(stateDir, passesFile), mask: mask, fresh: map[string]lastPass{}}
	p.stored = sync.OnceValue(func() map[string]lastPass {
		tests, _ := p.read() // save reports a file that it must leave alone
		return tests
	})
	return p
}

// read takes a damaged file for an empty one, since the next passes rebuild it.
func (p *lastPasses) read() (map[string]lastPass, error) {
	data, err := os.ReadFile(p.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var document passesDocument
	if json.Unmarshal(data, &document) != nil || document.Tests == nil {
		return map[string]lastPass{}, nil
	}
	if document.Version > passesVersion {
		return nil, fmt.Errorf("%s was written by a newer retrial", p.path)
	}
	return document.Tests, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

func passKey(t evidence.Test) string {
	t.Repeat = 0
	return digest(t.Key())
}

// of returns the test for a mark of a test's last pass, or nil if that had none.
func (p *lastPasses) of(t evidence.Test) func(mark string) bool {
	p.mu.Lock()
	pass, passedInThisRun := p.fresh[passKey(t)]
	p.mu.Unlock()
	if !passedInThisRun {
		pass = p.stored()[passKey(t)]
	}
	if len(pass.Marks) == 0 {
		return nil
	}
	return func(mark string) bool { return slices.Contains(pass.Marks, digest(p.mask(mark))) }
}

func (p *lastPasses) remember(t evidence.Test, marks []string) {
	pass := lastPass{Day: time.Now().UTC().Format(time.DateOnly)}
	for _, mark := range marks[:min(len(marks), maxMarks)] {
		pass.Marks = append(pass.Marks, digest(p.mask(mark)))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fresh[passKey(t)] = pass
}

// save lays this run's passes over the file as it is now, which another run may have written meanwhile.
func (p *lastPasses) save() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	tests, err := p.read()
	if err != nil {
		return err
	}
	changed := false
	for key, pass := range p.fresh {
		old := tests[key]
		changed = changed || !slices.Equal(old.Marks, pass.Marks) || len(pass.Marks) > 0 && old.Day != pass.Day
		if tests[key] = pass; len(pass.Marks) == 0 {
			delete(tests, key)
		}
	}
	if !changed {
		return nil
	}
	newestFirst := slices.SortedFunc(maps.Keys(tests), func(a, b string) int { return cmp.Compare(tests[b].Day, tests[a].Day) })
	for _, key := range newestFirst[min(len(newestFirst), maxPasses):] {
		delete(tests, key)
	}
	data, _ := json.Marshal(passesDocument{passesVersion, tests})
	return maybe.WriteFile(p.path, data, 0o666)
}
