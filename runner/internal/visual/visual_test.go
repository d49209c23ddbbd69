package visual

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retrial/runner/internal/page"
	"retrial/specs"
)

// button is a white picture of 40×20 with a black square of 10×10 at x.
func button(x int) page.Picture {
	picture := image.NewRGBA(image.Rect(0, 0, 40, 20))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(x, 5, x+10, 15), image.Black, image.Point{}, draw.Src)
	return page.Picture{Image: picture}
}

// scripted is a context whose deadline passes when the page has shown its last picture.
type scripted struct {
	context.Context
	pictures []page.Picture
}

func (s *scripted) Err() error {
	if len(s.pictures) == 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func (s *scripted) Done() <-chan struct{} {
	done := make(chan struct{})
	close(done) // no pause is waited for
	return done
}

func run(b *Baselines, path string, pictures ...page.Picture) (files string, err error) {
	ctx := &scripted{context.Background(), pictures}
	kept, err := b.Run(ctx, Check{Picture: specs.Picture{Name: "cart"}, Path: path, Take: func(context.Context) (next page.Picture, _ error) {
		next, ctx.pictures = ctx.pictures[0], ctx.pictures[1:]
		if next.Image == nil {
			return next, &page.Failure{Kind: page.NoAnswer}
		}
		return next, nil
	}})
	for _, file := range kept {
		files += " " + file.Name
	}
	return strings.TrimSpace(files), err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestOnlyAnUpdateWritesABaselineAndOnlyOfAStillPage(t *testing.T) {
	path, a, b := filepath.Join(t.TempDir(), "s", "cart.png"), button(5), button(8)
	files, err := run(&Baselines{}, path, a)
	if _, unusable := errors.AsType[*BaselineError](err); !unusable || files != "cart-actual.png" {
		t.Errorf("without a baseline: %q, %v", files, err)
	}
	loading := page.Picture{Image: a.Image, Loading: "a font"}
	_, err = run(&Baselines{Update: true}, path, loading, loading, loading, loading, loading)
	wantError(t, err, "a font was still loading")
	_, err = run(&Baselines{Update: true}, path, a, a, a, b, b, b)
	wantError(t, err, "kept changing")
	if _, err := os.Stat(path); err == nil {
		t.Fatal("a baseline was written")
	}

	updating := &Baselines{Update: true}
	_, err = run(updating, path, b, a, a, a, a)
	wantError(t, err, "")
	_, err = run(updating, path, b, b, b, b)
	wantError(t, err, "60 of 800 pixels different")
	_, err = run(&Baselines{}, path, b, b, a)
	wantError(t, err, "")
	_, err = run(&Baselines{}, path, b, page.Picture{}) // the last picture is cut off by the deadline
	wantError(t, err, "pixels different")
	if files, _ = run(&Baselines{}, path, b); files != "cart-actual.png cart-expected.png cart-diff.png" {
		t.Errorf("a mismatch kept %q", files)
	}
}

func TestAnUpdateLeavesAMatchingBaselineAlone(t *testing.T) {
	path, a := filepath.Join(t.TempDir(), "cart.png"), button(5)
	writes := 0
	for range 2 {
		_, err := run(&Baselines{Update: true, Notice: func(string) { writes++ }}, path, a, a, a, a)
		wantError(t, err, "")
		a.Image.Pix[0]--
	}
	if writes != 1 {
		t.Errorf("it was written %d times", writes)
	}
}

func TestADamagedBaselineIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cart.png")
	for content, want := range map[string]string{
		"": "not a whole PNG", string(encode(button(5).Image)[:60]): "not a whole PNG", "version https://git-lfs.github.com/spec/v1\n": "git lfs pull",
	} {
		wantError(t, os.WriteFile(path, []byte(content), 0o666), "")
		_, err := run(&Baselines{}, path, button(5))
		wantError(t, err, want)
	}
}

func TestACancelledCheckEnds(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	_, err := (&Baselines{Update: true}).Run(ctx, Check{Take: func(ctx context.Context) (page.Picture, error) {
		defer cancel()
		return button(5), ctx.Err()
	}})
	cancel()
	wantError(t, err, "canceled")
}

func TestTolerances(t *testing.T) {
	a, moved := button(5).Image, button(8).Image // 60 pixels of 800
	tinted := button(5).Image
	tinted.Set(30, 10, color.RGBA{215, 215, 215, 255})
	for i, c := range []struct {
		actual  *image.RGBA
		want    specs.Picture
		matches bool
	}{
		{moved, specs.Picture{MaxDiffPixels: new(60)}, true},
		{moved, specs.Picture{MaxDiffPixels: new(59)}, false},
		{moved, specs.Picture{MaxDiffPixelRatio: new(0.08)}, true},
		{moved, specs.Picture{MaxDiffPixelRatio: new(0.07), MaxDiffPixels: new(99)}, false},
		{tinted, specs.Picture{}, false},
		{tinted, specs.Picture{Threshold: new(0.2)}, true},
		{padded(a, image.Rect(0, 0, 40, 21)), specs.Picture{MaxDiffPixels: new(800)}, false},
	} {
		if got := compare(a, c.actual, c.want); got.matches() != c.matches {
			t.Errorf("case %d: %s", i, got)
		}
	}
}

func TestPicturesOfAnySizeCanBeCompared(t *testing.T) {
	pictures := rapid.Custom(func(t *rapid.T) *image.RGBA {
		picture := image.NewRGBA(image.Rect(0, 0, rapid.IntRange(1, 7).Draw(t, "width"), rapid.IntRange(1, 7).Draw(t, "height")))
		for i := 0; i < len(picture.Pix); i += 4 {
			grey := rapid.SampledFrom([]byte{0, 128, 255}).Draw(t, "grey")
			copy(picture.Pix[i:], []byte{grey, grey, grey, 255})
		}
		return picture
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := pictures.Draw(t, "a"), pictures.Draw(t, "b")
		there, back := compare(a, b, specs.Picture{}), compare(b, a, specs.Picture{})
		if !compare(a, a, specs.Picture{}).matches() || there.pixels != back.pixels || there.marked.Bounds() != a.Rect.Union(b.Rect) {
			t.Fatalf("%s; the other way, %s", there, back)
		}
	})
}

func TestEachBrowserAndDeviceHasItsOwnBaseline(t *testing.T) {
	want := filepath.FromSlash("e2e/a.spec.yaml-snapshots/cart-firefox-iphone-15-landscape-" + runtime.GOOS + ".png")
	if got := Path(filepath.FromSlash("e2e/a.spec.yaml"), "cart", "firefox", "iPhone 15/landscape"); got != want {
		t.Errorf("got %s", got)
	}
}
