package evidence

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"retrial/classify"
)

// maxAttachment is the size of the largest attachment that is kept.
const maxAttachment = 50 * humanize.MByte

// unfinished stands in a folder's name until the verdict does.
const unfinished = "UNFINISHED"

// testFolder is what the store knows of a test that has no verdict yet.
type testFolder struct {
	stem       string // "" until something is worth writing
	runContext RunContext
	attempts   []Attempt
	held       map[int]Capture // by attempt number: clean passes, which are seldom wanted
	wanted     bool            // the author asked for one of its files
	generation int             // of the redactor, when its files were last masked
}

func (s *Store) folder(f *testFolder, label string) string {
	return filepath.Join(s.dir, f.stem+" ["+label+"]")
}

func (s *Store) testFolder(t Test) *testFolder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tests[t.Key()] == nil {
		s.tests[t.Key()] = &testFolder{held: map[int]Capture{}}
	}
	return s.tests[t.Key()]
}

// SaveAttempt writes an attempt's files as soon as it has ended. It masks the attempt in place, and fills its Files
// and Missing. A clean pass is not written unless the settings, an attachment or a later attempt call for it.
func (s *Store) SaveAttempt(t Test, a *Attempt, c Capture) {
	redactor := s.redactor.knowing(c.Raw.Requests)
	masked := redactor.attempt(*a)
	// The verdict compares these across attempts, so they stay as they are until there is one.
	masked.Awaited, masked.LeftPending = a.Awaited, a.LeftPending
	*a = masked

	f := s.testFolder(t)
	f.wanted = f.wanted || slices.ContainsFunc(c.Attachments, func(file Attachment) bool { return file.Always })
	clean := a.Status == classify.StatusPassed && !a.Healed || a.Status == classify.StatusSkipped
	if clean && f.stem == "" && !f.wanted && !s.keepsPasses() {
		f.held[a.Number] = lighten(c)
		f.attempts = append(f.attempts, s.redactor.attempt(*a))
		return
	}
	s.catchUp(t, f)
	s.writeAttempt(f, a, c, redactor)
	f.attempts = append(f.attempts, s.redactor.attempt(*a))
	// Until the verdict, metadata.json says what the test comes to if the run is killed now.
	sofar := stoppedResult(s.run(), t, f.attempts)
	sofar.Apply(f.runContext, time.Now())
	s.check(writeJSON(filepath.Join(s.folder(f, unfinished), metadataFile), s.metadata(s.redactor.result(sofar))))
}

func (s *Store) keepsPasses() bool { return s.settings.All || s.settings.Video == "always" }

// lighten keeps of a clean pass only what is small: its timeline and one picture.
func lighten(c Capture) Capture {
	light := Capture{Raw: c.Raw, Screenshot: c.Screenshot}
	if frames, _, _ := c.Video.cut(); len(frames) > 0 {
		light.Video = &FrameBuffer{frames: []frame{frames[len(frames)-1]}}
	}
	return light
}

// catchUp names a test's folder, and brings its earlier attempts up to date: held ones are written, and written
// ones lose the secrets that have been learnt since.
func (s *Store) catchUp(t Test, f *testFolder) {
	generation := s.redactor.generation()
	if f.stem == "" {
		s.mu.Lock()
		f.stem = s.names.take(folderStem(t), "")
		s.mu.Unlock()
	}
	for i := range f.attempts {
		a := &f.attempts[i]
		dir := filepath.Join(s.folder(f, unfinished), attemptFolder(a.Number))
		if c, held := f.held[a.Number]; held {
			s.writeAttempt(f, a, c, s.redactor.knowing(c.Raw.Requests))
			dropVideo(dir, a)
		} else if generation != f.generation {
			s.maskAgain(dir, a)
		}
	}
	clear(f.held)
	f.generation = generation
}

func (s *Store) writeAttempt(f *testFolder, a *Attempt, c Capture, redactor *Redactor) {
	dir := filepath.Join(s.folder(f, unfinished), attemptFolder(a.Number))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		s.keep(a, rawDataFile, err)
		s.keep(a, screenshotFile, err)
		if s.settings.Video != "off" {
			s.keep(a, videoFile, err)
		}
		return
	}
	frames, end, dropped := c.Video.cut()
	raw := redactor.rawData(c.Raw)
	raw.SchemaVersion, raw.Attempt = SchemaVersion, a.Number
	if dropped > 0 {
		raw.Caps = append(slices.Clip(raw.Caps), fmt.Sprintf("video: %d of %d frames were left out, none of them near the end",
			dropped, dropped+len(frames)))
	}
	s.writeAttachments(dir, a, c.Attachments, redactor)
	for i, step := range raw.Steps {
		if !slices.Contains(a.Files, step.Screenshot) {
			raw.Steps[i].Screenshot = ""
		}
	}
	s.keep(a, rawDataFile, writeJSON(filepath.Join(dir, rawDataFile), raw))
	video := newFilm(frames, end)
	s.writeScreenshot(dir, a, c.Screenshot, video)
	if len(video.frames) == 0 && s.settings.Video != "off" {
		video = video.endingOn(c.Screenshot)
	}
	s.writeFrames(dir, a, video)
}

func (s *Store) writeScreenshot(dir string, a *Attempt, screenshot []byte, video film) {
	path := filepath.Join(dir, screenshotFile)
	if len(screenshot) == 0 && s.patience.Err() == nil {
		screenshot = video.still()
	}
	switch healed := len(a.Heals) - 1; {
	case len(screenshot) > 0:
		a.Missing = slices.DeleteFunc(a.Missing, func(m Missing) bool { return m.File == screenshotFile })
		s.keep(a, screenshotFile, writeFile(path, screenshot))
	case healed >= 0 && slices.Contains(a.Files, a.Heals[healed].Screenshot):
		s.keep(a, screenshotFile, link(filepath.Join(dir, a.Heals[healed].Screenshot), path))
	case len(video.frames) > 0 && s.patience.Err() != nil:
		a.miss(screenshotFile, errHurried.Error())
	default:
		a.miss(screenshotFile, "the browser gave neither a screenshot nor a video frame")
	}
}

func (s *Store) writeFrames(dir string, a *Attempt, video film) {
	switch {
	case s.settings.Video == "off":
	case len(video.frames) == 0:
		a.miss(videoFile, "the browser sent no frames")
	default:
		if err := writeFile(filepath.Join(dir, framesFile), video.marshal()); err != nil {
			s.keep(a, videoFile, err)
		}
	}
}

func (s *Store) writeAttachments(dir string, a *Attempt, attachments []Attachment, redactor *Redactor) {
	names := nameSet{}
	for _, ours := range []string{rawDataFile, screenshotFile, videoFile, playerFile, framesFile} {
		names.take(ours, "")
	}
	for _, file := range attachments {
		name := SafeName(file.Name, 200)
		extension := filepath.Ext(name)
		name = names.take(strings.TrimSuffix(name, extension), extension)
		if data, err := s.attachmentContent(file, redactor); err != nil {
			a.miss(name, why(err))
		} else {
			s.keep(a, name, writeFile(filepath.Join(dir, name), data))
		}
	}
}

func (s *Store) attachmentContent(file Attachment, redactor *Redactor) ([]byte, error) {
	data, size := file.Data, int64(len(file.Data))
	onDisk := data == nil && file.Path != ""
	if onDisk {
		info, err := os.Stat(file.Path)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", filepath.Base(file.Path))
		}
		size = info.Size()
	}
	switch {
	case size > maxAttachment:
		return nil, fmt.Errorf("it has %s, and the limit for one file is %s", humanize.Bytes(uint64(size)), humanize.Bytes(maxAttachment))
	case s.patience.Err() != nil, s.hurried.Load() && size > 1<<20:
		return nil, errHurried
	case onDisk:
		var err error
		if data, err = os.ReadFile(file.Path); err != nil {
			return nil, err
		}
	}
	return redactor.content(data)
}

// maskAgain rewrites an attempt's files. One that cannot be rewritten is removed rather than left with a secret.
func (s *Store) maskAgain(dir string, a *Attempt) {
	for _, name := range slices.Clone(a.Files) {
		path := filepath.Join(dir, name)
		if err := s.maskFile(path); !s.check(err) {
			_ = os.Remove(path)
			a.Files = slices.DeleteFunc(a.Files, func(file string) bool { return file == name })
			a.miss(name, "it could not be masked: "+why(err))
		}
	}
}

func (s *Store) maskFile(path string) error {
	if filepath.Ext(path) == ".png" {
		return nil
	}
	if filepath.Base(path) == rawDataFile {
		var raw RawData
		if err := readJSON(path, &raw); err != nil {
			return err
		}
		return writeJSON(path, s.redactor.rawData(raw))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	masked, err := s.redactor.content(data)
	if err != nil || bytes.Equal(masked, data) {
		return err
	}
	return writeFile(path, masked)
}
