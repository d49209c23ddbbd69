package evidence

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAReelIsBoundedAndKeepsItsEnd(t *testing.T) {
	bulk := make([]byte, 300<<10)
	rapid.Check(t, func(t *rapid.T) {
		count, size := rapid.IntRange(1, 1500).Draw(t, "frames"), rapid.IntRange(1, len(bulk)).Draw(t, "bytes")
		var buffer FrameBuffer
		for i := range count {
			buffer.Add(bulk[:size], time.Duration(i))
		}
		frames, _, dropped := buffer.contents()
		if len(frames)*size > maxBufferBytes || len(frames) > maxBufferFrames || len(frames)+dropped != count || frames[0].at != 0 {
			t.Fatalf("%d frames, %d dropped", len(frames), dropped)
		}
		for i := 1; i < len(frames); i++ {
			gap := int(frames[i].at - frames[i-1].at)
			if i > len(frames)/2+1 && gap != 1 || gap > 1+6*count/len(frames) {
				t.Fatalf("a gap of %d before frame %d of %d", gap, i, len(frames))
			}
		}
		if last := frames[len(frames)-1]; int(last.at) != count-1 {
			t.Fatalf("it ends at %d", last.at)
		}
	})
}

func saveReel(b *bench, buffer *FrameBuffer) Result {
	a := finding()
	b.SaveAttempt(named("t"), &a, Capture{Video: buffer})
	return b.conclude(named("t"), a)
}

// playBack decodes a video into "seconds:colour" for each frame.
func playBack(t *testing.T, path string) (frames []string, size string) {
	t.Helper()
	var log bytes.Buffer
	command := exec.Command("ffmpeg", "-i", path, "-vf", "showinfo,crop=8:8:0:0,scale=1:1", "-enc_time_base", "1:1000",
		"-pix_fmt", "rgb24", "-f", "image2pipe", "-c:v", "ppm", "-fps_mode", "passthrough", "-")
	command.Stderr = &log
	pixels, err := command.Output()
	if err != nil {
		t.Fatalf("ffmpeg: %v (if it is missing, run make setup)\n%s", err, &log)
	}
	const frameBytes = len("P6\n1 1\n255\nrgb")
	for i, match := range regexp.MustCompile(`pts_time:(\S+).* s:(\S+)`).FindAllStringSubmatch(log.String(), -1) {
		colour := ":blue"
		if pixels[(i+1)*frameBytes-3] > 128 {
			colour = ":red"
		}
		frames, size = append(frames, match[1]+colour), match[2]
	}
	return frames, size
}

func TestVideoKeepsTrueTimeAcrossOddAndChangingSizes(t *testing.T) {
	buffer := &FrameBuffer{}
	buffer.Add(picture(101, 75, red), 30*time.Millisecond)
	buffer.Add([]byte("not a picture"), 100*time.Millisecond)
	buffer.Add(picture(101, 75, blue), 1200*time.Millisecond)
	buffer.Add(picture(101, 75, red), 1210*time.Millisecond)
	buffer.Add(picture(33, 91, blue), 4*time.Second)
	buffer.End(9 * time.Second)
	r := saveReel(openBench(t, Settings{}), buffer)
	frames, size := playBack(t, filepath.Join(r.Evidence, videoFile))
	if want := strings.Fields("0:red 1.2:blue 1.21:red 4:blue 9:blue 9.5:blue"); !slices.Equal(frames, want) || size != "102x92" {
		t.Errorf("got %v at %s, want %v", frames, size, want)
	}
}

func TestOneFrameIsAPlayableVideo(t *testing.T) {
	r := openBench(t, Settings{}).play(named("t"), finding())
	wantTree(t, filepath.Join(r.Evidence, "attempt-0"), "raw-data.json screenshot.png video.webm")
	if frames, _ := playBack(t, filepath.Join(r.Evidence, videoFile)); !slices.Equal(frames, []string{"0:red", "0.5:red", "1:red"}) {
		t.Errorf("got %v", frames)
	}
}

func TestAVideoEndsOnTheScreenshot(t *testing.T) {
	buffer := &FrameBuffer{}
	buffer.Add(picture(40, 30, red), 0)
	screenshot := newClip([]frame{{jpeg: picture(80, 60, blue)}}, 0).lastFrameAsPNG()
	for want, video := range map[string]*FrameBuffer{"0:red 0.5:blue 1:blue": buffer, "0:blue 0.5:blue": nil} {
		b, a := openBench(t, Settings{}), finding()
		b.SaveAttempt(named("t"), &a, Capture{Video: video, Screenshot: screenshot})
		frames, _ := playBack(t, filepath.Join(b.conclude(named("t"), a).Evidence, videoFile))
		if got := strings.Join(frames, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func fakeFFmpeg(t *testing.T, script string) {
	if runtime.GOOS == "windows" {
		t.Fatal("this test needs a POSIX shell")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "ffmpeg"), []byte("#!/bin/sh\n"+script), 0o777))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func wantPlayer(t *testing.T, r Result, reason string) {
	t.Helper()
	wantTree(t, filepath.Join(r.Evidence, "attempt-0"), "raw-data.json screenshot.png video.html")
	if page := read(t, r.Evidence, playerFile); strings.Count(page, "data:image/jpeg;base64,/9j/") != 3 || !strings.Contains(page, "requestAnimationFrame") {
		t.Errorf("video.html is not a player: %s", page)
	}
	if want := []Missing{{videoFile, reason}}; !slices.Equal(r.AttemptList[0].Missing, want) {
		t.Errorf("missing: %v", r.AttemptList[0].Missing)
	}
}

func TestWithoutFFmpeg(t *testing.T) {
	withoutFFmpeg(t)
	b := openBench(t, Settings{})
	wantPlayer(t, b.play(named("t"), finding(), finding()), "ffmpeg is not installed")
	if !slices.Equal(b.notices, []string{"videos are saved as video.html, because ffmpeg is not installed"}) {
		t.Errorf("notices: %q", b.notices)
	}
}

func TestWithABrokenFFmpeg(t *testing.T) {
	fakeFFmpeg(t, "echo half > video.webm.part; echo Unknown encoder >&2; exit 1")
	wantPlayer(t, openBench(t, Settings{}).play(named("t"), finding()), "ffmpeg failed: Unknown encoder")
}

func TestHurryEndsAnEncoderThatHangs(t *testing.T) {
	fakeFFmpeg(t, "exec sleep 600")
	b := openBench(t, Settings{})
	attempts := b.attempts(named("t"), finding())
	b.Hurry()
	wantPlayer(t, b.conclude(named("t"), attempts...), "the run was stopping")
}

func TestNoFramesIsToldAndThinningIsNoted(t *testing.T) {
	if r := saveReel(openBench(t, Settings{}), nil); len(r.AttemptList[0].Missing) != 2 {
		t.Errorf("missing: %v", r.AttemptList[0].Missing)
	}
	withoutFFmpeg(t)
	buffer, frame := &FrameBuffer{}, picture(8, 8, red)
	for i := range maxBufferFrames + 5 {
		buffer.Add(frame, time.Duration(i)*time.Millisecond)
	}
	if r := saveReel(openBench(t, Settings{}), buffer); !strings.Contains(read(t, r.Evidence, rawDataFile), "5 of 605 frames") {
		t.Error("the cap is not noted")
	}
}

func TestDamagedFramesAreAnError(t *testing.T) {
	whole := newClip([]frame{{jpeg: picture(8, 8, red)}}, 0).marshal()
	for length := range whole {
		if _, err := unmarshalClip(whole[:length]); err == nil {
			t.Fatalf("%d of %d bytes were taken for a clip", length, len(whole))
		}
	}
}
