package page

import (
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
	start, err := a.await("drag")
	if err != nil {
		return ActionResult{}, err
	}
	a.Before(Found{Snapshot: start.Snapshot, ToSnapshot: end.Snapshot})
	a.Snapshot, to.Snapshot = false, false
	to.banners = Banners{} // no click is possible while the button is held

	err = a.holding(a.Modifiers, func() error {
		end, err = a.carry(start.Point, to)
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

// carry begins the drag, and only then aims at the destination, which may need scrolling or may have moved.
func (a *actor) carry(from Point, to *actor) (target, error) {
	// Browsers and libraries wait for the pointer to leave its place by a few pixels.
	lifted := Point{from.X + 8, from.Y + 8}
	if err := a.mouse(moveTo(from), a.button("down", from, 1), moveTo(between(from, lifted, 0.5)), moveTo(lifted)); err != nil {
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
