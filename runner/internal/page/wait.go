package page

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"retrial/runner/internal/driver"
)

const (
	// grace is how long after the deadline a page may still answer. The waiting is done in the page, which
	// reports what it saw only when the time is up.
	grace = 2 * time.Second
	// frameWait ends a wait inside an iframe, in case the frame's locator has come to mean another one.
	frameWait = 500 * time.Millisecond
	// endless stands in for a missing deadline.
	endless = 24 * time.Hour
	// retryPause is the pause before a call is repeated, so that a page between documents is not flooded.
	retryPause = 5 * time.Millisecond
)

// request is the argument of the engine's methods: Question in engine/types.d.ts.
type request struct {
	Locator   *Locator   `json:"locator,omitempty"`
	Budget    int64      `json:"budget"`
	Seen      bool       `json:"seen,omitempty"`
	Turn      int        `json:"turn"`
	Verb      string     `json:"verb,omitempty"`
	Text      string     `json:"text,omitempty"`
	Values    []string   `json:"values,omitempty"`
	Snapshot  bool       `json:"snapshot,omitempty"`
	Settled   string     `json:"settled,omitempty"`
	Matchers  []Matcher  `json:"matchers,omitempty"`
	Inner     []*Locator `json:"inner,omitempty"`
	Attribute string     `json:"attribute,omitempty"`
	ID        int        `json:"id,omitempty"`
	Point     *Point     `json:"point,omitempty"`
	Position  *Point     `json:"position,omitempty"`
	Until     *Locator   `json:"until,omitempty"`
}

// answer is their result: Answer in engine/types.d.ts. It is a success unless it has a Kind.
type answer struct {
	Kind       string
	Received   string
	Matches    []string
	Matcher    int
	Final      bool
	Seen       bool
	ID         int
	Held       int
	Point      Point
	Way        string
	Value      string
	Password   bool
	Snapshot   json.RawMessage
	Acted      bool
	Navigating bool
	Download   string
	Sought     bool
	InDialog   bool

	ofFrame bool // it is about one of the locator's iframes
	silent  bool // it stands in for one that never came
}

// Point is a place in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// errSilent means that a call got no answer in time.
var errSilent = errors.New("the page did not answer")

// wait is one step's wait for one locator, across documents.
type wait struct {
	ctx      context.Context
	page     driver.Page
	locator  *Locator
	deadline time.Time
	banners  Banners
	seen     bool
	last     *answer // the latest reason to go on waiting
}

func newWait(ctx context.Context, page driver.Page, locator *Locator) *wait {
	now := time.Now()
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = now.Add(endless)
	}
	banners, _ := ctx.Value(bannersKey{}).(Banners)
	return &wait{ctx: ctx, page: page, locator: locator, banners: banners, deadline: later(deadline, now)}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// budget is the time that is left, in milliseconds rounded up.
func (w *wait) budget() int64 {
	return max(0, (time.Until(w.deadline) + time.Millisecond - 1).Milliseconds())
}

func (w *wait) cancelled() bool { return errors.Is(w.ctx.Err(), context.Canceled) }

// do makes one driver call, which may outlast the deadline by grace but ends at once on cancellation.
func (w *wait) do(call func(context.Context) error) error {
	if w.cancelled() {
		return w.ctx.Err()
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(w.ctx), later(w.deadline, time.Now()).Add(grace))
	defer cancel()
	defer context.AfterFunc(w.ctx, func() {
		if w.cancelled() {
			cancel()
		}
	})()
	err := call(ctx)
	switch {
	case err == nil:
		return nil
	case w.cancelled():
		return w.ctx.Err()
	case ctx.Err() != nil && !errors.Is(err, driver.ErrGone):
		return errSilent
	}
	return err
}

func (w *wait) call(frame driver.Frame, method string, r request) (answer, error) {
	var a answer
	err := w.do(func(ctx context.Context) error { return frame.Call(ctx, method, r, &a) })
	return a, err
}

// until repeats try until it succeeds, fails for good or runs out of time. It tries at least once, and again after
// a navigation.
func (w *wait) until(try func() (answer, error)) (answer, error) {
	for {
		a, err := try()
		switch {
		case errors.Is(err, driver.ErrNavigated):
			if time.Since(w.deadline) > grace {
				return answer{}, w.keptNavigating()
			}
			time.Sleep(retryPause)
		case err != nil:
			return answer{}, asFailure(err)
		case a.Kind == "":
			return a, nil
		case a.Final || w.budget() == 0:
			return answer{}, w.failure(a)
		default:
			w.last = &a
			w.dismissBanners(a)
		}
	}
}

func (w *wait) failure(a answer) *Failure {
	waited := !a.Final
	return &Failure{
		Kind: a.Kind, Received: a.Received, Matches: a.Matches, Matcher: a.Matcher, Waited: waited, Frame: a.ofFrame, To: a.Sought,
		NeverSeen: waited && w.locator != nil && !w.seen && !a.ofFrame,
	}
}

// keptNavigating is the failure on a page that never stayed long enough for a last look.
func (w *wait) keptNavigating() error {
	if w.last == nil || w.last.Kind == Missing {
		return asFailure(errSilent)
	}
	failure := w.failure(*w.last)
	failure.NeverSeen = false
	return failure
}

func asFailure(err error) error {
	if errors.Is(err, errSilent) {
		return &Failure{Kind: NoAnswer, Waited: true}
	}
	return err
}

// look has the document that holds the locator wait on our behalf. It also returns the way to that document.
func (w *wait) look(method string, r request) (answer, route, error) {
	var way route
	a, err := w.enter(&way, w.frames(), r.Matchers)
	if err != nil || a.Kind != "" || a.Way == wayNone {
		return a, way, err
	}
	r.Locator, r.Seen, r.Budget = w.locator, w.seen, w.budgetIn(way)
	a, err = w.call(way.frame, method, r)
	w.seen = w.seen || a.Seen
	return a, way, err
}

func (w *wait) budgetIn(way route) int64 {
	if len(w.banners.Buttons) > 0 {
		return min(w.budget(), bannerWait.Milliseconds())
	}
	if len(way.hops) > 0 {
		return min(w.budget(), frameWait.Milliseconds())
	}
	return w.budget()
}

// ask waits until an engine method succeeds.
func (w *wait) ask(method string, r request) (answer, error) {
	return w.until(func() (answer, error) {
		a, _, err := w.look(method, r)
		return a, err
	})
}
