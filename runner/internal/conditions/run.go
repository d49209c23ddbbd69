// Package conditions carries out an experiment. It orders the experiment's tests, and on the pages of the test under
// study it holds and replaces replies, holds timers and animations, pauses steps, slows the CPU, and fixes randomness
// and the clock. It speaks the DevTools protocol, so a kind of suite has only to lend it a session with each page
// and to say when steps begin and end.
package conditions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/pause"
	"retrial/specs"
)

// idleLimit is how long a test waits for other tests while none of them runs. They may be queued behind it.
const idleLimit = 30 * time.Second

// Run is one run of an experiment. It is safe for concurrent use. A nil Run stands for an ordinary run, in which Begin,
// AwaitTurn and Finished do nothing.
type Run struct {
	specs.Experiment

	mu       sync.Mutex
	planned  map[specs.TestName]bool
	invited  map[specs.TestName]bool // those that a pause has let start
	started  map[specs.TestName]bool
	finished map[specs.TestName]bool
	running  int // tests that are neither waiting nor finished
}

// New prepares a run of an experiment, which may be nil.
func New(e *specs.Experiment) *Run {
	if e == nil {
		return nil
	}
	return &Run{
		Experiment: *e, planned: map[specs.TestName]bool{}, invited: map[specs.TestName]bool{},
		started: map[specs.TestName]bool{}, finished: map[specs.TestName]bool{},
	}
}

// NameOf is the name that an experiment has for a test.
func NameOf(t evidence.Test) specs.TestName {
	return specs.TestName{File: t.File, Name: strings.Join(append(slices.Clone(t.Suite), t.Name), " › "), Browser: t.Browser, Device: t.Device}
}

// Names reports whether a name in an experiment stands for a test.
func Names(name specs.TestName, t evidence.Test) bool {
	own := NameOf(t)
	return name.File == own.File && name.Name == own.Name && (name.Browser == "" || name.Browser == own.Browser) &&
		(name.Device == "" || strings.EqualFold(name.Device, own.Device))
}

// Tests lists an experiment's tests in the order in which they start.
func Tests(e specs.Experiment) []specs.TestName {
	return slices.Insert(e.Neighbours(), len(e.After), e.Test)
}

func (r *Run) nameFor(t evidence.Test) (name specs.TestName, found bool) {
	if r == nil {
		return name, false
	}
	for _, name := range Tests(r.Experiment) {
		if Names(name, t) {
			return name, true
		}
	}
	return name, false
}

// Plan takes note of the run's tests. Its error says that one of the experiment's is not among them.
func (r *Run) Plan(tests []evidence.Test) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range tests {
		if name, found := r.nameFor(t); found {
			r.planned[name] = true
		}
	}
	for _, name := range slices.Insert(r.Neighbours(), 0, r.Test) {
		if !r.planned[name] {
			return fmt.Errorf("the experiment needs the test %q of %s, which is not in this run: "+
				"if it was renamed or moved, change it in the experiment too", name.Name, name.File)
		}
	}
	return nil
}

// AwaitTurn returns when a test may start: the test under study after those that come before it, and one that runs
// during a pause when that pause has begun.
func (r *Run) AwaitTurn(ctx context.Context, t evidence.Test) {
	name, found := r.nameFor(t)
	switch {
	case !found || slices.Contains(r.After, name):
	case name == r.Test:
		r.await(ctx, func() bool { return r.allFinished(r.After) })
	default:
		r.await(ctx, func() bool { return r.invited[name] || r.allFinished([]specs.TestName{r.Test}) })
	}
}

// Finished says that a test will not run again, whether or not it has run.
func (r *Run) Finished(t evidence.Test) {
	if name, found := r.nameFor(t); found {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.finished[name] = true
	}
}

// runMeanwhile lets other tests run while the test under study waits, and returns those that did not.
func (r *Run) runMeanwhile(ctx context.Context, names []specs.TestName) []specs.TestName {
	r.mu.Lock()
	early := slices.DeleteFunc(slices.Clone(names), func(name specs.TestName) bool { return !r.started[name] })
	for _, name := range names {
		r.invited[name] = true
	}
	r.running--
	r.mu.Unlock()
	r.await(ctx, func() bool { return r.allFinished(names) })
	r.count(1)
	return append(early, r.notRun(names)...)
}

func (r *Run) count(running int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running += running
}

func (r *Run) notRun(names []specs.TestName) []specs.TestName {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(names), func(name specs.TestName) bool { return r.started[name] && r.finished[name] })
}

// allFinished runs under the lock.
func (r *Run) allFinished(names []specs.TestName) bool {
	return !slices.ContainsFunc(names, func(name specs.TestName) bool { return r.planned[name] && !r.finished[name] })
}

// await returns when ready, which runs under the lock, holds, or when no test has run for idleLimit.
func (r *Run) await(ctx context.Context, ready func() bool) {
	for busy := time.Now(); time.Since(busy) < idleLimit; {
		r.mu.Lock()
		done := ready()
		if r.running > 0 {
			busy = time.Now()
		}
		r.mu.Unlock()
		if done || !pause.For(ctx, tick) {
			return
		}
	}
}

// tick is how often a wait looks again.
const tick = 50 * time.Millisecond
