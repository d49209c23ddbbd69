package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSearchDepth reaches the runs in artifacts/shard-1/e2e/.retrial/runs, and a little more.
const maxSearchDepth = 6

// Part is a run that is to be merged.
type Part struct {
	Report
	Path   string // where it was read
	isFile bool
	// isLatest says that it was picked as the last of a state folder, and not named by the user.
	isLatest bool
	earlier  []Run // the finished runs of the same shard before it, newest first
}

// FindParts reads the runs that a path stands for: a JSON report, a run's folder, a state folder, or a folder that
// holds several of these. Of a state folder it takes the last run and, if that is a shard, the last run of each other
// shard of the same suite.
func FindParts(path string) ([]Part, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %s", path, why(err))
	case !info.IsDir() && filepath.Base(path) == planFile && isOurs(filepath.Dir(path)):
		return FindParts(filepath.Dir(path))
	case !info.IsDir():
		part, err := readFilePart(path)
		return []Part{part}, err
	case isOurs(path):
		part, err := readFolderPart(path)
		return []Part{part}, err
	}
	parents, files := search(path)
	var parts []Part
	for _, parent := range parents {
		latest, err := latestParts(parent)
		if err != nil {
			return nil, err
		}
		parts = append(parts, latest...)
	}
	for _, file := range files {
		// A report counts only where its run's folder did not come with it. Other JSON files are not ours to judge.
		part, err := readFilePart(file)
		if err == nil && part.Run.Kind != "merge" && (len(parents) == 0 || fillsGap(parts, part)) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("%w in %s: name JSON reports, run folders or state folders", ErrNoRun, path)
	}
	return parts, nil
}

// LastParts is FindParts for the state folder itself, where no other file is a candidate.
func LastParts(stateDir string) ([]Part, error) {
	parts, err := latestParts(runsDir(stateDir))
	if err == nil && len(parts) == 0 {
		_, err = LastRun(stateDir)
		err = cmp.Or(err, fmt.Errorf("%w in %s", ErrNoRun, stateDir))
	}
	return parts, err
}

func isOurs(dir string) bool {
	var p struct {
		SchemaVersion int `json:"schema_version"`
		Run           struct{ ID string }
		Summary       any // a report that someone has called run.json is no plan
	}
	data, _ := readDocument(filepath.Join(dir, planFile))
	return json.Unmarshal(data, &p) == nil && p.SchemaVersion > 0 && p.Run.ID != "" && p.Summary == nil
}

// search lists the folders under root that hold run folders, and the JSON files outside any run.
func search(root string) (parents, files []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil || name == ".":
		case !entry.IsDir():
			if strings.HasSuffix(name, ".json") {
				files = append(files, path)
			}
		case path == runsDir(ExperimentsDir(filepath.Dir(filepath.Dir(path)))):
			return fs.SkipDir // the runs of experiments are no part of a suite's
		case isOurs(path):
			if !slices.Contains(parents, filepath.Dir(path)) {
				parents = append(parents, filepath.Dir(path))
			}
			return fs.SkipDir
		case entry.Name() == "node_modules", entry.Name() == ".git", strings.Count(name, "/") >= maxSearchDepth:
			return fs.SkipDir
		}
		return nil
	})
	return parents, files
}

// latestParts picks among the run folders in parent. Those of a state folder are a history, of which only the last
// run counts; run folders that someone has put side by side are all meant.
func latestParts(parent string) ([]Part, error) {
	history := filepath.Base(absolute(parent)) == "runs"
	var parts []Part
	var merged []Part
	for _, dir := range slices.Backward(runDirs(parent)) {
		var p plan
		if err := readJSON(filepath.Join(dir, planFile), &p); err != nil {
			if len(parts) == 0 && isOurs(dir) {
				return nil, err // the last run is of a newer version; an older one is no answer
			}
			continue
		}
		next := Part{Report: Report{Run: p.Run}}
		if history && exists(filepath.Join(dir, resultsFile)) {
			noteEarlier(parts, p.Run)
		}
		// Another run may be sharing the state folder, but a shard that is still going has to be waited for.
		stillGoing := p.Run.Shard == nil && isRunning(dir)
		wanted := !history || !stillGoing && (len(parts) == 0 || fillsGap(parts, next))
		if !wanted || p.Run.Kind == "merge" && (merged != nil || len(parts) > 0) {
			continue
		}
		part, err := readFolderPart(dir)
		part.isLatest = history
		switch {
		case err != nil:
			return nil, err
		case p.Run.Kind == "merge":
			merged = []Part{part}
		case history && merged != nil && len(parts) == 0 && !slices.Contains(merged[0].Run.MergedFrom, p.Run.ID):
			return merged, nil // its shards ran elsewhere
		default:
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return merged, nil
	}
	return parts, nil
}

// fillsGap reports whether next is a shard of the same suite as the parts, and one that they lack.
func fillsGap(parts []Part, next Part) bool {
	return len(parts) > 0 && next.Run.Shard != nil && mismatch(parts[0].Run, next.Run) == "" &&
		!slices.ContainsFunc(parts, func(p Part) bool { return p.Run.Shard != nil && p.Run.Shard.Index == next.Run.Shard.Index })
}

func readFolderPart(dir string) (Part, error) {
	if isRunning(dir) {
		return Part{}, errors.New(dir + " is still going: wait for it to end")
	}
	report, err := ReadRun(dir)
	return Part{Report: report, Path: dir}, err
}

// readFilePart reads a JSON report, and looks for its evidence beside it before it looks where that used to be.
func readFilePart(file string) (Part, error) {
	report, err := ReadReport(file)
	for i, r := range report.Results {
		if r.Evidence == "" {
			continue
		}
		recorded := strings.Split(strings.ReplaceAll(r.Evidence, `\`, "/"), "/")
		runDir := recorded[:len(recorded)-1]
		var candidates []string
		for start := range len(runDir) + 1 {
			candidates = append(candidates, absolute(filepath.Join(filepath.Dir(file), filepath.Join(runDir[start:]...))))
		}
		// Only a run's own folder will do: a report must not be able to have any folder copied.
		candidates = slices.DeleteFunc(append(candidates, absolute(filepath.Dir(r.Evidence))), func(dir string) bool {
			return !exists(filepath.Join(dir, planFile))
		})
		relocate(&report.Results[i], candidates...)
	}
	return Part{Report: report, Path: file, isFile: true}, err
}
