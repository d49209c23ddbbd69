package evidence

import (
	"os"
	"path/filepath"
	"slices"

	"retrial/classify"
	"retrial/evidence/mask"
)

// level is how much of a test's evidence its result keeps.
type level int

const (
	keepNothing level = iota
	keepBasics        // all but the video
	keepAll           // also the video
)

func (s *Store) level(r Result, f *testFolder) level {
	recovered := r.Latency || !r.Verdict.Routine()
	switch {
	case len(f.attempts) == 0:
		return keepNothing
	case s.keepsPasses(), r.ExitCode != classify.ExitOK, r.Verdict.ExitCode() != classify.ExitOK:
		return keepAll
	case f.wanted, recovered && s.settings.KeepRecovered:
		return keepBasics
	}
	return keepNothing
}

// SaveResult keeps or drops a test's evidence by its verdict, encodes its videos and records the result.
// It masks the result in place, and fills its Evidence and its attempts' Files and Missing.
func (s *Store) SaveResult(r *Result) {
	f := s.testFolder(r.Test)
	s.mu.Lock()
	delete(s.tests, r.Key())
	s.mu.Unlock()
	*r = maskResult(s.redactor, *r)

	if keep := s.level(*r, f); keep != keepNothing {
		s.updateFolder(r.Test, f)
		s.finish(r, f, keep)
		s.record(*r)
		s.mu.Lock()
		s.kept[r.Key()] = f.firstGeneration
		s.mu.Unlock()
		return
	}
	r.Evidence = ""
	for i := range r.AttemptList {
		r.AttemptList[i].Files, r.AttemptList[i].Missing = nil, nil
	}
	dropLostScreenshots(r)
	s.record(*r)
	if f.stem != "" {
		_ = os.RemoveAll(s.folder(f, unfinished))
	}
}

// finish gives a folder its videos, its top-level files and its final name.
func (s *Store) finish(r *Result, f *testFolder, keep level) {
	defer dropLostScreenshots(r)
	for i, a := range r.AttemptList {
		if at := slices.IndexFunc(f.attempts, func(saved Attempt) bool { return saved.Number == a.Number }); at >= 0 {
			r.AttemptList[i].Files, r.AttemptList[i].Missing = f.attempts[at].Files, mask.Record(s.redactor, f.attempts[at].Missing)
		}
	}
	dir := s.folder(f, unfinished)
	if r.Evidence = ""; !exists(dir) {
		return
	}
	r.Evidence = dir
	if keep == keepAll {
		s.record(*r) // encoding takes time, and a kill must not cost the verdict
	}
	for i := range slices.Backward(r.AttemptList) {
		a := &r.AttemptList[i]
		if keep == keepAll {
			s.saveVideo(filepath.Join(dir, attemptFolder(a.Number)), a)
		} else {
			dropVideo(filepath.Join(dir, attemptFolder(a.Number)), a)
		}
	}
	dropLostScreenshots(r)
	s.writeTopLevel(r)
	if folderSize(dir) == 0 { // a full disk can still have room for folders
		r.Evidence = ""
		_ = os.RemoveAll(dir)
	} else if final := s.folder(f, string(r.Verdict)); s.check(os.Rename(dir, final)) {
		r.Evidence = final
	}
}

func (s *Store) writeTopLevel(r *Result) {
	key := r.keyAttempt()
	if key == nil {
		key = &Attempt{}
	}
	note := func(name string, err error) {
		if !s.check(err) {
			key.miss(name, "it could not be written: "+why(err))
		}
	}
	for _, name := range []string{rawDataFile, screenshotFile, videoFile, playerFile} {
		if slices.Contains(key.Files, name) {
			note(name, link(filepath.Join(r.Evidence, attemptFolder(key.Number), name), filepath.Join(r.Evidence, name)))
		}
	}
	var raw RawData
	_ = readJSON(filepath.Join(r.Evidence, rawDataFile), &raw) // the report does without what was lost
	note(reportFile, writeFile(filepath.Join(r.Evidence, reportFile), bugReport(mask.Record(s.redactor, s.run()), *r, raw)))
	note(metadataFile, writeJSON(filepath.Join(r.Evidence, metadataFile), s.metadata(*r)))
}

// dropLostScreenshots makes sure that no heal names a file that is not there.
func dropLostScreenshots(r *Result) {
	check := func(h Heal) Heal {
		if r.HealScreenshot(h) == "" {
			h.Screenshot = ""
		}
		return h
	}
	r.Heals = each(r.Heals, check)
	for i, a := range r.AttemptList {
		r.AttemptList[i].Heals = each(a.Heals, check)
		if f := a.Failure; f != nil && f.Refusal != nil && f.Refusal.Offer != nil {
			*f.Refusal.Offer = check(*f.Refusal.Offer)
		}
	}
}

// metadata is metadata.json: the result, which holds each attempt's checks, and the run that it belongs to.
type metadata struct {
	SchemaVersion int `json:"schema_version"`
	Result
	// Missing gathers what all attempts lack, by paths from the test's folder.
	Missing []Missing `json:"missing"`
	Run     Run       `json:"run"`
}

func (s *Store) metadata(r Result) metadata {
	r.Evidence = "." // the folder gets renamed, uploaded and downloaded
	return metadata{SchemaVersion, r, allMissing(r), mask.Record(s.redactor, s.run())}
}

func allMissing(r Result) []Missing {
	missing := []Missing{}
	for _, a := range r.AttemptList {
		for _, m := range a.Missing {
			missing = append(missing, Missing{attemptFolder(a.Number) + "/" + m.File, m.Reason})
		}
	}
	return missing
}

// each returns a new list with every item changed.
func each[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = change(item)
	}
	return list
}
