package conditions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"retrial/runner/internal/pause"
	"retrial/specs"
)

// A test counts as waiting for what is held when it has got no further for stuckAfter, and its pages have had nothing
// else to load for quietTicks round trips. Round trips take longer on a slow machine, as steps do.
const (
	stuckAfter = 900 * time.Millisecond
	quietTicks = 6
)

// hold returns when an event may end. watches are those that it matched.
func (a *Attempt) hold(watches []*watch, applies func(specs.Hold) bool) {
	for _, h := range a.run.Holds {
		if !includes(watches, h.Event) || !applies(h) {
			continue
		}
		pause.For(a.life, time.Until(a.watches[h.Event].beganAt.Add(h.For)))
		if h.Until != (specs.Event{}) {
			a.awaitUnlessStuck(a.watches[h.Until])
		}
	}
}

// awaitUnlessStuck waits for an event to end. It gives up when the test is waiting for what is held, as a test does
// once the race is fixed.
func (a *Attempt) awaitUnlessStuck(until *watch) {
	isStep := until.Kind == specs.StepEvent
	for quiet := 0; !closed(until.ended) && a.letPagesRun(a.life); {
		if !isStep && closed(until.began) && time.Since(until.beganAt) < eventLimit {
			continue
		}
		a.mu.Lock()
		p := a.progress
		a.mu.Unlock()
		if quiet++; a.isLoading(time.Time{}) || time.Since(p.at) < tick {
			quiet = 0
		}
		waited := time.Since(p.at)
		// The step must be left time to pass, however busy the page is.
		lastChance := cmp.Or(p.timeout, eventLimit) * 3 / 5
		stuck := waited >= stuckAfter && quiet >= quietTicks && !p.scripted
		if p.paused+p.sleeping == 0 && (stuck || waited >= lastChance) {
			return
		}
	}
	if !isStep {
		a.letPagesRun(a.life)
	}
}

// letPagesRun waits a tick, and until each page has got through the work that was queued. It reports whether ctx
// still lasts.
func (a *Attempt) letPagesRun(ctx context.Context) bool {
	pause.For(ctx, tick)
	a.mu.Lock()
	pages := slices.Clone(a.pages)
	a.mu.Unlock()
	// A page whose own document is held does not answer.
	briefly, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	for _, p := range pages {
		_, _ = p.tools.Call(briefly, "Runtime.evaluate", params{"expression": "0"})
	}
	return ctx.Err() == nil
}

// isLoading reports whether a request that was sent since a moment still awaits the server.
func (a *Attempt) isLoading(since time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.pages {
		for _, r := range p.requests {
			if !r.held && !r.answered && r.sent.After(since) {
				return true
			}
		}
	}
	return false
}
