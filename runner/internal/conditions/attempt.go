package conditions

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"retrial/evidence"
	"retrial/specs"
)

// Attempt is one attempt in a run of an experiment. It is safe for concurrent use. The methods of a nil Attempt do
// nothing.
type Attempt struct {
	run     *Run
	studied bool // it is of the test under study; any other is only counted
	start   time.Time
	life    context.Context
	end     context.CancelFunc
	watches map[specs.Event]*watch

	inspected  sync.Map   // a *sync.Once for each driver's page, by its id
	installing sync.Mutex // keeps an older state of the script from replacing a newer one

	mu       sync.Mutex
	counting bool // the experiment's From step has begun
	pages    []*page
	progress progress
	scripts  scriptState
	trace    Trace
}

// watch looks out for the one event that a condition names.
type watch struct {
	specs.Event
	pattern      *regexp.Regexp
	seen         int
	beganAt      time.Time
	began, ended chan struct{}
	finish       func()
}

// Begin starts an attempt of a test, whose times count from start.
func (r *Run) Begin(t evidence.Test, start time.Time) *Attempt {
	if r == nil {
		return nil
	}
	name, found := r.nameFor(t)
	a := &Attempt{
		run: r, studied: found && name == r.Test, start: start, watches: map[specs.Event]*watch{},
		counting: r.From == specs.Event{}, progress: progress{at: start, titles: map[string]bool{}},
	}
	a.life, a.end = context.WithCancel(context.Background())
	r.mu.Lock()
	r.started[name] = true
	r.running++
	r.mu.Unlock()
	if !a.studied {
		return a
	}
	for _, other := range r.notRun(r.After) {
		a.missed("%q did not run before it", other.Name)
	}
	events := []specs.Event{r.From}
	for _, h := range r.Holds {
		events = append(events, h.Event, h.Until)
	}
	for _, p := range r.Pauses {
		events = append(events, p.Step, p.Until)
	}
	for _, reply := range r.Replies {
		events = append(events, reply.Request)
	}
	for _, e := range events {
		w := &watch{Event: e, pattern: regexp.MustCompile(e.Pattern()), began: make(chan struct{}), ended: make(chan struct{})}
		w.finish = sync.OnceFunc(func() { close(w.ended) })
		a.watches[e] = w
	}
	return a
}

// Studied reports whether the conditions apply to this attempt, which then needs its pages and its steps.
func (a *Attempt) Studied() bool { return a != nil && a.studied }

// happened counts an event, and returns the watches that were waiting for this very one.
func (a *Attempt) happened(kind specs.EventKind, text string, began time.Time) []*watch {
	a.mu.Lock()
	defer a.mu.Unlock()
	if from := a.watches[a.run.From]; !a.counting && kind == specs.StepEvent && from.pattern.MatchString(text) {
		a.counting = true
	}
	var found []*watch
	for _, w := range a.watches {
		if !a.counting || w.Kind != kind || !w.pattern.MatchString(text) {
			continue
		}
		if w.seen++; w.seen == w.Skip+1 {
			w.beganAt = began
			close(w.began)
			found = append(found, w)
		}
	}
	return found
}

func finishAll(watches []*watch) {
	for _, w := range watches {
		w.finish()
	}
}

func includes(watches []*watch, e specs.Event) bool {
	return slices.ContainsFunc(watches, func(w *watch) bool { return w.Event == e })
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// missed notes a condition that could not be applied.
func (a *Attempt) missed(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(a.trace.Unapplied, text) {
		a.trace.Unapplied = append(a.trace.Unapplied, text)
	}
}

// End lets go of all that is held. For the test under study it returns what was seen, and for any other nil.
func (a *Attempt) End() *Trace {
	if a == nil {
		return nil
	}
	a.end()
	a.run.count(-1)
	if !a.studied {
		return nil
	}
	a.checkApplied()
	a.mu.Lock()
	defer a.mu.Unlock()
	trace := a.trace
	trace.Timers = slices.Clone(trace.Timers)
	for _, p := range a.pages {
		trace.ScriptMS += p.scriptTime.Milliseconds()
		for _, timer := range p.pending {
			timer.EndMS, timer.Pending = time.Since(a.start).Milliseconds(), true
			trace.Timers = append(trace.Timers, timer)
		}
	}
	return &trace
}

func (a *Attempt) checkApplied() {
	e := a.run.Experiment
	needsPage := len(e.Holds)+len(e.Replies)+e.MathSeed+e.CryptoSeed+e.CPU > 0 || !e.Clock.IsZero()
	a.mu.Lock()
	documents := a.scripts.Document
	a.mu.Unlock()
	if needsPage && documents == 0 {
		a.missed("the test showed no page in Chromium")
		return
	}
	var targets []specs.Event
	for _, h := range e.Holds {
		// A timer that has not come due by itself is as late as any hold would make it.
		if !a.isPending(a.watches[h.Event]) {
			targets = append(targets, h.Event)
		}
	}
	for _, p := range e.Pauses {
		targets = append(targets, p.Step)
	}
	for _, reply := range e.Replies {
		targets = append(targets, reply.Request)
	}
	for _, target := range targets {
		if !closed(a.watches[target].began) {
			a.missed("there was no %s %s", target.Kind, target)
		}
	}
}

func (a *Attempt) isPending(w *watch) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	due := w.seen
	for _, p := range a.pages {
		for _, timer := range p.pending {
			if timer.Kind == w.Kind && timer.FiredMS == 0 && w.pattern.MatchString(timer.Text) {
				due++
			}
		}
	}
	return due > w.Skip
}
