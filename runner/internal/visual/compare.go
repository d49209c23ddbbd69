// Package visual compares pictures of a page with committed baselines.
package visual

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/dustin/go-humanize"
	"github.com/orisano/pixelmatch"

	"retrial/specs"
)

// defaultThreshold lets through rounding in a gradient, and not a change of colour that a person would notice.
const defaultThreshold = 0.1

// comparison is how a picture differs from another.
type comparison struct {
	expected, actual image.Point // their sizes
	pixels           int         // that differ, leaving out those that only smooth an edge
	allowed          int
	marked           image.Image // the expected picture, faded, with those pixels in red
}

func compare(expected, actual *image.RGBA, want specs.Picture) comparison {
	c := comparison{expected: expected.Rect.Size(), actual: actual.Rect.Size()}
	c.allowed = allowedPixels(want, c.expected.X*c.expected.Y)
	threshold := defaultThreshold
	if want.Threshold != nil {
		threshold = *want.Threshold
	}
	both := expected.Rect.Union(actual.Rect)
	// The one error is for unequal sizes.
	c.pixels, _ = pixelmatch.MatchPixel(padded(expected, both), padded(actual, both), pixelmatch.Threshold(threshold), pixelmatch.WriteTo(&c.marked))
	return c
}

// allowedPixels is the stricter of the tolerances that are set, and 0 if none is.
func allowedPixels(want specs.Picture, all int) int {
	allowed := all
	if want.MaxDiffPixels == nil && want.MaxDiffPixelRatio == nil {
		return 0
	}
	if want.MaxDiffPixels != nil {
		allowed = *want.MaxDiffPixels
	}
	if want.MaxDiffPixelRatio != nil {
		allowed = min(allowed, int(*want.MaxDiffPixelRatio*float64(all)))
	}
	return allowed
}

// padded fills what a picture lacks with a colour that pages seldom have, so that it is marked as different.
func padded(picture *image.RGBA, size image.Rectangle) *image.RGBA {
	if picture.Rect == size {
		return picture
	}
	larger := image.NewRGBA(size)
	draw.Draw(larger, size, image.NewUniform(color.RGBA{G: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(larger, picture.Rect, picture, image.Point{}, draw.Src)
	return larger
}

func (c comparison) matches() bool { return c.expected == c.actual && c.pixels <= c.allowed }

// String is the difference in a few words.
func (c comparison) String() string {
	if c.expected != c.actual {
		return fmt.Sprintf("a picture of %d×%d pixels in place of %d×%d", c.actual.X, c.actual.Y, c.expected.X, c.expected.Y)
	}
	words := fmt.Sprintf("%s of %s pixels different", humanize.Comma(int64(c.pixels)), humanize.Comma(int64(c.expected.X*c.expected.Y)))
	if c.allowed > 0 {
		words += fmt.Sprintf(", where %s may be", humanize.Comma(int64(c.allowed)))
	}
	return words
}
