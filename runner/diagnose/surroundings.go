package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/conditions"
	"retrial/specs"
)

// randomness tries the seed of a failure, for each source of random numbers that its pages drew from.
func (s *search) randomness(f *attempt) bool {
	for _, source := range []struct {
		name string
		used bool
		set  func(*condition, int)
	}{
		{"Math.random", f.trace.UsedMath, func(c *condition, seed int) { c.MathSeed = seed }},
		{"crypto", f.trace.UsedCrypto, func(c *condition, seed int) { c.CryptoSeed = seed }},
	} {
		if !source.used {
			continue
		}
		pass := s.tracedPasses()[0]
		h := &hypothesis{
			cause: evidence.Randomness, culprit: source.name, fault: evidence.EitherFault, failure: f,
			explanation: fmt.Sprintf("What the page does depends on %s, and the test expects one of the outcomes.", source.name),
			forced:      condition{s.base, "with the failure's seed for " + source.name}, control: condition{s.base, "with a pass's seed"},
			notes: [2]string{fmt.Sprint(source.name, " has the seed ", f.seed), fmt.Sprint(source.name, " has the seed ", pass.seed)},
		}
		source.set(&h.forced, f.seed)
		source.set(&h.control, pass.seed)
		if s.test(h) {
			return true
		}
		s.ruleOut("the page's random numbers")
	}
	return false
}

// clockOf is what a page of an attempt read when it first asked for the time, or for a recorded attempt when its first
// page arrived. It is zero if no page asked.
func clockOf(a *attempt) time.Time {
	if a.trace != nil {
		return a.trace.Clock
	}
	for _, e := range a.events {
		if e.kind == specs.RequestEvent && a.Requests[e.index].Type == "document" {
			return a.StartedAt.Add(milliseconds(e.end))
		}
	}
	return time.Time{}
}

// clock tries the time at which a failure happened.
func (s *search) clock(f *attempt) bool {
	passes := slices.Concat(s.tracedPasses(), s.passes)
	i := slices.IndexFunc(passes, func(pass *attempt) bool { return !pass.forced && !clockOf(pass).IsZero() })
	if clockOf(f).IsZero() || i < 0 {
		return false
	}
	at := func(a *attempt) (condition, string) {
		c, shown := condition{Experiment: s.base}, clockOf(a).UTC().Format("2006-01-02 15:04:05.000 UTC")
		c.Clock, c.words = clockOf(a), "with the clock at "+shown
		return c, "the clock reads " + shown
	}
	h := &hypothesis{
		cause: evidence.Clock, culprit: "Date", fault: evidence.EitherFault, failure: f,
		explanation: "What the page does depends on the date or the time, and the test expects one of the outcomes.",
	}
	h.forced, h.notes[0] = at(f)
	h.control, h.notes[1] = at(passes[i])
	if s.test(h) {
		return true
	}
	s.ruleOut("the page's clock")
	return false
}

// slowCPU tries a slower CPU if the failure's scripts took much longer than any pass's.
func (s *search) slowCPU(f *attempt) bool {
	const ratio, excess = 3, 250
	byScriptTime := func(a, b *attempt) int { return cmp.Compare(a.trace.ScriptMS, b.trace.ScriptMS) }
	took, passes := f.trace.ScriptMS, s.tracedPasses()
	usual := max(slices.MinFunc(passes, byScriptTime).trace.ScriptMS, 1)
	if took < max(ratio*usual, usual+excess, slices.MaxFunc(passes, byScriptTime).trace.ScriptMS*3/2) {
		return false
	}
	notes := [2]string{"scripts run for " + brief(milliseconds(took)), "scripts run for " + brief(milliseconds(usual))}
	// A pass's script time includes the test's own scripts, so the app's share may have been slowed by more.
	rate := int(took / usual)
	return s.throttle(f, notes, "", rate, 2*rate, 4*rate)
}

func (s *search) throttle(f *attempt, notes [2]string, doubt string, rates ...int) bool {
	for _, rate := range rates {
		rate = min(rate, specs.MaxSlowdown)
		h := &hypothesis{
			cause: evidence.SlowCPU, fault: evidence.EitherFault, failure: f, notes: notes,
			explanation: "It fails when the page's scripts run slowly, as they do on a busy machine.",
			forced:      condition{s.base, fmt.Sprintf("with the CPU %d times slower", rate)},
			doubt:       cmp.Or(doubt, "a slow CPU delays everything at once, so there is no control that would single out what matters"),
		}
		h.forced.CPU = rate
		if s.test(h) {
			return true
		}
		if h.forcedRuns.Runs == 0 || rate == specs.MaxSlowdown {
			break // it is so slow already that the test fails elsewhere
		}
	}
	s.ruleOut("a slow CPU")
	return false
}

// guess is for a failure that does not come again by itself, as one from a slower machine often does not. Its timers
// were never recorded, so the search swaps those that come closest to a step in a pass.
func (s *search) guess(f *attempt) {
	const doubt = "the failure did not come again by itself, so it was never seen with this order of events"
	passes := s.tracedPasses()
	if len(passes) == 0 {
		return
	}
	pass := passes[0]
	n := newNamer(pass, slices.Concat([]*attempt{f}, passes[1:]))
	type closeCall struct {
		margin int64
		make   func() *hypothesis
	}
	var calls []closeCall
	steps := filter(pass.steps(), func(step *event) bool {
		return kindOf(step) != offPage && slices.Contains(f.steps(), f.find(n.name(step)))
	})
	for _, e := range pass.filter(func(e *event) bool { return slices.Contains(conditions.InPage(), e.kind) }) {
		name, length := n.name(e), milliseconds(e.length())
		const nearSteps, longestPause = 3, 10_000
		if next := filter(steps, func(step *event) bool { return doesNotWait(step) && step.start >= e.end && !e.open }); len(next) > 0 {
			calls = append(calls, closeCall{next[0].start - e.end, func() *hypothesis {
				return s.firstTooEarly(specs.Hold{Event: name, For: length}, n.nameAll(firstOf(next, nearSteps)))
			}})
		}
		if outrun := filter(steps, func(step *event) bool { return e.start < step.start && step.start < e.end }); len(outrun) > 0 && e.length() < longestPause {
			step := outrun[len(outrun)-1]
			calls = append(calls, closeCall{e.end - step.start, func() *hypothesis {
				return s.eventBeforeStep(name, length, n.name(step), n.name(step))
			}})
		}
	}
	slices.SortStableFunc(calls, func(a, b closeCall) int { return cmp.Compare(a.margin, b.margin) })
	const enough = 5
	for _, call := range firstOf(calls, enough) {
		h := call.make()
		if h.doubt = doubt; s.test(h) {
			return
		}
		s.ruleOut("swapping %s and %s", mention(h.culpritEvent), mention(h.rival))
	}
	s.throttle(f, [2]string{}, "the failure did not come again by itself, so it was never seen on a slow CPU", 4, 16)
}
