package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// prune removes the runs beside the current one that are too old, and then the oldest until all fit in MaxBytes.
// It touches only folders whose run.json names them, and never a run that is still going.
func prune(current string, settings Settings, now time.Time) {
	dirs := runDirs(filepath.Dir(current))
	if len(dirs) < 2 {
		return
	}
	total := folderSize(current)
	for _, dir := range slices.Backward(dirs) {
		var p plan
		if dir == current || readJSON(filepath.Join(dir, planFile), &p) != nil || p.Run.ID != filepath.Base(dir) || isRunning(dir) {
			continue
		}
		if now.Sub(p.Run.StartedAt) > settings.MaxAge {
			removeRun(dir)
			continue
		}
		if p.Bytes == 0 {
			// Each run is walked once in its life. By now its index.html is there too.
			p.Bytes = folderSize(dir)
			_ = writeJSON(filepath.Join(dir, planFile), p)
		}
		if total += p.Bytes; total > settings.MaxBytes {
			removeRun(dir)
		}
	}
}

// The names that retrial gives to the files of each kind of folder. Pruning deletes no others.
var (
	runFiles     = []string{journalFile, lockFile, resultsFile, "index.html"}
	attemptFiles = []string{rawDataFile, screenshotFile, videoFile, playerFile, framesFile, harFile}
	testFiles    = append([]string{reportFile, DiagnosisFile, metadataFile}, attemptFiles...)

	testFolderName    = regexp.MustCompile(` \[[A-Z_]+\]$`)
	attemptFolderName = regexp.MustCompile(`^attempt-\d+$`)
	// halfWritten matches the name under which a file is written, before it gets its own.
	halfWritten = regexp.MustCompile(`^\.(.+?)\d+$|^(.+)` + regexp.QuoteMeta(partial) + `$`)
)

// removeRun deletes what retrial wrote in a run's folder, and leaves whatever someone has put beside it.
// It takes run.json last, so that a removal that is cut short is finished by the next run.
func removeRun(dir string) {
	var failures []error
	for _, test := range subfolders(dir, testFolderName) {
		failures = append(failures, removeTest(test))
	}
	if errors.Join(append(failures, removeFiles(dir, runFiles))...) == nil {
		_ = removeFiles(dir, []string{planFile})
	}
}

func removeTest(dir string) error {
	if strings.HasSuffix(dir, "["+unfinished+"]") { // its run was killed, perhaps before it had listed its files
		for _, attempt := range subfolders(dir, attemptFolderName) {
			_ = os.RemoveAll(attempt)
		}
	}
	var m metadata
	_ = readJSON(filepath.Join(dir, metadataFile), &m)
	names := slices.Clone(attemptFiles)
	for _, a := range m.AttemptList {
		names = append(names, a.Files...)
	}
	for _, attempt := range subfolders(dir, attemptFolderName) {
		if err := removeFiles(attempt, names); err != nil {
			return err
		}
	}
	return removeFiles(dir, testFiles)
}

// subfolders follows no link.
func subfolders(dir string, name *regexp.Regexp) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && name.MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// removeFiles deletes the files with these names, and then the folder if that has emptied it.
func removeFiles(dir string, names []string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		meant := halfWritten.ReplaceAllString(entry.Name(), "$1$2")
		if !entry.IsDir() && (slices.Contains(names, entry.Name()) || slices.Contains(names, meant)) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	_ = os.Remove(dir)
	return err
}

// folderSize counts a linked file under each of its names, as an upload or a copy would.
func folderSize(dir string) int64 {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
