package evidence

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// A secret can be learnt after a file that holds it was written. This file masks such files again.

// maxQuickRemask is the size of the largest file that is masked again at each retry. Larger ones wait for the run's end.
const maxQuickRemask = 1 << 20

// remaskResult masks a finished test's folder again, if a secret has been learnt since its first file was written.
// The result itself is masked already.
func (s *Store) remaskResult(r *Result) {
	s.mu.Lock()
	generation, kept := s.kept[r.Key()]
	s.mu.Unlock()
	if !kept || r.Evidence == "" || generation == s.redactor.Generation() {
		return
	}
	for i := range r.AttemptList {
		a := &r.AttemptList[i]
		s.remaskAttempt(filepath.Join(r.Evidence, attemptFolder(a.Number)), a, math.MaxInt64)
	}
	for _, name := range []string{rawDataFile, reportFile, metadataFile} {
		_ = os.Remove(filepath.Join(r.Evidence, name)) // if it cannot be written anew, the old one must not stay
	}
	s.writeTopLevel(r)
}

// remaskAttempt rewrites an attempt's files of up to maxBytes. One that cannot be rewritten is removed rather than
// left with a secret.
func (s *Store) remaskAttempt(dir string, a *Attempt, maxBytes int64) {
	for _, name := range a.Files {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err != nil || info.Size() > maxBytes || isPicture(name) {
			continue
		}
		if err := s.remaskFile(path); !s.check(err) {
			_ = os.Remove(path)
			a.Files = slices.DeleteFunc(slices.Clone(a.Files), func(file string) bool { return file == name })
			a.miss(name, "it could not be masked: "+why(err))
		}
	}
}

func isPicture(name string) bool {
	return name == videoFile || name == playerFile || filepath.Ext(name) == ".png"
}

func (s *Store) remaskFile(path string) error {
	if filepath.Base(path) == rawDataFile {
		var raw RawData
		if err := readJSON(path, &raw); err != nil {
			return err
		}
		return writeJSON(path, maskRawData(s.redactor, raw))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	masked, err := s.redactor.File(data)
	if err != nil || bytes.Equal(masked, data) {
		return err
	}
	return writeFile(path, masked)
}
