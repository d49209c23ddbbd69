package evidence

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // the player
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retrial/evidence/internal/text"
)

const encodeDeadline = time.Minute

var (
	//go:embed player/player.html
	playerPage string
	//go:embed player/player.js
	playerScript string

	errNoFFmpeg = errors.New("ffmpeg is not installed")
	errNoFrames = errors.New("the browser sent no frames")
	errHurried  = errors.New("the run was stopping")
)

// saveVideo turns the frames in an attempt's folder into video.webm, or else into video.html.
func (s *Store) saveVideo(dir string, a *Attempt) {
	path := filepath.Join(dir, framesFile)
	defer os.Remove(path)
	if !exists(path) {
		// Either the attempt says why, or a run that was killed later had made the video already.
		for _, name := range []string{videoFile, playerFile} {
			if exists(filepath.Join(dir, name)) && !slices.Contains(a.Files, name) {
				a.Files = append(a.Files, name)
			}
		}
		return
	}
	err := s.encode(dir)
	if err == nil {
		a.Files = append(a.Files, videoFile)
		return
	}
	a.miss(videoFile, why(err))
	if s.keep(a, playerFile, writePlayer(dir)) && !errors.Is(err, errHurried) {
		s.noticeOnce("video", fmt.Sprintf("videos are saved as %s, because %s", playerFile, why(err)))
	}
}

func (s *Store) encode(dir string) error {
	ffmpeg, err := exec.LookPath("ffmpeg")
	if err != nil {
		return errNoFFmpeg
	}
	select {
	case s.encoders <- struct{}{}:
		defer func() { <-s.encoders }()
	case <-s.grace.Done():
		return errHurried
	}
	f, err := readClip(dir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(s.grace, encodeDeadline, fmt.Errorf("ffmpeg took more than %s", encodeDeadline))
	defer cancel()
	fit := fmt.Sprintf("scale=%[1]d:%[2]d:force_original_aspect_ratio=decrease,format=yuv420p,pad=%[1]d:%[2]d:0:0:gray",
		f.size.X, f.size.Y)
	command := exec.CommandContext(ctx, ffmpeg, "-nostdin", "-y", "-loglevel", "error",
		"-threads", "1", "-probesize", "32", "-f", "ivf", "-i", "pipe:", "-vf", fit, "-an",
		// Frames come only when the page changes. A time base of 1 ms keeps each at its own time.
		"-enc_time_base", "1:1000", "-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8", "-threads", "1",
		"-b:v", "2M", "-qmin", "4", "-qmax", "24", "-g", "30", "-f", "webm", videoFile+partial)
	command.Dir, command.Stdin, command.WaitDelay = dir, bytes.NewReader(f.marshal()), 200*time.Millisecond
	path := filepath.Join(dir, videoFile)
	defer os.Remove(path + partial)
	if out, err := command.CombinedOutput(); err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
		return cmp.Or(context.Cause(ctx), fmt.Errorf("ffmpeg failed: %s", cmp.Or(text.Shorten(said, 200), err.Error())))
	}
	return os.Rename(path+partial, path)
}

func readClip(dir string) (clip, error) {
	data, err := os.ReadFile(filepath.Join(dir, framesFile))
	if err != nil {
		return clip{}, err
	}
	f, err := unmarshalClip(data)
	if err != nil {
		return clip{}, err
	}
	screenshot, _ := os.ReadFile(filepath.Join(dir, screenshotFile)) // without one, the clip ends as it is
	if f = f.endingOn(screenshot); len(f.frames) == 0 {
		return clip{}, errNoFrames
	}
	return f, nil
}

func writePlayer(dir string) error {
	f, err := readClip(dir)
	if err != nil {
		return err
	}
	var images bytes.Buffer
	for i, next := range f.frames {
		hidden := " hidden"
		if i == len(f.frames)-1 {
			hidden = "" // where scripts may not run, the failure is what shows
		}
		fmt.Fprintf(&images, "<img%s alt=\"\" data-at=\"%d\" src=\"data:image/jpeg;base64,%s\">\n",
			hidden, next.at.Milliseconds(), base64.StdEncoding.EncodeToString(next.jpeg))
	}
	page := strings.NewReplacer("<!-- frames -->", images.String(), "/* script */", playerScript).Replace(playerPage)
	return writeFile(filepath.Join(dir, playerFile), []byte(page))
}

func dropVideo(dir string, a *Attempt) {
	_ = os.Remove(filepath.Join(dir, framesFile))
	a.Missing = slices.DeleteFunc(a.Missing, func(m Missing) bool { return m.File == videoFile })
}
