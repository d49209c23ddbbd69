package diagnose

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"retrial/evidence"
	"retrial/specs"
)

// holding is the condition of one hold, with until in place of its own.
func (s *search) holding(h specs.Hold, until specs.Event) condition {
	c := condition{Experiment: s.base}
	h.Until = until
	c.Holds = []specs.Hold{h}
	held := mention(h.Event) + " held"
	if h.BeforeSending {
		held = mention(h.Event) + " kept from the server"
	}
	if c.words = fmt.Sprintf("with %s for %s", held, brief(h.For)); until != (specs.Event{}) {
		c.words = fmt.Sprintf("with %s until after %s", held, mention(until))
	}
	return c
}

// outlasts tells attempts in which one event ended after another, though not so late that a step gave up on it.
// Any reply that is held for long enough fails any test, a sound one too.
func outlasts(late, early specs.Event) func(*attempt) bool {
	return func(a *attempt) bool { return endsAfter(a, late, early) && !a.ranOutWaiting(a.find(late)) }
}

// earlyStep is the hypothesis that one of some steps must not come before an event.
func (s *search) earlyStep(f *attempt, e lateEvent, hold specs.Hold, steps []*event) *hypothesis {
	// The event need only come after the steps. A longer delay could fail the test once the race is fixed.
	last := steps[len(steps)-1]
	slack := int64(1000)
	if f.ranOutWaiting(e.event) {
		slack = min(slack, f.failingStep().length()/4)
	}
	hold.For = min(hold.For, roundedUp(max(last.end-e.start, 0)+slack))
	h := s.firstTooEarly(hold, e.namer.nameAll(steps))
	h.failure = f
	return h
}

// firstTooEarly picks the step to blame among those that an event is held past. Waiting for the event cures the test
// at any step up to that one, and at none after it.
func (s *search) firstTooEarly(hold specs.Hold, steps []specs.Event) *hypothesis {
	of := func(i int) *hypothesis {
		h := s.stepBeforeEvent(hold, steps[i], steps[len(steps)-1])
		if i > 0 {
			h.control.Holds[0].Until = steps[i-1] // the steps before it are as early as ever, and not only by chance
		}
		return h
	}
	if len(steps) == 1 || !s.fails(of(0).forced) || s.peek(of(0).control) != passed {
		return of(0)
	}
	return of(sort.Search(len(steps)-1, func(i int) bool { return s.peek(of(i+1).control) != passed }))
}

// stepBeforeEvent forces a held event to end after the step `last`, and as the control has `step` wait for it.
func (s *search) stepBeforeEvent(hold specs.Hold, step, last specs.Event) *hypothesis {
	h := &hypothesis{
		cause: evidence.EarlyStep, culprit: culprit(hold.Event), culpritEvent: hold.Event, rival: step, fault: evidence.AppFault,
		explanation: fmt.Sprintf("The page lets the test %s before %s, and is not ready for it then.", step.Text, hasEnded(hold.Event)),
		forced:      s.holding(hold, last), control: s.holding(hold, specs.Event{}), shownBy: outlasts(hold.Event, last),
	}
	if kindOf(&event{text: step.Text}) == reading {
		h.fault = evidence.TestFault
		h.explanation = fmt.Sprintf("The test reads the page once, with %s, and can do so before %s.", step.Text, hasEnded(hold.Event))
	}
	h.control.Pauses = []specs.Pause{{Step: step, Until: hold.Event, For: s.usualGap(hold.Event, step)}}
	h.control.words = "with the same delay before the step"
	return h
}

// usualGap is the time that a pass had between an event and a step. What the event sets off may need it.
func (s *search) usualGap(name, step specs.Event) time.Duration {
	const longest = 2 * time.Second
	for _, pass := range s.passes {
		if x, y := pass.find(name), pass.find(step); x != nil && y != nil && !pass.forced && x.end < y.start {
			return min(milliseconds(y.start-x.end), longest)
		}
	}
	return 0
}

// requestOrder tries whether a late request must end before one of some others. It reports whether keeping their order
// cures the test.
func (s *search) requestOrder(f *attempt, e lateEvent, hold specs.Hold, others []*event) (cures bool) {
	inOrder := func(others []*event) condition {
		c := s.holding(hold, specs.Event{})
		for _, other := range others {
			c.Holds = append(c.Holds, specs.Hold{Event: e.namer.name(other), Until: e.name, BeforeSending: true})
		}
		c.words = fmt.Sprintf("with %s as late but still first", mention(e.name))
		return c
	}
	passes := func(others []*event) bool { return s.peek(inOrder(others)) == passed }
	if len(others) == 0 || !passes(others) {
		return false
	}
	others = bisect(others, passes)
	rival, forced := e.namer.name(others[len(others)-1]), hold
	forced.For = 0
	s.test(&hypothesis{
		cause: evidence.RequestOrder, culprit: culprit(e.name), culpritEvent: e.name, rival: rival, fault: evidence.AppFault, failure: f,
		explanation: fmt.Sprintf("%s can overtake %s, and the page goes wrong when it does.", mention(rival), mention(e.name)),
		forced:      s.holding(forced, rival), control: inOrder(others), shownBy: outlasts(e.name, rival),
	})
	return true
}

// delayed is a hypothesis about an event's length alone. Its control is the test as it is, whenever the event is prompt.
func (s *search) delayed(f *attempt, e lateEvent, hold specs.Hold) *hypothesis {
	lasts := func(ms int64) func(*attempt) bool {
		return func(a *attempt) bool {
			x := a.find(e.name)
			return x != nil && (x.open || x.length() >= ms)
		}
	}
	return &hypothesis{
		culprit: culprit(e.name), culpritEvent: e.name, failure: f,
		forced: s.holding(hold, specs.Event{}), control: condition{s.base, "with no delay"},
		shownBy: lasts(e.length() * 9 / 10), spoils: lasts(e.usual + e.excess()/2),
	}
}

func (s *search) slowReply(f *attempt, e lateEvent, hold specs.Hold) *hypothesis {
	h := s.delayed(f, e, hold)
	h.cause, h.fault = evidence.SlowReply, evidence.EitherFault
	h.explanation = fmt.Sprintf("%s usually takes %s, and sometimes longer than the test waits for %s.",
		capitalized(mention(e.name)), brief(milliseconds(e.usual)), f.failingStep().text)
	return h
}

func (s *search) lateStep(f *attempt, e lateEvent, hold specs.Hold) *hypothesis {
	h := s.delayed(f, e, hold)
	h.cause, h.fault = evidence.LateStep, evidence.TestFault
	h.explanation = fmt.Sprintf("When %s takes %s, and not the usual %s, the page has moved on by the time the test gets to %s.",
		mention(e.name), brief(hold.For), brief(milliseconds(e.usual)), f.Failure.Step)
	lasts := h.shownBy
	h.shownBy = func(a *attempt) bool { return lasts(a) && !a.ranOutWaiting(a.find(e.name)) }
	return h
}

// outrunEvents tries the events that a pass gets ahead of, and that had ended before a step in the failure.
func (s *search) outrunEvents(f *attempt, kinds ...specs.EventKind) bool {
	n := newNamer(f, s.passes)
	var found []*hypothesis
	for _, e := range slices.Backward(f.filter(func(e *event) bool { return slices.Contains(kinds, e.kind) && !e.open })) {
		name := n.name(e)
		outrun := filter(f.steps(), func(step *event) bool {
			// A check that passed did not mind.
			minds := doesNotWait(step) || step == f.failingStep()
			return minds && kindOf(step) != offPage && e.start < step.start && e.end < step.end && s.passesOutrun(name, n.name(step))
		})
		if len(outrun) > 0 {
			h := s.eventBeforeStep(name, milliseconds(e.length()), n.name(outrun[0]), n.name(outrun[len(outrun)-1]))
			h.failure, found = f, append(found, h)
		}
	}
	const enough = 3
	for _, h := range firstOf(found, enough) {
		if s.test(h) {
			return true
		}
		s.ruleOut("%s coming before %s", mention(h.culpritEvent), mention(h.rival))
	}
	return false
}

// passesOutrun reports whether a step ends before an event in a pass, and begins after it in none.
func (s *search) passesOutrun(name, step specs.Event) bool {
	outran := false
	for _, pass := range s.passes {
		x, y := pass.find(name), pass.find(step)
		switch {
		case y == nil:
		case x == nil:
			outran = outran || name.Kind == specs.TimerEvent && pass.trace != nil // the page cleared it in time
		case !x.open && x.end < y.start:
			return false
		case x.start < y.start && (x.open || x.end > y.end):
			outran = true
		}
	}
	return outran
}

// eventBeforeStep forces a step to wait for an event. The control pauses the step as long, and holds the event until
// after the step `last`.
func (s *search) eventBeforeStep(name specs.Event, length time.Duration, step, last specs.Event) *hypothesis {
	h := &hypothesis{
		cause: evidence.LateStep, culprit: culprit(name), culpritEvent: name, rival: step, fault: evidence.TestFault,
		explanation: fmt.Sprintf("The test passes only if it gets to %s before %s.", step.Text, hasEnded(name)),
		forced:      condition{s.base, fmt.Sprintf("with %s waiting until %s", mention(step), hasEnded(name))},
		control:     s.holding(specs.Hold{Event: name, For: length}, last),
		shownBy: func(a *attempt) bool {
			x, y := a.find(name), a.find(step)
			return x != nil && y != nil && !x.open && x.end <= y.start
		},
	}
	h.forced.Pauses = []specs.Pause{{Step: step, Until: name}}
	h.control.Pauses = []specs.Pause{{Step: step, For: max(length, time.Millisecond)}}
	h.control.words = "with the same pause but the step still first"
	return h
}
