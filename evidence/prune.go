package evidence

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// removeRun takes run.json last, so that a removal that is cut short is finished by the next run.
func removeRun(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != planFile && os.RemoveAll(filepath.Join(dir, entry.Name())) != nil {
			return
		}
	}
	_ = os.RemoveAll(dir)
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
