package conditions

import (
	"context"
	"strings"
	"time"

	"retrial/runner/internal/pause"
	"retrial/specs"
)

// eventLimit is how long a condition waits for a request, a timer or an animation that has no limit of its own.
const eventLimit = 15 * time.Second

// Step is a step of the test under study. The methods of a nil Step do nothing.
type Step struct {
	attempt *Attempt
	title   string
	watches []*watch
	isNew   bool // the test got further by reaching it
	ended   bool
}

// progress tells a test that is getting on from one that waits for what is held. The attempt's mutex guards it.
type progress struct {
	at      time.Time     // when the test last got further
	timeout time.Duration // of the step that it reached then; 0 for none
	// scripted says that this step runs a script of the test's own, which may be slow for reasons of its own.
	scripted bool
	titles   map[string]bool
	open     int // steps
	sleeping int // steps that only let time pass
	paused   int // steps that a condition keeps from starting
}

// BeginStep counts a step.
func (a *Attempt) BeginStep(title string) *Step {
	if !a.Studied() {
		return nil
	}
	s := &Step{attempt: a, title: title, watches: a.happened(specs.StepEvent, title, time.Now())}
	a.mu.Lock()
	defer a.mu.Unlock()
	p := &a.progress
	// A step that comes round again inside another is a try of a loop, which is no progress.
	if s.isNew = p.open == 0 || !p.titles[title]; s.isNew {
		p.at, p.timeout, p.scripted = time.Now(), 0, strings.HasPrefix(title, "evaluate")
	}
	p.titles[title] = true
	p.open++
	if s.sleeps() {
		p.sleeping++
	}
	return s
}

func (s *Step) sleeps() bool { return strings.HasPrefix(s.title, "waitForTimeout") }

// Wait returns when the step may do its work. The time that it takes is not the test's own. timeout is how long the step
// may wait by itself, or 0 where that is unknown or unlimited.
func (s *Step) Wait(ctx context.Context, timeout time.Duration) {
	if s == nil {
		return
	}
	a := s.attempt
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	// A hold that swaps two events is about those two alone, so no step may slip in between them.
	for _, h := range a.run.Holds {
		held, until := a.watches[h.Event], a.watches[h.Until]
		if h.Until.Kind != specs.StepEvent && closed(held.began) && closed(until.began) && !closed(held.ended) {
			s.pause(func() { a.awaitEffect(ctx, held) })
		}
	}
	for _, p := range a.run.Pauses {
		if includes(s.watches, p.Step) {
			s.pause(func() { a.sitOut(ctx, p) })
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if s.isNew {
		a.progress.at, a.progress.timeout = time.Now(), timeout
	}
}

func (s *Step) pause(wait func()) {
	a := s.attempt
	a.mu.Lock()
	a.progress.paused++
	a.mu.Unlock()
	wait()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.progress.paused--
	a.progress.at = time.Now()
}

func (a *Attempt) sitOut(ctx context.Context, p specs.Pause) {
	if p.Until != (specs.Event{}) && !a.awaitEffect(ctx, a.watches[p.Until]) {
		a.missed("the %s %s did not end while the test was paused", p.Until.Kind, p.Until)
	}
	if len(p.Run) > 0 {
		for _, other := range a.run.runMeanwhile(ctx, p.Run) {
			a.missed("%q did not run while the test was paused", other.Name)
		}
	}
	pause.For(ctx, p.For)
}

// End says that the step is over.
func (s *Step) End() {
	if s == nil || s.ended {
		return
	}
	s.ended = true
	a := s.attempt
	finishAll(s.watches)
	a.mu.Lock()
	defer a.mu.Unlock()
	if s.sleeps() {
		a.progress.sleeping--
	}
	if a.progress.open--; a.progress.open == 0 || s.sleeps() {
		a.progress.at, a.progress.timeout = time.Now(), 0
	}
	for _, p := range a.pages {
		go p.measureScripts()
	}
}

// awaitEffect waits for an event to end, and for the page to do what follows from it, such as further requests.
// It reports whether the event ended.
func (a *Attempt) awaitEffect(ctx context.Context, w *watch) bool {
	limit := eventLimit
	for _, h := range a.run.Holds {
		limit += h.For
	}
	select {
	case <-w.ended:
	case <-time.After(limit):
		return false
	case <-ctx.Done():
		return false
	}
	const followUps = 2 * time.Second
	ended := time.Now()
	for quiet := 0; quiet < 2 && time.Since(ended) < followUps && a.letPagesRun(ctx); quiet++ {
		if a.isLoading(ended.Add(-tick)) {
			quiet = -1
		}
	}
	return true
}
