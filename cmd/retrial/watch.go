package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"retrial/classify"
	"retrial/specs"
)

// quietPeriod is how long the files must be left alone before a run begins; editors save in several steps.
const quietPeriod = 150 * time.Millisecond

// watch runs the specs, and again after each change in the project, until a signal.
func (a *app) watch(ctx context.Context, f *runFlags) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("--watch: %w", err)
	}
	defer notifier.Close()
	w := watcher{Watcher: notifier}
	for _, own := range []string{a.stateDir, f.json, f.junit} {
		if path, err := filepath.Abs(own); err == nil && own != "" {
			w.ignored = append(w.ignored, path)
		}
	}
	w.addTree(a.config.Root)
	for _, path := range f.selection.Paths {
		w.addTree(filepath.Dir(path))
	}
	for round := *f; ; {
		if _, err := a.runSpecs(ctx, &round); err != nil {
			printError(a.stderr, err)
		}
		if ctx.Err() != nil {
			return exitError{code: classify.ExitSignal}
		}
		w.dropOwnChanges()
		fmt.Fprintln(f.terminal(a), "Watching for changes. Enter runs everything again, and Ctrl-C ends.")
		changed, ok := w.await(ctx)
		if !ok {
			return exitError{code: classify.ExitSignal}
		}
		round.selection.Paths = pathsToRerun(f.selection, a.config, changed)
	}
}

// pathsToRerun returns the changed files if all are specs among those selected, and otherwise the selection's paths.
func pathsToRerun(selection specs.Selection, config specs.Config, changed []string) []string {
	suite, err := specs.Load(selection, config)
	if err != nil || len(changed) == 0 || slices.ContainsFunc(selection.Paths, func(p string) bool { return strings.Contains(filepath.Base(p), ":") }) {
		return selection.Paths
	}
	var paths []string
	for _, path := range changed {
		i := slices.IndexFunc(suite.Tests, func(t specs.Test) bool {
			file, _ := filepath.Abs(t.File)
			return file == path
		})
		if i < 0 {
			return selection.Paths
		}
		paths = append(paths, suite.Tests[i].File)
	}
	return paths
}

type watcher struct {
	*fsnotify.Watcher
	ignored []string // what the run itself writes
	changed []string
}

func (w *watcher) ignores(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") && name != ".env" || name == "node_modules" || strings.HasSuffix(name, "~") ||
		slices.Contains(w.ignored, path)
}

func (w *watcher) addTree(root string) {
	root, _ = filepath.Abs(root)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil
		case path != root && w.ignores(path):
			return filepath.SkipDir
		}
		_ = w.Add(path) // past the system's limit, the folders nearer the root are still watched
		return nil
	})
}

func (w *watcher) note(event fsnotify.Event) {
	if event.Op == fsnotify.Chmod || w.ignores(event.Name) || slices.Contains(w.changed, event.Name) {
		return
	}
	if info, err := os.Stat(event.Name); err == nil && info.IsDir() {
		w.addTree(event.Name)
	}
	w.changed = append(w.changed, event.Name)
}

// dropOwnChanges forgets what changed during a run, apart from YAML files. The app under test writes logs and
// data into the project, and those would start run after run.
func (w *watcher) dropOwnChanges() {
	enough := time.After(quietPeriod) // an app that keeps writing would never let the files settle
	for {
		select {
		case event := <-w.Events:
			w.note(event)
		case <-w.Errors: // a lost event costs one rerun, which Enter makes up for
		case <-enough:
			w.changed = slices.DeleteFunc(w.changed, func(path string) bool {
				return !strings.HasSuffix(path, ".yaml") && !strings.HasSuffix(path, ".yml")
			})
			return
		}
	}
}

// await returns the changed files, none for Enter, and false when ctx ends.
func (w *watcher) await(ctx context.Context) (changed []string, ok bool) {
	defer func() { w.changed = nil }()
	lines := typedLines()
	for {
		var quiet <-chan time.Time
		if len(w.changed) > 0 {
			quiet = time.After(quietPeriod)
		}
		select {
		case event := <-w.Events:
			w.note(event)
		case <-w.Errors: // a lost event costs one rerun, which Enter makes up for
		case <-quiet:
			return w.changed, true
		case _, pressed := <-lines:
			if pressed {
				return nil, true
			}
			lines = nil
		case <-ctx.Done():
			return nil, false
		}
	}
}
