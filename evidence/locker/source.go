package locker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history"
)

// storedRun is a run as its folder has it or, once that is gone, as the history remembers it.
type storedRun struct {
	evidence.Report
	id         string // in links; a folder that was copied in need not be named after its run
	dir        string // its folder among the runs; empty when there is none
	unfinished bool
	going      bool // it is unfinished, and its process is alive
}

const (
	resultsFile = "results.json"
	planFile    = "run.json"
)

// run finds the run that the request's path names.
func (v *visit) run() (storedRun, error) { return v.runByID(v.request.PathValue("run")) }

func (v *visit) runByID(id string) (storedRun, error) {
	var unreadable error
	for _, dir := range []string{id, filepath.Base(evidence.RunDir("", id))} {
		if v.isRunFolder(dir) {
			run, err := v.readFolder(dir)
			if run.id = id; err == nil {
				return run, nil
			}
			unreadable = err
			break
		}
	}
	if run, renamed := v.renamedRun(id); renamed && unreadable == nil {
		return run, nil
	}
	run, ok := v.rememberedRun(id)
	if !ok {
		return run, cmp.Or[error](unreadable, notFound(fmt.Sprintf("This state folder has no run %q.", id)))
	}
	if unreadable != nil {
		run.Errors = append(run.Errors, evidence.RunError{Message: "This is the run as the history has it: " + unreadable.Error()})
	}
	return run, nil
}

// renamedRun finds a run in a folder that is not named after it.
func (v *visit) renamedRun(id string) (storedRun, bool) {
	for _, dir := range v.strays(v.runFolders()) {
		if summary, err := v.folderSummary(dir); err == nil && summary.Run.ID == id {
			run, err := v.readFolder(dir)
			run.id = id
			return run, err == nil
		}
	}
	return storedRun{}, false
}

// result finds the run and the test that the request's path names.
func (v *visit) result() (storedRun, evidence.Result, error) {
	run, err := v.run()
	if err != nil {
		return run, evidence.Result{}, err
	}
	wanted := v.request.PathValue("test")
	is := func(r evidence.Result) bool { return slug(r.Test) == wanted }
	if i := slices.IndexFunc(run.Results, is); i >= 0 {
		return run, run.Results[i], nil
	}
	// The history may know a test under a browser that the run did not name.
	if remembered, ok := v.rememberedRun(run.id); ok {
		if i := slices.IndexFunc(remembered.Results, is); i >= 0 {
			return run, remembered.Results[i], nil
		}
	}
	return run, evidence.Result{}, notFound("This run has no such test.")
}

func (v *visit) folder(run storedRun, r evidence.Result) folder {
	if run.dir == "" || r.Evidence == "" {
		return folder{}
	}
	return openFolder(v.runs, run.dir+"/"+folderName(r), "/files/")
}

func (v *visit) isRunFolder(dir string) bool {
	if v.runs == nil || strings.ContainsAny(dir, `/\`) || dir == "." {
		return false
	}
	return slices.ContainsFunc([]string{resultsFile, planFile}, func(name string) bool {
		_, err := fs.Stat(v.runs, dir+"/"+name)
		return err == nil
	})
}

// reportCache keeps the report that was read last, since a reader goes through one run's pages.
type reportCache struct {
	sync.Mutex
	version string
	report  evidence.Report
}

func (v *visit) readFolder(dir string) (storedRun, error) {
	info, err := fs.Stat(v.runs, dir+"/"+resultsFile)
	run := storedRun{id: dir, dir: dir, unfinished: errors.Is(err, fs.ErrNotExist)}
	if err := v.staysInside(dir, run.unfinished); err != nil {
		return run, err
	}
	if err != nil {
		// Asked first, so that a test that finishes in between is still called running.
		finished := evidence.Progress(filepath.Join(v.runsDir(), dir))
		run.Report, err = evidence.ReadRun(filepath.Join(v.runsDir(), dir))
		run.showProgress(finished)
		return run, err
	}
	cache := &v.lastRead
	cache.Lock()
	defer cache.Unlock()
	if version := fmt.Sprint(dir, info.Size(), info.ModTime()); version != cache.version {
		report, err := evidence.ReadRun(filepath.Join(v.runsDir(), dir))
		if err != nil {
			return run, err
		}
		cache.version, cache.report = version, report
	}
	run.Report = cache.report
	return run, nil
}

// staysInside checks the files that evidence.ReadRun will read, because that follows symbolic links anywhere.
func (v *visit) staysInside(dir string, unfinished bool) error {
	names := []string{resultsFile}
	if unfinished {
		names = append(names, planFile, "journal.jsonl")
		entries, _ := fs.ReadDir(v.runs, dir)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), "]") {
				names = append(names, entry.Name()+"/metadata.json")
			}
		}
	}
	for _, name := range names {
		info, err := fs.Stat(v.runs, path.Join(dir, name))
		if !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.Mode().IsRegular()) {
			return fmt.Errorf("%s/%s is not a readable file inside the state folder", dir, name)
		}
	}
	return nil
}

// folderSummary reads no further into a run's results than its summary.
func (v *visit) folderSummary(dir string) (storedRun, error) {
	run := storedRun{id: dir, dir: dir}
	if v.staysInside(dir, false) != nil {
		return v.readFolder(dir)
	}
	file, err := v.runs.Open(dir + "/" + resultsFile)
	if err != nil {
		return v.readFolder(dir)
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	wanted := map[json.Token]any{"schema_version": &run.SchemaVersion, "run": &run.Run, "exit_code": &run.ExitCode, "summary": &run.Summary}
	_, err = decoder.Token()
	for err == nil && len(wanted) > 0 {
		var key json.Token
		if key, err = decoder.Token(); err == nil {
			err = decoder.Decode(cmp.Or[any](wanted[key], new(json.RawMessage)))
			delete(wanted, key)
		}
	}
	// A merge that lacks a shard is in no history, and only its errors say so.
	if err != nil || run.SchemaVersion != evidence.SchemaVersion || run.Run.Kind == "merge" && run.ExitCode != classify.ExitOK {
		return v.readFolder(dir)
	}
	return run, nil
}

func (v *visit) rememberedRun(id string) (storedRun, bool) {
	page, ok := ask(v, func(db *history.DB) (history.ResultPage, error) { return db.Results(id, history.ResultQuery{}) })
	run := fromHistory(page.Run)
	for _, r := range page.Results {
		result := evidence.Result{Test: testOf(r.Test, r.Repeat), Verdict: r.Verdict, Reason: r.Message, Attempts: r.Attempts,
			Signature: r.Signature, Evidence: r.Evidence, DurationMS: r.DurationMS, KeyAttempt: -1}
		run.Results = append(run.Results, result)
	}
	return run, ok
}

func fromHistory(r history.Run) storedRun {
	run := storedRun{id: r.ID, unfinished: !r.Finished}
	run.Run = evidence.Run{ID: r.ID, Kind: r.Kind, StartedAt: r.StartedAt, DurationMS: r.DurationMS, Commit: r.Commit, Branch: r.Branch}
	run.ExitCode, run.Summary = r.ExitCode, r.Summary
	var shard evidence.Shard
	if _, err := fmt.Sscanf(r.Shard, "%d/%d", &shard.Index, &shard.Count); err == nil {
		run.Run.Shard = &shard
	}
	if r.Error != "" {
		run.Errors = []evidence.RunError{{Message: r.Error}}
	}
	return run
}

func testOf(t history.Test, repeat int) evidence.Test {
	return evidence.Test{ID: t.ID, File: t.File, Suite: t.Suite, Name: t.Name, Browser: t.Browser, Device: t.Device, Repeat: repeat}
}
