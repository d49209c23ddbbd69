package visual

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"retrial/runner/internal/page"
	"retrial/runner/internal/pause"
	"retrial/specs"
)

const (
	// The pause between two pictures doubles from the first to the longest.
	firstPause   = 50 * time.Millisecond
	longestPause = 400 * time.Millisecond
	// stillPictures is how many pictures in a row must be the same before one becomes a baseline.
	stillPictures = 4
)

// Check is one toHaveScreenshot.
type Check struct {
	specs.Picture
	Path string // of its baseline
	// Take takes one picture. Its errors end the check.
	Take func(context.Context) (page.Picture, error)
}

// File is a picture for the evidence.
type File struct {
	Name string // cart-expected.png, cart-actual.png or cart-diff.png, as Playwright names them
	Data []byte
}

// Run takes pictures until one matches the baseline or the context's deadline has passed, and at least one. The error is
// a *page.Failure, a *BaselineError or one of Take's; the files show what was wrong.
func (b *Baselines) Run(ctx context.Context, check Check) ([]File, error) {
	roll := pictureSeries{take: check.Take}
	if b.awaitsUpdate(check.Path) {
		if err := roll.until(ctx, roll.isStill); err != nil {
			return nil, err
		}
		if !roll.isStill() {
			return check.files(nil, roll.last.Image, nil), &page.Failure{Kind: page.Unstable, Waited: true,
				Received: "no baseline was written, because " + roll.unrest()}
		}
		if err := b.update(check, roll.last.Image); err != nil {
			return nil, err
		}
	}
	expected, err := readBaseline(check.Path)
	if err != nil {
		// The picture that would have become the baseline is all that someone on another system has to go by.
		if roll.until(ctx, roll.isStill) != nil {
			return nil, err
		}
		return check.files(nil, roll.last.Image, nil), err
	}
	var c comparison
	if err := roll.until(ctx, func() bool {
		if roll.same == 1 || c.marked == nil {
			c = compare(expected, roll.last.Image, check.Picture)
		}
		return c.matches()
	}); err != nil || c.matches() {
		return nil, err
	}
	received := c.String()
	if roll.last.Loading != "" || roll.taken > 1 && roll.same == 1 {
		received += ", and " + roll.unrest()
	}
	return check.files(expected, roll.last.Image, c.marked), &page.Failure{Kind: page.Mismatch, Waited: true, Received: received}
}

func (c Check) files(expected *image.RGBA, actual, marked image.Image) []File {
	files := []File{{c.Name + "-actual.png", encode(actual)}}
	if expected != nil {
		files = append(files, File{c.Name + "-expected.png", encode(expected)}, File{c.Name + "-diff.png", encode(marked)})
	}
	return files
}

// pictureSeries is the pictures that one check has taken.
type pictureSeries struct {
	take  func(context.Context) (page.Picture, error)
	last  page.Picture
	taken int
	same  int // how many in a row were like the last, with it
}

// until takes pictures until the latest is good enough or the deadline has passed, which is no error.
func (s *pictureSeries) until(ctx context.Context, enough func() bool) error {
	for gap := firstPause; s.taken == 0 || !enough(); gap = min(2*gap, longestPause) {
		if s.taken > 0 {
			pause.For(ctx, gap)
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return nil
			}
		}
		next, err := s.take(ctx)
		// A large picture can outlast the deadline. That says nothing of the page, and the one before it does.
		if failure, ok := errors.AsType[*page.Failure](err); ok && failure.Kind == page.NoAnswer && s.taken > 0 {
			return nil
		}
		if err != nil {
			return err
		}
		if s.taken == 0 || next.Loading != s.last.Loading || next.Image.Rect != s.last.Image.Rect || !bytes.Equal(next.Image.Pix, s.last.Image.Pix) {
			s.same = 0
		}
		s.last, s.taken, s.same = next, s.taken+1, s.same+1
	}
	return nil
}

func (s *pictureSeries) isStill() bool { return s.same >= stillPictures && s.last.Loading == "" }

// unrest says why the page is not still.
func (s *pictureSeries) unrest() string {
	switch {
	case s.last.Loading != "":
		return s.last.Loading + " was still loading"
	case s.same == s.taken:
		return fmt.Sprintf("there was time for only %d of %d pictures; give the step a longer timeout", s.taken, stillPictures)
	}
	return "the picture kept changing; mask what moves"
}
