package page

import (
	"context"
	"slices"
	"time"

	"retrial/runner/internal/driver"
)

// route leads from the main frame to the frame that holds a locator.
type route struct {
	hops  []hop // from the outside in
	frame driver.Frame
}

// hop is a held iframe element, with the frame that it stands in.
type hop struct {
	parent driver.Frame
	iframe int
}

// FrameOf waits for the frame in which the locator is looked for: the page itself unless it has a Frame.
func FrameOf(ctx context.Context, page driver.Page, locator Locator) (driver.Frame, error) {
	w := newWait(ctx, page, &locator)
	var way route
	if _, err := w.until(func() (answer, error) { return w.enter(&way, w.frames(), nil) }); err != nil {
		return nil, err
	}
	return way.frame, nil
}

// FrameError says how the iframe that a locator is looked for in failed to load, such as "answered 503". It looks
// once, and returns "" for a sound frame, for none, and where the browser does not tell.
func FrameError(ctx context.Context, page driver.Page, locator *Locator) (how string) {
	w := newWait(ctx, page, locator)
	w.deadline = time.Now()
	var way route
	if a, err := w.enter(&way, w.frames(), nil); err == nil && a.Kind == "" && len(way.hops) > 0 {
		_ = w.do(func(ctx context.Context) error { return way.frame.Call(ctx, "loadError", nil, &how) })
	}
	return how
}

// frames lists the locators of the iframes around the wait's locator, from the outside in.
func (w *wait) frames() []*Locator {
	var frames []*Locator
	for frame := frameAround(w.locator); frame != nil; frame = frameAround(frame) {
		frames = append(frames, frame)
	}
	slices.Reverse(frames)
	return frames
}

// frameAround also finds a frame that is written on the locator's Within.
func frameAround(locator *Locator) *Locator {
	for ; locator != nil; locator = locator.Within {
		if locator.Frame != nil {
			return locator.Frame
		}
	}
	return nil
}

// enter waits for each iframe in turn and fills in the way. Where one is missing and the matchers hold without any
// element, the answer's Way is wayNone.
func (w *wait) enter(way *route, frames []*Locator, matchers []Matcher) (answer, error) {
	*way = route{frame: w.page}
	for i, locator := range frames {
		inner := append(slices.Clone(frames[i+1:]), w.locator)
		r := request{Locator: locator, Inner: inner, Matchers: matchers, Seen: true, Budget: w.budgetIn(*way)}
		a, err := w.call(way.frame, "frame", r)
		if err != nil || a.Kind != "" || a.Way == wayNone {
			a.ofFrame = a.Kind != Invalid
			return a, err
		}
		parent := way.frame
		way.hops = append(way.hops, hop{parent, a.ID})
		if err := w.do(func(ctx context.Context) (err error) {
			way.frame, err = parent.Child(ctx, a.ID)
			return err
		}); err != nil {
			return answer{}, err
		}
	}
	return answer{}, nil
}
