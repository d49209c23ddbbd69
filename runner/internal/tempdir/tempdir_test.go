package tempdir

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

func TestOnlyAFolderWhoseOwnerDiedIsSwept(t *testing.T) {
	parent := t.TempDir()
	made := func() string {
		dir, err := Make(parent, "profile")
		if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "Cookies"), []byte("session"), 0o600)); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	inUse, abandoned, removed := made(), made(), made()
	lock, _ := locks.LoadAndDelete(abandoned)
	_ = lock.(*flock.Flock).Close() // as the system does at a kill
	Remove(removed)
	usersOwn := filepath.Join(parent, "retrial-notes")
	if err := os.Mkdir(usersOwn, 0o700); err != nil {
		t.Fatal(err)
	}
	sweep(parent)
	for dir, want := range map[string]bool{inUse: true, usersOwn: true, abandoned: false, removed: false} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: want it to exist %t, got %v", dir, want, err)
		}
	}
	Remove(inUse)
}
