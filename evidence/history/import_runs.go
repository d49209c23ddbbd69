package history

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/history/internal/junit"
)

// maxGapInRun is the longest pause between the files of one run.
const maxGapInRun = 30 * time.Minute

// importedRun is a run that is put together from files. Surefire writes one for each class, Cypress and WebdriverIO
// one for each spec, and a sharded job one for each shard.
type importedRun struct {
	run      evidence.Run
	exitCode int
	end      time.Time
	folders  map[string]bool
	tests    map[string]bool
}

// runOf returns the run that a file belongs to, or nil if it begins one. That is the latest run of its folder or, for
// a new folder, of any, provided that it was still going and has none of the file's tests.
func (im *Importer) runOf(path string, file junit.File) *importedRun {
	im.runs = slices.DeleteFunc(im.runs, func(r *importedRun) bool {
		start := file.Other.Run.StartedAt
		return start.Sub(r.end) > maxGapInRun || r.run.StartedAt.Sub(start) > maxGapInRun
	})
	var latest *importedRun
	for _, r := range slices.Backward(im.runs) {
		if r.folders[filepath.Dir(path)] {
			latest = r
			break
		}
		if latest == nil {
			latest = r
		}
	}
	if latest == nil || slices.ContainsFunc(file.Other.Results, func(r evidence.Result) bool { return latest.tests[r.Key()] }) {
		return nil
	}
	return latest
}

// with returns the run as it is once the file has joined; a nil run is a new one. Files that say when they began may
// have run side by side, and the others are taken to follow each other.
func (r *importedRun) with(path string, file junit.File, timed bool) importedRun {
	part := file.Other.Run
	end := part.StartedAt.Add(time.Duration(part.DurationMS) * time.Millisecond)
	folders := map[string]bool{filepath.Dir(path): true}
	if r == nil {
		part.ID, part.Kind = part.StartedAt.UTC().Format("20060102-150405-")+file.Digest[:12], "import"
		return importedRun{part, file.Other.ExitCode, end, folders, map[string]bool{}}
	}
	maps.Copy(folders, r.folders)
	joined := importedRun{r.run, classify.Worst(r.exitCode, file.Other.ExitCode), r.end, folders, r.tests}
	if end.After(r.end) {
		joined.end = end
	}
	if joined.run.DurationMS += part.DurationMS; timed {
		joined.run.DurationMS = joined.end.Sub(r.run.StartedAt).Milliseconds()
	}
	return joined
}

// keep notes a file that was stored.
func (im *Importer) keep(earlier *importedRun, joined importedRun, file junit.File) {
	for _, r := range file.Other.Results {
		joined.tests[r.Key()] = true
	}
	if earlier == nil {
		im.runs = append(im.runs, &joined)
	} else {
		*earlier = joined
	}
}
