package healing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// Store is a folder with one file of fingerprints for each test. It is safe for concurrent use, also by several
// processes.
type Store struct {
	dir string
	// notes is a folder that is not committed, for what the last run saw and did not store. See keepWording and Settled.
	notes        string
	earlierNotes sync.Map
	// rewritten holds the earlier entries of the files that this Store has changed. See Load.
	rewritten rewritten
}

// Target is the fingerprint for one use of a locator in a test.
type Target struct {
	Key     string `json:"key"`     // unique within the test
	Locator string `json:"locator"` // for whoever reads the file
	Fingerprint
	// Page is a digest of the page on which it was seen, if there is one: see Settled.
	Page string `json:"-"`
}

// Viewer is a browser and a device.
type Viewer struct{ Browser, Device string }

func (v Viewer) String() string { return v.Browser + "/" + v.Device }

// NewStore returns the store in dir, which is made when the first fingerprint is saved. It keeps notes between runs
// in another folder; with "" it keeps none, and never takes in a change of wording alone.
func NewStore(dir, notes string) *Store { return &Store{dir: dir, notes: notes} }

// Load returns a test's fingerprints by key: the viewer's own where the page differs, or else another viewer's.
// They are those from before this Store changed any, so that nothing depends on which worker finishes first.
// A test without a file has none; a damaged or newer file is an error.
func (s *Store) Load(test string, viewer Viewer) (map[string]Fingerprint, error) {
	entries, err := s.original(test)
	found := map[string]Fingerprint{}
	for key, e := range forViewer(entries, viewer) {
		found[key] = e.Fingerprint
	}
	return found, err
}

// Save makes targets the viewer's fingerprints for a test. It writes only if they differ from what Load gives,
// replaces a damaged file, and never touches a newer one. Whatever was stored with a text that has since become a secret
// is dropped, for every viewer.
func (s *Store) Save(test string, viewer Viewer, targets []Target, isSecret func(string) bool) error {
	if s.isSettled(test, viewer, targets) {
		return nil
	}
	leaks := func(e entry) bool { return e.Shows(isSecret) }
	stored, err := s.original(test)
	entries := slices.DeleteFunc(slices.Clone(stored), leaks)
	targets = s.keepWording(test, viewer, entries, lean(targets))
	if err == nil && len(entries) == len(stored) && !s.rewritten.by(test, viewer) && upToDate(entries, viewer, targets) {
		s.settle(test, viewer, targets)
		return nil
	}
	s.rewritten.writing.Lock()
	defer s.rewritten.writing.Unlock()
	defer s.lock()()
	entries, err = s.read(test)
	if err != nil && !errors.Is(err, errDamaged) {
		return err
	}
	s.rewritten.note(test, viewer, entries, err)
	if err = s.write(test, merge(slices.DeleteFunc(slices.Clone(entries), leaks), viewer, targets)); err == nil {
		s.settle(test, viewer, targets)
	}
	return err
}

func (s *Store) original(test string) ([]entry, error) {
	// The file is read first: Save notes the old entries before it writes, so one of the two is the original.
	entries, err := s.read(test)
	if before, ok := s.rewritten.get(test); ok {
		return before.entries, before.err
	}
	return entries, err
}

func (s *Store) read(test string) ([]entry, error) {
	path := s.path(test)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	entries, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", filepath.Join(filepath.Base(s.dir), filepath.Base(path)), err)
	}
	return entries, nil
}

// write replaces the file in one step, so that no reader sees half of it.
func (s *Store) write(test string, entries []entry) error {
	path := s.path(test)
	if len(entries) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, encode(test, entries), 0o666)
}

// lock keeps other processes out while a file is merged. The lock file lies outside the folder, which is committed.
// Without the lock the worst is an update that the next run makes again, so failing to get it is no error.
func (s *Store) lock() (unlock func()) {
	dir, _ := filepath.Abs(s.dir)
	if parent, err := filepath.EvalSymlinks(filepath.Dir(dir)); err == nil {
		dir = filepath.Join(parent, filepath.Base(dir))
	}
	// Folders share 256 lock files, so that these do not pile up.
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("retrial-fingerprints-%d-%s.lock", os.Getuid(), digest(dir)[:2])))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, 2*time.Millisecond)
	return func() { lock.Close() }
}

// path is readable, and the same on every file system: lower-case ASCII, with a digest to keep it unique.
func (s *Store) path(test string) string {
	parts := strings.FieldsFunc(strings.ToLower(test), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	parts = slices.DeleteFunc(parts, func(part string) bool { return slices.Contains([]string{"spec", "yaml", "yml", "ts", "js"}, part) })
	name := cmp.Or(strings.Join(parts, "-"), "test")
	return filepath.Join(s.dir, strings.TrimRight(name[:min(len(name), 60)], "-")+"-"+digest(test)+".json")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
