package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// lateEvent is a request, a timer or an animation that ended later in a failure than in the passes.
type lateEvent struct {
	*event
	name   specs.Event
	namer  *namer
	usual  int64    // how long it takes in passes
	before []*event // the steps that it ended before in passes, and that had ended before it in the failure
	during *event   // such a step that was still under way; it may have been waiting for it
}

func (e lateEvent) excess() int64 { return e.length() - e.usual }

// noticeable is the least delay, in milliseconds, that counts by itself, without a changed order.
const noticeable = 100

// suspicion says how early an event is tried.
type suspicion int

const (
	neverCame       suspicion = iota // a message that every pass got before a step which did not wait for it
	lateForAStep                     // it took longer than usual, and a step came before it or gave up on it
	overtakenByStep                  // a step came before it, though it took no longer than usual
	onlyLate
	longShot // it was as late as much is on a busy machine, or it is of a kind that seldom matters
)

func (e lateEvent) suspicion() suspicion {
	f := e.namer.of
	matters := e.kind != specs.RequestEvent || !f.Requests[e.index].Background && slices.Contains(drivingTypes, f.Requests[e.index].Type)
	// How long an event that never ended would have taken is not known.
	late := e.open || e.excess() >= noticeable
	switch {
	case e.kind == specs.MessageEvent && e.open && len(e.before) > 0:
		return neverCame
	case matters && late && (len(e.steps()) > 0 || f.ranOutWaiting(e.event)):
		return lateForAStep
	case len(e.before) > 0:
		return overtakenByStep
	case matters && late:
		return onlyLate
	}
	return longShot
}

func (e lateEvent) standsOut() bool { return e.suspicion() != longShot }

// steps are those that may have come too early for the event.
func (e lateEvent) steps() []*event {
	if len(e.before) == 0 && e.during != nil {
		return []*event{e.during}
	}
	return e.before
}

// asInFailure is the hold that makes the event as late as it was, and late for the same steps.
func (e lateEvent) asInFailure(beforeSending bool) specs.Hold {
	f, length := e.namer.of, e.length()
	if f.ranOutWaiting(e.event) {
		length = max(length, f.failedAt()-e.start+1000)
	}
	hold := specs.Hold{Event: e.name, For: roundedUp(length), BeforeSending: beforeSending}
	if steps := e.steps(); len(steps) > 0 {
		hold.Until = e.namer.name(steps[len(steps)-1])
	}
	return hold
}

// roundedUp keeps false precision out of an experiment.
func roundedUp(ms int64) time.Duration { return milliseconds((ms + 9) / 10 * 10) }

// lateEvents tries the events of some kinds that were late in a failure.
func (s *search) lateEvents(f *attempt, kinds ...specs.EventKind) bool {
	const enough = 16
	suspects := firstOf(filter(s.findLate(f, kinds...), lateEvent.standsOut), enough)
	// A machine that stalls makes much late at once. After the likeliest, the rest are tried together.
	alone := max(1, min(3, len(filter(suspects, func(e lateEvent) bool { return e.suspicion() <= lateForAStep }))))
	if len(suspects) == alone+1 {
		alone++
	}
	try := func(e lateEvent) bool { return s.tryLate(f, e, isWrite(f, e.event)) }
	if slices.ContainsFunc(firstOf(suspects, alone), try) || len(suspects) <= alone {
		return s.over()
	}
	rest := suspects[alone:]
	fail := func(group []lateEvent) bool { return s.fails(s.allLate(f, group)) }
	if !fail(rest) {
		s.ruleOut("%s and %d more being late", mention(rest[0].name), len(rest)-1)
		return s.over()
	}
	slices.Reverse(rest) // bisect begins with the second half
	if rest = bisect(rest, fail); len(rest) == 1 {
		try(rest[0])
	}
	return s.over()
}

// allLate makes some events as late as they were in a failure.
func (s *search) allLate(f *attempt, events []lateEvent) condition {
	first := events[0].asInFailure(isWrite(f, events[0].event))
	c := s.holding(first, first.Until)
	for _, e := range events[1:] {
		c.Holds = append(c.Holds, e.asInFailure(isWrite(f, e.event)))
		c.words = fmt.Sprintf("with %s and %d more as late as in the failure", mention(first.Event), len(events)-1)
	}
	return c
}

// longShots tries events that were only a little late, and late requests at their other end: a read that reaches the
// server late, and a write whose reply is late.
func (s *search) longShots(f *attempt) bool {
	const enough = 2
	for _, e := range firstOf(filter(s.findLate(f, specs.RequestEvent), lateEvent.standsOut), enough) {
		if s.tryLate(f, e, !isWrite(f, e.event)) {
			return true
		}
	}
	all := s.findLate(f, append(conditions.InPage(), specs.RequestEvent)...)
	for _, e := range firstOf(filter(all, func(e lateEvent) bool { return !e.standsOut() }), enough+1) {
		if s.tryLate(f, e, isWrite(f, e.event)) {
			return true
		}
	}
	return false
}

func isWrite(a *attempt, e *event) bool {
	return e.kind == specs.RequestEvent && !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, a.Requests[e.index].Method)
}

func (s *search) findLate(f *attempt, kinds ...specs.EventKind) []lateEvent {
	n := newNamer(f, s.passes)
	var found []lateEvent
	for _, e := range f.filter(func(e *event) bool { return slices.Contains(kinds, e.kind) && e.start < f.failedAt() }) {
		late := lateEvent{event: e, name: n.name(e), namer: n}
		var known bool
		if late.usual, known = s.usualLength(late.name); !known {
			continue
		}
		for _, step := range f.steps() {
			switch {
			case !s.overtook(f, step, late):
			case e.open || e.end > step.end:
				late.before = append(late.before, step)
			default:
				late.during = step
			}
		}
		reordered := len(late.before) > 0 || late.during != nil || late.excess() > 0 && len(s.overtakers(f, late)) > 0
		if reordered || f.ranOutWaiting(e) || late.excess() >= max(noticeable, late.usual/2) {
			found = append(found, late)
		}
	}
	found = filter(found, func(e lateEvent) bool { return !s.passedUnder(e.asInFailure(false)) })
	slices.SortStableFunc(found, func(a, b lateEvent) int {
		if a.suspicion() == overtakenByStep && b.suspicion() == overtakenByStep {
			return cmp.Or(cmp.Compare(b.before[0].index, a.before[0].index), cmp.Compare(b.length(), a.length())) // nearest to the failure
		}
		return cmp.Or(cmp.Compare(a.suspicion(), b.suspicion()), cmp.Compare(b.excess(), a.excess()))
	})
	return found
}

// drivingTypes are the requests whose replies make a page do something.
var drivingTypes = []string{"fetch", "xhr", "script"}

// usualLength is the mean length of an event in the passes, in unforced ones where there are any.
func (s *search) usualLength(name specs.Event) (length int64, known bool) {
	for _, forced := range []bool{false, true} {
		var sum, count int64
		for _, pass := range s.passes {
			if e := pass.find(name); e != nil && !e.open && pass.forced == forced {
				sum, count = sum+e.length(), count+1
			}
		}
		if count > 0 {
			return sum / count, true
		}
	}
	return 0, false
}

// overtook reports whether a step that does not wait came before an event's end in a failure, and never in a pass.
// An event that ends inside a step may have come before or after what the step did.
func (s *search) overtook(f *attempt, step *event, e lateEvent) bool {
	ranOut := step == f.failingStep() && step.length() >= shortestWait
	if !doesNotWait(step) || ranOut || !e.open && e.end < step.start {
		return false
	}
	overtook := false
	for _, pass := range s.passes {
		x, y := pass.find(e.name), pass.find(e.namer.name(step))
		switch {
		case x == nil || y == nil || x.start >= y.start:
		case x.open || x.end > y.end:
			return false
		case x.end <= y.start || e.open || e.end > step.end:
			overtook = true
		}
	}
	return overtook
}

// overtakers lists the requests that ended before a late request in a failure, and after it in every pass.
func (s *search) overtakers(f *attempt, e lateEvent) []*event {
	if e.kind != specs.RequestEvent {
		return nil
	}
	found := f.filter(func(other *event) bool {
		if other.kind != specs.RequestEvent || other.open || other.end >= e.end || other.end < e.start ||
			!slices.Contains(drivingTypes, f.Requests[other.index].Type) {
			return false
		}
		swapped := false
		for _, pass := range s.passes {
			if x, y := pass.find(e.name), pass.find(e.namer.name(other)); x != nil && y != nil && !y.open {
				if swapped = !x.open && x.end <= y.end; !swapped {
					break
				}
			}
		}
		return swapped
	})
	slices.SortStableFunc(found, func(a, b *event) int { return cmp.Compare(a.end, b.end) })
	return found
}

// tryLate finds out whether an event's lateness is the cause, and what it is about it that matters.
func (s *search) tryLate(f *attempt, e lateEvent, beforeSending bool) bool {
	hold, steps := e.asInFailure(beforeSending), e.steps()
	// One run with all that the failure shows clears most suspects.
	screen, ranOut := s.holding(hold, hold.Until), f.ranOutWaiting(e.event)
	if s.passedUnder(hold) || !s.failsDespiteNoise(screen) {
		// If the test waited for the write to be carried out, it was only the reply that was late in the failure.
		if run := s.spare[screen.Source()]; beforeSending && isWrite(f, e.event) && run.attempt != nil && len(e.before) > 0 &&
			!endsAfter(run.attempt, e.name, hold.Until) {
			return s.tryLate(f, e, false)
		}
		s.ruleOut("%s being late", mention(e.name))
		return s.over()
	}

	// Making a step wait also keeps the requests that are sent from then on behind this one, so the control for a step
	// that comes too early cannot tell the two apart. Those requests are tried first.
	overtakers := s.overtakers(f, e)
	sentLater := func(other *event) bool { return len(steps) > 0 && other.start >= steps[0].start }
	if !ranOut {
		s.requestOrder(f, e, hold, filter(overtakers, sentLater))
	}
	orderMatters := false
	if len(steps) > 0 && !s.settled(e.name) {
		h := s.earlyStep(f, e, hold, steps)
		s.test(h)
		orderMatters = h.controlRuns.Runs > h.controlRuns.Failed
	}
	if ranOut && !s.settled(e.name) {
		return s.test(s.slowReply(f, e, hold))
	}
	if !s.settled(e.name) {
		orderMatters = s.requestOrder(f, e, hold, filter(overtakers, func(other *event) bool { return !sentLater(other) })) || orderMatters
	}
	// The delay alone brings the failure back whichever order it is that matters, so this comes last.
	if !s.settled(e.name) && !orderMatters && e.excess() >= noticeable {
		s.test(s.lateStep(f, e, hold))
	}
	return s.over()
}

// settled reports whether there is no more to find out about a late event.
func (s *search) settled(name specs.Event) bool {
	return s.over() || s.lead != nil && s.lead.likely() && s.lead.culpritEvent == name
}

// failsDespiteNoise gives a condition a second run if the first says nothing about it.
func (s *search) failsDespiteNoise(c condition) bool {
	if outcome := s.peek(c); outcome == unapplied || outcome == failedOtherwise {
		delete(s.spare, c.Source())
	}
	return s.fails(c)
}

// passedUnder reports whether a pass has had all that a hold would force.
func (s *search) passedUnder(h specs.Hold) bool {
	return slices.ContainsFunc(s.passes, func(pass *attempt) bool {
		e := pass.find(h.Event)
		return !pass.forced && e != nil && (e.open || milliseconds(e.length()) >= h.For) &&
			(h.Until == specs.Event{} || endsAfter(pass, h.Event, h.Until))
	})
}

// endsAfter reports whether an attempt has both events, and the first ended later or never.
func endsAfter(a *attempt, late, early specs.Event) bool {
	x, y := a.find(late), a.find(early)
	return x != nil && y != nil && !y.open && (x.open || x.end >= y.end)
}
