package visual

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/google/renameio/v2/maybe"
)

// maxBaselinePixels is more than a whole page has on the densest screen.
const maxBaselinePixels = 200_000_000

// Baselines are the committed pictures of one run. It is safe for concurrent use.
type Baselines struct {
	// Update has the first check of each baseline write it. Later ones compare as usual, so a page that is not the same
	// twice, or two pages under one name, fail at once and not in the next run.
	Update bool
	// Notice, which may be nil, tells the user of each file that is written.
	Notice func(string)

	mu      sync.Mutex
	settled map[string]bool // the paths that this run has updated, or found to need no update
}

var notInFileName = regexp.MustCompile(`[^\pL\pN.]+`)

// Path is where a baseline is kept: cart.spec.yaml-snapshots/total-chromium-desktop-linux.png.
func Path(specFile, name, browser, device string) string {
	where := notInFileName.ReplaceAllString(strings.ToLower(browser+" "+device+" "+runtime.GOOS), "-")
	return filepath.Join(specFile+"-snapshots", name+"-"+where+".png")
}

// BaselineError says that a baseline cannot be used, so the app was not judged.
type BaselineError struct{ Message string }

func (e *BaselineError) Error() string { return e.Message }

func readBaseline(path string) (*image.RGBA, error) {
	unusable := func(why string) error {
		return &BaselineError{fmt.Sprintf("the baseline %s %s", filepath.ToSlash(path), why)}
	}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, unusable("does not exist; write it with --update-snapshots, look at it, and commit it")
	case err != nil:
		return nil, unusable("cannot be read: " + errors.Unwrap(err).Error())
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, unusable("is a Git LFS pointer; fetch the picture with git lfs pull")
	}
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height > maxBaselinePixels {
		return nil, unusable(fmt.Sprintf("has more than the limit of %d million pixels", maxBaselinePixels/1_000_000))
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, unusable("is not a whole PNG file; restore it, or write it again with --update-snapshots")
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, nil
}

func encode(picture image.Image) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // it fails only for an empty picture, and a buffer takes any write
	return data.Bytes()
}

func (b *Baselines) awaitsUpdate(path string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Update && !b.settled[path]
}

// update writes a baseline unless this run has settled it, or it matches the picture already.
func (b *Baselines) update(check Check, picture *image.RGBA) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.settled[check.Path] {
		return nil
	}
	if old, err := readBaseline(check.Path); err != nil || !compare(old, picture, check.Picture).matches() {
		if err = os.MkdirAll(filepath.Dir(check.Path), 0o777); err == nil {
			err = maybe.WriteFile(check.Path, encode(picture), 0o666)
		}
		if err != nil {
			return &BaselineError{"the baseline cannot be written: " + err.Error()}
		}
		if b.Notice != nil {
			b.Notice("wrote the baseline " + filepath.ToSlash(check.Path))
		}
	}
	if b.settled == nil {
		b.settled = map[string]bool{}
	}
	b.settled[check.Path] = true
	return nil
}
