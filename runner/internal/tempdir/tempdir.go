// Package tempdir makes temporary folders that the next run removes if this one is killed. A browser's profile
// and downloads may hold a login, so they must not be left lying about.
package tempdir

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const (
	prefix = "retrial-"
	// lockName is a file in each folder. Its owner keeps it locked, and the system frees the lock when the owner
	// dies. It is empty until it has been locked.
	lockName = "in-use.lock"
)

var (
	locks sync.Map // by folder, its *flock.Flock
	swept sync.Map // the parents that this process has swept
)

// Make makes a private folder in parent, or for "" in the system's temporary folder. Give it to Remove afterwards.
func Make(parent, purpose string) (string, error) {
	parent = cmp.Or(parent, os.TempDir())
	if _, done := swept.LoadOrStore(parent, true); !done {
		sweep(parent)
	}
	dir, err := os.MkdirTemp(parent, prefix+purpose+"-")
	if err != nil {
		return "", err
	}
	// Where files cannot be locked, the folder is still usable, and is never swept.
	lock := flock.New(filepath.Join(dir, lockName))
	if lock.Lock() == nil {
		locks.Store(dir, lock)
		_ = os.Truncate(lock.Path(), 1)
	}
	return dir, nil
}

// Remove removes a folder that Make returned.
func Remove(dir string) {
	lock, _ := locks.LoadAndDelete(dir)
	held, _ := lock.(*flock.Flock)
	remove(dir, held)
}

// remove takes the lock's file last, so that the next sweep finishes what could not be removed now.
func remove(dir string, lock *flock.Flock) {
	emptied := true
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != lockName && os.RemoveAll(filepath.Join(dir, entry.Name())) != nil {
			emptied = false
		}
	}
	if lock != nil {
		_ = lock.Close()
	}
	if emptied {
		_ = os.RemoveAll(dir)
	}
}

// sweep removes the folders whose owners have died.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
		if info, err := os.Lstat(lock.Path()); err != nil || info.Size() != 1 {
			continue
		}
		if free, _ := lock.TryLock(); free {
			remove(dir, lock)
		}
	}
}
