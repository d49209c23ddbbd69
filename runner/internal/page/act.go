package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"retrial/runner/internal/driver"
)

// Action is something done to an element.
type Action struct {
	Verb      string   // click, dblclick, hover, tap, fill, type, press, check, uncheck, select, upload or drag
	Text      string   // what fill and type enter; the key or chord of press
	Values    []string // the options of select; the files of upload
	Button    string   // "", "left", "right" or "middle"
	Modifiers []string // keys that are held during a pointer action
	To        *Locator // where a drag ends
	// Position and ToPosition say where on the element, and on a drag's destination, from the top left of the padding box.
	Position, ToPosition *Point
	Snapshot             bool   // fill in Found's snapshots
	Settled              string // the digest of a page on which the target's snapshot is known
	// Before is called when the element is ready, before any input. If the input then fails to reach the element,
	// which is waited for anew, it is called again.
	Before func(Found)
}

// Found describes the element that an action is about to use.
type Found struct {
	Password             bool            // what is typed into it is secret
	Snapshot, ToSnapshot json.RawMessage // what the engine's snapshot method says of it, and of a drag's end
}

// ActionResult is what an action set off.
type ActionResult struct {
	// Navigating means that the action began to load a new main document, which may have arrived already or never
	// arrive, as with a download. It is also set if the page took the input and then stopped answering: Chromium
	// holds every call back while a navigation is pending.
	Navigating bool
	// Silent marks the latter case. If no navigation explains it, the page is frozen.
	Silent bool
	// Download is the address of a link with a download attribute. Browsers say nothing of it until it is answered.
	Download string
}

// The ways in which the engine asks for an action to be carried out.
const (
	wayNone    = "none" // there is nothing to do
	wayPointer = "pointer"
	wayInsert  = "insert"
	wayNumber  = "number" // insert, without white space around it
	wayKeys    = "keys"
	waySet     = "set"
	wayFiles   = "files"
)

var verbs = []string{"click", "dblclick", "hover", "tap", "fill", "type", "press", "check", "uncheck", "select", "upload", "drag"}

// Act waits until the locator's element can take the action, and carries it out once. The locator may be nil for
// press and type, which then go to whatever has the focus.
func Act(ctx context.Context, page driver.Page, locator *Locator, action Action) (ActionResult, error) {
	switch {
	case !slices.Contains(verbs, action.Verb):
		return ActionResult{}, &Failure{Kind: Invalid, Received: fmt.Sprintf("%q is not an action", action.Verb)}
	case locator == nil && action.Verb != "press" && action.Verb != "type", action.Verb == "drag" && action.To == nil:
		return ActionResult{}, &Failure{Kind: Invalid, Received: action.Verb + " needs a target"}
	}
	if action.Before == nil {
		action.Before = func(Found) {}
	}
	a := &actor{wait: newWait(ctx, page, locator), Action: action}
	switch action.Verb {
	case "drag":
		return a.drag()
	case "upload":
		var err error
		if a.Values, err = uploadPaths(action.Values); err != nil {
			return ActionResult{}, err
		}
	}
	done, err := a.until(a.try)
	return ActionResult{Navigating: done.Navigating, Silent: done.silent, Download: done.Download}, err
}

// actor is one action under way.
type actor struct {
	*wait
	Action
	turn int // how often the element has been aimed at; each time scrolls another way
}

// target is an element that is ready for input. Its Point is in the page's viewport.
type target struct {
	answer
	frame   driver.Frame
	watches []watch // from the inside out
}

// watch is a document's record of what happens during the input.
type watch struct {
	frame driver.Frame
	id    int
}

// try makes one attempt. Once input may have reached the element, it returns nothing that would make until try again.
func (a *actor) try() (answer, error) {
	t, err := a.ready(a.Verb)
	if err != nil || t.Kind != "" {
		return t.answer, err
	}
	a.Before(Found{Password: t.Password, Snapshot: t.Snapshot})
	if t.Way == wayNone {
		return answer{}, nil
	}
	verifyToggle := a.watchToggle(t)
	if missed, err := a.input(t); missed.Kind != "" || err != nil && !errors.Is(err, driver.ErrNavigated) {
		return missed, err
	}
	done, err := a.finish(t)
	if err == nil && done.Navigating {
		err = verifyToggle()
	}
	if err == nil && done.Kind == "" && a.Verb == "upload" && done.ID != 0 {
		err = a.setFiles(t.frame, done.ID)
		if errors.Is(err, driver.ErrNavigated) {
			return answer{Navigating: t.frame == driver.Frame(a.page)}, nil
		}
	}
	return done, err
}

// ready looks for the element, and has each document from there to the main one watch the input.
func (a *actor) ready(verb string) (target, error) {
	r := request{Verb: verb, Values: a.Values, Snapshot: a.Snapshot, Settled: a.Settled, Turn: a.turn, Position: a.Position}
	if verb == "fill" {
		r.Text = a.Text
	}
	a.turn++
	found, way, err := a.look("ready", r)
	t := target{answer: found, frame: way.frame, watches: []watch{{way.frame, found.ID}}}
	if err != nil || found.Kind != "" || found.Way == wayNone || len(way.hops) == 0 {
		return t, err
	}
	if found.Way != wayPointer {
		main, err := a.call(a.page, "watch", request{})
		t.watches = append(t.watches, watch{a.page, main.ID})
		return t, err
	}
	for _, hop := range slices.Backward(way.hops) {
		outer, err := a.call(hop.parent, "outOfFrame", request{ID: hop.iframe, Point: &t.Point, Turn: r.Turn, Verb: verb})
		if err != nil || outer.Kind != "" {
			time.Sleep(retryPause)
			return target{answer: outer}, err
		}
		t.Point = outer.Point
		t.watches = append(t.watches, watch{hop.parent, outer.ID})
	}
	return t, nil
}

// finish asks the watching documents how the input went.
func (a *actor) finish(t target) (answer, error) {
	var done answer
	// From the outside in: where an outer document caught the pointer, the inner would wait in vain for an effect.
	for i, watch := range slices.Backward(t.watches) {
		isMain := i == len(t.watches)-1
		told, err := a.call(watch.frame, "finish", request{ID: watch.id, Budget: a.budget()})
		lost := errors.Is(err, driver.ErrNavigated) || errors.Is(err, errSilent)
		switch {
		case lost && (isMain || done.Navigating):
			return answer{Navigating: true, silent: errors.Is(err, errSilent)}, nil
		case lost: // a frame may have gone with the main document, since that was asked
			return a.finish(target{watches: t.watches[len(t.watches)-1:]})
		case errors.Is(err, driver.ErrGone):
			return done, nil // the action closed its own page
		case err != nil:
			return answer{}, err
		case told.Kind != "" && told.Acted:
			failure := a.failure(told)
			failure.NeverSeen, failure.Acted = false, true
			return answer{}, failure
		case told.Kind != "":
			return told, nil
		}
		done.Navigating = done.Navigating || told.Navigating
		done.ID, done.Download = told.ID, told.Download
	}
	return done, nil
}
