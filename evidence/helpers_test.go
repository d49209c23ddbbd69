package evidence

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence/mask"
)

var (
	noon    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	red     = color.RGBA{R: 255, A: 255}
	blue    = color.RGBA{B: 255, A: 255}
	noVideo = Settings{KeepRecovered: true, Video: "off"}
)

// bench is a store with what it has said.
type bench struct {
	*Store
	state    string
	redactor *mask.Redactor
	mu       sync.Mutex
	notices  []string
}

func openBench(t testing.TB, settings Settings) *bench {
	return openRun(t, t.TempDir(), Run{ID: runID(noon, 1), Kind: "specs", Version: "1.0.0", StartedAt: noon}, settings)
}

func openRun(t testing.TB, state string, run Run, settings Settings) *bench {
	b := &bench{state: state, redactor: &mask.Redactor{}}
	b.Store = Open(state, run, settings, b.redactor, func(notice string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.notices = append(b.notices, notice)
	})
	t.Cleanup(b.die)
	return b
}

// die lets go of the run's files as the end of its process would.
func (b *bench) die() {
	_ = b.journal.Close()
	_ = b.lock.Close()
}

// play saves a test's attempts, each with a capture of its own, and then its result.
func (b *bench) play(test Test, attempts ...Attempt) Result {
	return b.conclude(test, b.attempts(test, attempts...)...)
}

func (b *bench) attempts(test Test, attempts ...Attempt) []Attempt {
	attempts = slices.Clone(attempts)
	for i := range attempts {
		attempts[i].Number = i
		b.SaveAttempt(test, &attempts[i], capture(i))
	}
	return attempts
}

func (b *bench) conclude(test Test, attempts ...Attempt) Result {
	r := stoppedResult(b.run(), test, attempts)
	if r.Verdict == classify.Interrupted && len(attempts) > 0 && attempts[len(attempts)-1].Cause == classify.Unreachable {
		r.Verdict = classify.NotReachable
	}
	b.SaveResult(&r)
	return r
}

func (b *bench) end(results ...Result) Report {
	report := Report{Run: b.run(), Results: results}
	report.Tally()
	b.Close(&report)
	return report
}

func named(name string) Test {
	return Test{ID: TestID("shop.spec.yaml", nil, name), File: "shop.spec.yaml", Name: name, Line: 3, Browser: "chromium", Device: "desktop"}
}

func pass() Attempt {
	return Attempt{Attempt: classify.Attempt{Status: classify.StatusPassed}, StartedAt: noon, DurationMS: 400}
}

func failure(facts classify.Facts) Attempt {
	return Attempt{
		Attempt:   classify.Attempt{Status: classify.StatusFailed, Judgement: classify.FindCause(facts), Signature: "0123456789ab"},
		StartedAt: noon, DurationMS: 5200,
		Failure: &Failure{Place: Place{File: "shop.spec.yaml", Line: 14}, Step: "expect {testId: total}", Kind: "mismatch",
			Expected: "$90.00", Received: "$100.00", Message: `expected total to have text "$90.00", got "$100.00"`},
	}
}

func finding() Attempt {
	return failure(classify.Facts{Document: classify.Document{URL: "http://shop.test/cart", Status: 200}, Wait: &classify.Wait{}})
}

func capture(number int) Capture {
	buffer := &FrameBuffer{}
	buffer.Add(picture(64, 48, red), 0)
	return Capture{Raw: RawData{Console: []Message{{Kind: "log", Text: fmt.Sprint("page-load-", number)}}}, Video: buffer}
}

func picture(width, height int, fill color.Color) []byte {
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(fill), image.Point{}, draw.Src)
	var out bytes.Buffer
	_ = jpeg.Encode(&out, canvas, nil)
	return out.Bytes()
}

// tree lists the files under a folder.
func tree(t *testing.T, dir string) []string {
	t.Helper()
	var files []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	}))
	return files
}

func wantTree(t *testing.T, dir, want string) {
	t.Helper()
	if got, want := slices.Sorted(slices.Values(tree(t, dir))), slices.Sorted(strings.FieldsSeq(want)); !slices.Equal(got, want) {
		t.Errorf("%s holds\n%v, want\n%v", filepath.Base(dir), got, want)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func withoutFFmpeg(t *testing.T) { t.Setenv("PATH", t.TempDir()) }

func verdicts(report Report) string {
	var list []string
	for _, r := range report.Results {
		list = append(list, r.Name+"="+string(r.Verdict))
	}
	return strings.Join(list, " ")
}
