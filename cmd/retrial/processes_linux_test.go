package main

import (
	"crypto/rand"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// family finds the processes that a workspace's runs have started, also after they were orphaned: by a variable
// that they inherit, or by the workspace's own temporary folder in their command line.
type family struct {
	w      *workspace
	mark   string
	groups sync.Map // the process groups in which a member has been seen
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

// members returns each live process's command line. Chromium's helpers overwrite their environment, so they are
// known by the process group of a member.
func (f *family) members() map[int]string {
	commands, marked := map[int]string{}, map[int]bool{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		command, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		if pid == 0 || len(command) == 0 {
			continue
		}
		environment, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ"))
		commands[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		if strings.Contains(commands[pid]+string(environment), f.mark) {
			group, _ := syscall.Getpgid(pid)
			marked[pid] = true
			f.groups.Store(group, true)
		}
	}
	maps.DeleteFunc(commands, func(pid int, _ string) bool {
		group, err := syscall.Getpgid(pid)
		_, related := f.groups.Load(group)
		return err != nil || !marked[pid] && (!related || group == syscall.Getpgrp())
	})
	return commands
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
func (f *family) kills(role string) http.HandlerFunc { return f.signals(role, syscall.SIGKILL) }

func (f *family) signals(role string, signal syscall.Signal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for pid, command := range f.members() {
			renderer := strings.Contains(command, "--type=renderer")
			browser := strings.Contains(command, "--remote-debugging") && !strings.Contains(command, "--type=")
			if role == "renderer" && renderer || role == "browser" && browser {
				_ = syscall.Kill(pid, signal)
			}
		}
		neverAnswers(w, r)
	}
}
