package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"retrial/classify"
	"retrial/evidence/mask"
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
	// The redactor's generations when its first file was written, and when its small files were last masked.
	firstGeneration, lastGeneration int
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

// SaveAttempt writes an attempt's files as soon as it has ended, and fills its Files and Missing. A clean pass is not
// written unless the settings, an attachment or a later attempt call for it. What is written is masked, but the
// attempt itself is not, because the verdict compares it with the others.
func (s *Store) SaveAttempt(t Test, a *Attempt, c Capture) {
	a.Missing = slices.Clone(a.Missing)
	f := s.testFolder(t)
	f.wanted = f.wanted || slices.ContainsFunc(c.Attachments, func(file Attachment) bool { return file.Always })
	clean := a.Status == classify.StatusPassed && !a.Healed || a.Status == classify.StatusSkipped
	if clean && f.stem == "" && !f.wanted && !s.keepsPasses() {
		f.held[a.Number] = withoutLargeFiles(c)
		f.add(*a)
		return
	}
	s.updateFolder(t, f)
	s.writeAttempt(f, a, c)
	f.add(*a)
	// Until the verdict, metadata.json says what the test comes to if the run is killed now.
	sofar := stoppedResult(s.run(), t, f.attempts)
	sofar.Apply(f.runContext, time.Now())
	s.check(writeJSON(filepath.Join(s.folder(f, unfinished), metadataFile), s.metadata(maskResult(s.redactor, sofar))))
}

// add keeps a copy of an attempt, whose lists of files the store goes on changing.
func (f *testFolder) add(a Attempt) {
	a.Files, a.Missing = slices.Clone(a.Files), slices.Clone(a.Missing)
	f.attempts = append(f.attempts, a)
}

func (s *Store) keepsPasses() bool { return s.settings.All || s.settings.Video == "always" }

// withoutLargeFiles reduces the capture of a clean pass to its timeline and one picture.
func withoutLargeFiles(c Capture) Capture {
	light := Capture{Raw: c.Raw, Screenshot: c.Screenshot}
	if frames, _, _ := c.Video.contents(); len(frames) > 0 {
		light.Video = &FrameBuffer{frames: []frame{frames[len(frames)-1]}}
	}
	return light
}

// updateFolder names a test's folder, and brings its earlier attempts up to date: held ones are written, and written
// ones lose the secrets that have been learnt since.
func (s *Store) updateFolder(t Test, f *testFolder) {
	generation := s.redactor.Generation()
	if f.stem == "" {
		s.mu.Lock()
		f.stem = s.names.take(folderStem(t), "")
		s.mu.Unlock()
		f.firstGeneration = generation
	}
	for i := range f.attempts {
		a := &f.attempts[i]
		dir := filepath.Join(s.folder(f, unfinished), attemptFolder(a.Number))
		if c, held := f.held[a.Number]; held {
			s.writeAttempt(f, a, c)
			dropVideo(dir, a)
		} else if generation != f.lastGeneration {
			s.remaskAttempt(dir, a, maxQuickRemask)
		}
	}
	clear(f.held)
	f.lastGeneration = generation
}

func (s *Store) writeAttempt(f *testFolder, a *Attempt, c Capture) {
	mask.LearnRecord(s.redactor, c.Raw)
	mask.LearnRecord(s.redactor, *a)
	dir := filepath.Join(s.folder(f, unfinished), attemptFolder(a.Number))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		s.keep(a, rawDataFile, err)
		s.keep(a, screenshotFile, err)
		if s.settings.Video != "off" {
			s.keep(a, videoFile, err)
		}
		return
	}
	frames, end, dropped := c.Video.contents()
	s.writeAttachments(dir, a, c.Attachments) // first, because they can reveal secrets
	raw := maskRawData(s.redactor, c.Raw)
	raw.SchemaVersion, raw.Attempt = SchemaVersion, a.Number
	if dropped > 0 {
		raw.Caps = append(slices.Clip(raw.Caps), fmt.Sprintf("video: %d of %d frames were left out, none of them near the end",
			dropped, dropped+len(frames)))
	}
	for i, step := range raw.Steps {
		if !slices.Contains(a.Files, step.Screenshot) {
			raw.Steps[i].Screenshot = ""
		}
	}
	s.keep(a, rawDataFile, writeJSON(filepath.Join(dir, rawDataFile), raw))
	if len(raw.Requests) > 0 {
		s.keep(a, harFile, writeJSON(filepath.Join(dir, harFile), newHAR(s.run().Version, a.StartedAt, raw.Requests)))
	}
	video := newClip(frames, end)
	s.writeScreenshot(dir, a, c.Screenshot, video)
	s.writeFrames(dir, a, video, len(c.Screenshot) > 0)
}

func (s *Store) writeScreenshot(dir string, a *Attempt, screenshot []byte, video clip) {
	path := filepath.Join(dir, screenshotFile)
	if len(screenshot) == 0 && s.grace.Err() == nil {
		screenshot = video.lastFrameAsPNG()
	}
	switch healed := len(a.Heals) - 1; {
	case len(screenshot) > 0:
		a.Missing = slices.DeleteFunc(a.Missing, func(m Missing) bool { return m.File == screenshotFile })
		s.keep(a, screenshotFile, writeFile(path, screenshot))
	case healed >= 0 && slices.Contains(a.Files, a.Heals[healed].Screenshot):
		s.keep(a, screenshotFile, link(filepath.Join(dir, a.Heals[healed].Screenshot), path))
	case len(video.frames) > 0 && s.grace.Err() != nil:
		a.miss(screenshotFile, errHurried.Error())
	default:
		a.miss(screenshotFile, "the browser gave neither a screenshot nor a video frame")
	}
}

// writeFrames keeps the frames until the verdict says whether they are wanted. With none, the screenshot will do.
func (s *Store) writeFrames(dir string, a *Attempt, video clip, hasScreenshot bool) {
	switch {
	case s.settings.Video == "off":
	case len(video.frames) == 0 && !hasScreenshot:
		a.miss(videoFile, errNoFrames.Error())
	default:
		if err := writeFile(filepath.Join(dir, framesFile), video.marshal()); err != nil {
			s.keep(a, videoFile, err)
		}
	}
}

func (s *Store) writeAttachments(dir string, a *Attempt, attachments []Attachment) {
	names := nameSet{}
	for _, ours := range []string{rawDataFile, harFile, screenshotFile, videoFile, playerFile, framesFile} {
		names.take(ours, "")
	}
	for _, file := range attachments {
		name := SafeName(file.Name, 200)
		extension := filepath.Ext(name)
		name = names.take(strings.TrimSuffix(name, extension), extension)
		if data, err := s.attachmentContent(file); err != nil {
			a.miss(name, why(err))
		} else {
			s.keep(a, name, writeFile(filepath.Join(dir, name), data))
		}
	}
}

func (s *Store) attachmentContent(file Attachment) ([]byte, error) {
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
	case s.grace.Err() != nil, s.hurried.Load() && size > 1<<20:
		return nil, errHurried
	case onDisk:
		var err error
		if data, err = os.ReadFile(file.Path); err != nil {
			return nil, err
		}
	}
	return s.redactor.File(data)
}
