package evidence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"retrial/classify"
)

// ErrNoRun says that a folder holds no run.
var ErrNoRun = errors.New("no run found")

// LastRun reads the newest run of a state folder that was not refused and is not still going.
func LastRun(stateDir string) (Report, error) {
	_, report, err := FindLastRun(stateDir)
	return report, err
}

// FindLastRun is LastRun with the run's folder, which need not be named after it.
func FindLastRun(stateDir string) (dir string, report Report, err error) {
	dirs := runDirs(runsDir(stateDir))
	for _, dir := range slices.Backward(dirs) {
		if isRunning(dir) {
			continue
		}
		if report, err := ReadRun(dir); !report.Refused() {
			return dir, report, err
		}
	}
	if slices.ContainsFunc(dirs, isRunning) {
		return "", Report{}, fmt.Errorf("%w in %s but one that is still going: wait for it to end", ErrNoRun, stateDir)
	}
	return "", Report{}, fmt.Errorf("%w in %s: run some tests first, or name the state folder with --state-dir", ErrNoRun, stateDir)
}

// runDirs lists the run folders in a folder, oldest first.
func runDirs(parent string) []string {
	entries, _ := os.ReadDir(parent)
	var dirs []string
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); entry.IsDir() && isRunDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func isRunDir(dir string) bool {
	return exists(filepath.Join(dir, planFile)) || exists(filepath.Join(dir, resultsFile))
}

// isRunning relies on the system, which frees a lock when its process dies, however it dies.
func isRunning(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// ReadRun reads a run's folder, wherever it has been moved to, and changes nothing in it. For a run that was killed or
// is still going it rebuilds the report: a test without a result gets the verdict that its attempts so far give.
func ReadRun(dir string) (Report, error) {
	dir = absolute(dir)
	report, err := ReadReport(filepath.Join(dir, resultsFile))
	if errors.Is(err, fs.ErrNotExist) {
		report, err = rebuild(dir)
	}
	if err != nil {
		return Report{}, err
	}
	for i := range report.Results {
		relocate(&report.Results[i], dir)
	}
	return report, nil
}

// ReadReport reads the file that --json writes.
func ReadReport(path string) (Report, error) {
	var report Report
	if err := readJSON(path, &report); err != nil {
		return Report{}, err
	}
	if report.Run.ID == "" || report.Summary == nil && report.Results == nil {
		return Report{}, fmt.Errorf("%s is not the report of a run: use the file that --json writes", path)
	}
	for _, r := range report.Results {
		if !slices.Contains(classify.Verdicts(), r.Verdict) {
			return Report{}, fmt.Errorf("%s is damaged: test %q has the verdict %q", path, r.Name, r.Verdict)
		}
	}
	return report, nil
}

// relocate points a result at its folder in the first of the run folders that has it, or at nothing.
func relocate(r *Result, runDirs ...string) {
	name := baseName(r.Evidence)
	r.Evidence = ""
	if !strings.HasSuffix(name, "]") {
		return
	}
	// A kill can come between the renaming of a folder and the journal's line about it.
	renamed := strings.TrimSuffix(name, "["+unfinished+"]") + "[" + string(r.Verdict) + "]"
	for _, dir := range runDirs {
		for _, name := range []string{name, renamed} {
			if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() && baseName(name) == name {
				r.Evidence = filepath.Join(dir, name)
				return
			}
		}
	}
}

func rebuild(dir string) (Report, error) {
	var p plan
	if err := readJSON(filepath.Join(dir, planFile), &p); errors.Is(err, fs.ErrNotExist) {
		return Report{}, fmt.Errorf("%w in %s: it has neither %s nor %s", ErrNoRun, dir, resultsFile, planFile)
	} else if err != nil {
		return Report{}, err
	}
	finished, err := readJournal(dir)
	if err != nil {
		return Report{}, err
	}
	report := Report{Run: p.Run}
	report.Run.Killed = true
	places, done := map[string]int{}, map[string]bool{}
	put := func(r Result) {
		if _, seen := places[r.Key()]; !seen {
			places[r.Key()] = len(report.Results)
			report.Results = append(report.Results, r)
		}
		report.Results[places[r.Key()]] = r
		if end := r.StartedAt.Add(time.Duration(r.DurationMS) * time.Millisecond); end.After(p.Run.StartedAt) {
			report.Run.DurationMS = max(report.Run.DurationMS, end.Sub(p.Run.StartedAt).Milliseconds())
		}
	}
	for _, t := range p.Tests {
		r := stoppedResult(p.Run, t, nil)
		r.Reason = "the run was killed before it had a result"
		put(r)
	}
	for _, r := range unfinishedResults(dir) {
		put(r)
	}
	for _, r := range finished {
		put(r)
		done[r.Key()] = true
	}
	state := fmt.Sprintf("run %s did not reach its end: %d of %d tests had finished", p.Run.ID, len(done), len(places))
	if report.Tally(); report.ExitCode == classify.ExitOK && (len(done) < len(places) || len(places) == 0) {
		report.Errors = []RunError{{Message: state, ExitCode: classify.ExitEnvironment}}
	} else {
		report.Notices = []string{state}
	}
	report.Tally()
	return report, nil
}

func unfinishedResults(dir string) []Result {
	entries, _ := os.ReadDir(dir)
	var results []Result
	for _, entry := range entries {
		var m metadata
		if strings.HasSuffix(entry.Name(), "]") && readJSON(filepath.Join(dir, entry.Name(), metadataFile), &m) == nil &&
			slices.Contains(classify.Verdicts(), m.Verdict) {
			m.Evidence = entry.Name()
			results = append(results, m.Result)
		}
	}
	return results
}

// stoppedResult is what a test comes to when the run ends after these attempts.
func stoppedResult(run Run, t Test, attempts []Attempt) Result {
	facts := classify.Test{Stopped: true}
	for _, a := range attempts {
		facts.Attempts, facts.Marked = append(facts.Attempts, a.Attempt), facts.Marked || a.UnderKnownIssue
	}
	return NewResult(t, attempts, classify.Decide(facts, run.Rule), run.FailOn)
}
