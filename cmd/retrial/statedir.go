package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence/history"
)

// keepOutOfGit has the state folder ignore itself, since evidence shows whatever the app showed. It leaves alone a
// folder that may hold the user's own files, such as that of --state-dir ., and there covers only the runs.
func keepOutOfGit(stateDir string) {
	if !ignoreAll(stateDir, filepath.Base(stateDir) == defaultStateDir || holdsOnly(stateDir, isStateEntry)) {
		runs := filepath.Join(stateDir, "runs")
		ignoreAll(runs, holdsOnly(runs, runFolderName.MatchString))
	}
}

var runFolderName = regexp.MustCompile(`^\d{8}-\d{6}-[0-9a-f]+$`)

func isStateEntry(name string) bool {
	return name == "runs" || name == "last-passes.json" || name == "experiments" || strings.HasPrefix(name, history.FileName) || strings.HasPrefix(name, "patrol.")
}

// holdsOnly is also true of a folder that does not exist yet.
func holdsOnly(dir string, ours func(name string) bool) bool {
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !ours(entry.Name()) })
}

// ignoreAll gives a folder that is ours a .gitignore, and reports whether it has one. Trouble with writing is left
// for the evidence to report.
func ignoreAll(dir string, ours bool) bool {
	path := filepath.Join(dir, ".gitignore")
	if existing, err := os.ReadFile(path); err == nil || !ours {
		return ours || string(existing) == ignoreEverything
	}
	return os.MkdirAll(dir, 0o777) == nil && os.WriteFile(path, []byte(ignoreEverything), 0o666) == nil
}

const ignoreEverything = "# retrial's history and evidence stay out of git.\n*\n"
