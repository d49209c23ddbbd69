package page

import (
	"encoding/json"
	"errors"

	"retrial/runner/internal/driver"
)

// dragMoves is how many moves lead to the destination. Sortable lists react to the way, not only to its end.
const dragMoves = 5

// drag makes sure of both ends before it presses the button, so that a failure leaves the page as it was.
func (a *actor) drag() (ActionResult, error) {
	to := &actor{wait: newWait(a.ctx, a.page, a.To), Action: a.Action}
	to.Position = a.ToPosition
	if _, err := a.await("find"); err != nil {
		return ActionResult{}, err
	}
	end, err := to.await("survey")
	if err != nil {
		return ActionResult{}, atDestination(err)
	}
	to.Snapshot = false
	to.banners = Banners{} // no click is possible while the button is held

	err = a.holding(a.Modifiers, func() error {
		start, err := a.until(func() (answer, error) { return a.grab(end.Snapshot) })
		if err == nil {
			end, err = a.carry(start.Point, to)
		}
		return err
	})
	if errors.Is(err, driver.ErrNavigated) {
		return ActionResult{Navigating: true}, nil
	} else if err != nil {
		return ActionResult{}, asFailure(err)
	}
	done, err := to.finish(end)
	return ActionResult{Navigating: done.Navigating}, err
}

// grab presses the button on the source. If that has moved at the last moment, the page hears nothing of the press.
func (a *actor) grab(destination json.RawMessage) (answer, error) {
	t, err := a.ready("drag")
	if err != nil || t.Kind != "" {
		return t.answer, err
	}
	a.Before(Found{Snapshot: t.Snapshot, ToSnapshot: destination})
	if err := a.mouse(moveTo(t.Point), a.button("down", t.Point, 1)); err != nil {
		return answer{}, err
	}
	for _, watch := range t.watches {
		// A document that has gone since has had the press.
		if told, err := a.call(watch.frame, "pressMissed", request{ID: watch.id}); err == nil && told.Kind != "" {
			if err := a.mouse(a.button("up", t.Point, 1)); err != nil {
				return answer{}, err
			}
			_, err = a.finish(t)
			return told, err
		}
	}
	return t.answer, nil
}

// carry begins the drag, and only then aims at the destination, which may need scrolling or may have moved.
func (a *actor) carry(from Point, to *actor) (target, error) {
	// Browsers and libraries wait for the pointer to leave its place by a few pixels.
	lifted := Point{from.X + 8, from.Y + 8}
	if err := a.mouse(moveTo(between(from, lifted, 0.5)), moveTo(lifted)); err != nil {
		return target{}, err
	}
	end, err := to.await("drop")
	if err != nil {
		if failure := (*Failure)(nil); errors.As(err, &failure) && failure.Kind != NoAnswer {
			_ = a.mouse(a.button("up", lifted, 1)) // the failure says more than an error in tidying up would
		}
		return target{}, atDestination(err)
	}
	var events []driver.Mouse
	for move := 1; move <= dragMoves; move++ {
		events = append(events, moveTo(between(lifted, end.Point, float64(move)/dragMoves)))
	}
	// A drop needs a dragover, which comes only with the move after the one that entered the destination.
	return end, a.mouse(append(events, moveTo(end.Point), a.button("up", end.Point, 1))...)
}

func between(from, to Point, share float64) Point {
	return Point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
}

// await waits until the element is ready for one stage of a drag.
func (a *actor) await(stage string) (t target, err error) {
	_, err = a.until(func() (answer, error) {
		var err error
		t, err = a.ready(stage)
		return t.answer, err
	})
	return t, err
}

func atDestination(err error) error {
	if failure := (*Failure)(nil); errors.As(err, &failure) {
		failure.To = true
	}
	return err
}
