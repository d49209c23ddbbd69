package main

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// family finds the processes that a workspace's runs have started, also after they were orphaned: by a variable
// that they inherit, or by the workspace's own temporary folder in their command line.
type family struct {
	w    *workspace
	mark string
}

func (w *workspace) family() *family {
	// Not under t.TempDir: a browser's socket path must stay short.
	mark := "family-" + rand.Text()[:10]
	tmp := filepath.Join(os.TempDir(), mark)
	if err := os.Mkdir(tmp, 0o777); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = os.RemoveAll(tmp) })
	w.env = append(w.env, "TMPDIR="+tmp)
	return &family{w: w, mark: mark}
}

// members returns each live process's command line.
func (f *family) members() map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		command, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		environment, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ"))
		if len(command) > 0 && strings.Contains(string(command)+string(environment), f.mark) {
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

// awaitNone fails if a process is left. The system has no event for another process's orphans, so it looks again
// until they are gone.
func (f *family) awaitNone() {
	f.w.t.Helper()
	deadline := time.After(time.Minute)
	for ticks := time.Tick(20 * time.Millisecond); len(f.members()) > 0; {
		select {
		case <-ticks:
		case <-deadline:
			f.w.t.Fatalf("left running: %v", f.members())
		}
	}
}

// kills is an API that kills the family's Chromium renderers or browsers, and never answers.
func (f *family) kills(role string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for pid, command := range f.members() {
			renderer := strings.Contains(command, "--type=renderer")
			browser := strings.Contains(command, "--remote-debugging") && !strings.Contains(command, "--type=")
			if role == "renderer" && renderer || role == "browser" && browser {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		neverAnswers(w, r)
	}
}
