package page

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"time"

	"retrial/runner/internal/driver"
)

// tallestPicture is the most CSS pixels that every browser draws in one screenshot.
const tallestPicture = 16384

var maskColour = color.RGBA{R: 255, B: 255, A: 255}

// Shot says what to take a picture of.
type Shot struct {
	Target   *Locator // nil for the page
	FullPage bool
	Masks    []*Locator // all their elements are painted over
}

// Picture is a screenshot of a page that was held still.
type Picture struct {
	Image   *image.RGBA
	Loading string // what the picture may lack, such as "a font"; empty when all has loaded
}

// TakePicture waits for the target, stops the animations and hides the caret in every frame, and takes one screenshot.
// The page then moves on. Its errors are those of Expect.
func TakePicture(ctx context.Context, page driver.Page, shot Shot) (picture Picture, err error) {
	w := newWait(ctx, page, shot.Target)
	_, err = w.until(func() (answer, error) {
		if shot.Target != nil {
			if a, _, err := w.look("showTarget", request{}); err != nil || a.Kind != "" {
				return a, err
			}
		}
		c := camera{wait: w, shot: shot}
		defer c.release()
		var err error
		if picture.Loading, err = c.hold(page); err == nil {
			picture.Image, err = c.take()
		}
		if errors.Is(err, errTargetGone) {
			return answer{Kind: Unstable}, nil
		}
		return answer{}, err
	})
	return picture, err
}

var errTargetGone = errors.New("the target went away or out of the page")

// camera takes one picture.
type camera struct {
	*wait
	shot Shot
	held []driver.Frame
}

// edges is a box in CSS pixels of a viewport.
type edges struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// pixels is where the box lies in a picture of an area, with every pixel that it touches.
func (e edges) pixels(area edges, scale float64) image.Rectangle {
	const noise = 0.01
	from := func(at float64) int { return int(math.Floor(at*scale + noise)) }
	to := func(at float64) int { return int(math.Ceil(at*scale - noise)) }
	return image.Rectangle{Min: image.Pt(from(e.Left-area.Left), from(e.Top-area.Top)), Max: image.Pt(to(e.Right-area.Left), to(e.Bottom-area.Top))}
}

func (c *camera) engine(frame driver.Frame, method string, argument, result any) error {
	return c.do(func(ctx context.Context) error { return frame.Call(ctx, method, argument, result) })
}

// hold holds a frame still, and those in it, and says what they are still loading.
func (c *camera) hold(frame driver.Frame) (loading string, err error) {
	var state struct {
		Loading string
		Frames  []int
	}
	c.held = append(c.held, frame)
	if err := c.engine(frame, "holdStill", map[string]bool{"fullPage": c.shot.FullPage}, &state); err != nil {
		return "", err
	}
	for _, id := range state.Frames {
		// A frame that is between documents, or has none yet, must not keep the page from being seen.
		var child driver.Frame
		briefly, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), frameWait)
		child, err = frame.Child(briefly, id)
		cancel()
		if err == nil {
			loading, err = c.hold(child)
		}
		if err != nil {
			loading = "a frame"
		}
		state.Loading = cmp.Or(state.Loading, loading)
	}
	return state.Loading, nil
}

func (c *camera) release() {
	for _, frame := range c.held {
		_ = c.engine(frame, "releaseStill", nil, nil) // a document that has gone needs no release
	}
}

// locate looks once, and says where a locator's visible elements are in the page's viewport.
func (c *camera) locate(locator *Locator) ([]edges, error) {
	once := newWait(c.ctx, c.page, locator)
	once.deadline = time.Now()
	var way route
	var found struct {
		answer
		Edges []edges
	}
	var err error
	if found.answer, err = once.enter(&way, once.frames(), nil); err == nil && found.Kind == "" {
		err = c.engine(way.frame, "edges", request{Locator: locator, Seen: true}, &found)
	}
	if err == nil && found.Final {
		err = once.failure(found.answer)
	}
	for i := len(way.hops) - 1; i >= 0 && err == nil && len(found.Edges) > 0; i-- {
		err = c.engine(way.hops[i].parent, "edgesOutOfFrame", map[string]any{"id": way.hops[i].iframe, "edges": found.Edges}, &found.Edges)
	}
	return found.Edges, err
}

// framing is the part of the page that a screenshot shows, and the part of that which is wanted.
type framing struct {
	fullPage bool
	area     edges
	scale    float64 // pixels of the picture for one of CSS
	target   *edges
}

// frame chooses the whole page where it is asked for, or where the target does not fit in the viewport.
func (c *camera) frame() (framing, error) {
	var areas struct {
		View, Page    edges
		Density, Zoom float64
	}
	if err := c.engine(c.page, "pictureAreas", nil, &areas); err != nil {
		return framing{}, err
	}
	f := framing{fullPage: c.shot.FullPage, area: areas.View, scale: areas.Density * areas.Zoom}
	bottom := areas.Page.Bottom
	if c.shot.Target != nil {
		boxes, err := c.locate(c.shot.Target)
		if err != nil || len(boxes) != 1 {
			return f, cmp.Or(err, errTargetGone)
		}
		f.target, bottom = &boxes[0], boxes[0].Bottom
		f.fullPage = !f.target.pixels(f.area, 1).In(f.area.pixels(f.area, 1))
	}
	if !f.fullPage {
		return f, nil
	}
	f.area, f.scale = areas.Page, areas.Density
	if height := bottom - f.area.Top; height > tallestPicture {
		return f, &Failure{Kind: Invalid, Received: fmt.Sprintf("this screenshot would reach %.0f pixels down the page, and the limit is %d; "+
			"scroll, and check the viewport or a smaller target", height, tallestPicture)}
	}
	return f, nil
}

func (c *camera) take() (*image.RGBA, error) {
	f, err := c.frame()
	if err != nil {
		return nil, err
	}
	var masks []edges
	for _, locator := range c.shot.Masks {
		boxes, err := c.locate(locator)
		if err != nil {
			return nil, err
		}
		masks = append(masks, boxes...)
	}
	var data []byte
	if err := c.do(func(ctx context.Context) (err error) {
		data, err = c.page.Screenshot(ctx, f.fullPage)
		return err
	}); err != nil {
		return nil, err
	}
	whole, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the browser's screenshot cannot be read: %w", err)
	}
	part := whole.Bounds()
	if f.target != nil {
		part = part.Intersect(f.target.pixels(f.area, f.scale))
	}
	if part.Empty() {
		return nil, errTargetGone
	}
	picture := image.NewRGBA(part.Sub(part.Min))
	draw.Draw(picture, picture.Rect, whole, part.Min, draw.Src)
	for _, mask := range masks {
		draw.Draw(picture, mask.pixels(f.area, f.scale).Sub(part.Min), image.NewUniform(maskColour), image.Point{}, draw.Src)
	}
	return picture, nil
}
