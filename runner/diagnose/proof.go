package diagnose

import (
	"retrial/evidence"
	"retrial/specs"
)

// proofRounds is how many forced runs must fail, each followed by a control that passes. Whatever a test's own rate
// of failure, a wrong hypothesis gets through that at most once in 4^5 = 1,024 tries.
const proofRounds = 5

// likelyRounds are enough to call a cause likely when the search cannot go on. After a run that ended otherwise than
// predicted, it takes surpriseRounds to keep the same odds against a wrong hypothesis as a proof does.
const (
	likelyRounds   = 3
	surpriseRounds = 7
)

// condition is an experiment, with the words for it.
type condition struct {
	specs.Experiment
	words string // such as "with GET /cart.js held until after the click"
}

// hypothesis is a cause that can be put to the test.
type hypothesis struct {
	cause       evidence.FlakeCause
	culprit     string
	fault       evidence.Fault
	explanation string
	forced      condition
	control     condition // without words, there is none
	// shownBy, if set, reports whether what is to be forced did happen in an attempt. A forced run without it does not
	// count, and a pass with it refutes the hypothesis.
	shownBy func(*attempt) bool
	// spoils, if set, reports whether a control met the cause by chance, and so does not count.
	spoils func(*attempt) bool
	doubt  string // why it cannot be more than likely
	// failure is the attempt that it comes from, or nil for a guess. culpritEvent and rival are what to point out there.
	failure             *attempt
	culpritEvent, rival specs.Event
	// notes are what the order of events gains, in the failure and in a pass, where the cause is no event of the test's.
	notes [2]string

	forcedRuns, controlRuns evidence.RunCounts
	otherValue              bool // a forced run failed at the same step with another value
	namedAt                 int
}

func (h *hypothesis) hasControl() bool { return h.control.words != "" }

// surprises counts the runs that did not end as the hypothesis says.
func (h *hypothesis) surprises() int {
	return h.forcedRuns.Runs - h.forcedRuns.Failed + h.controlRuns.Failed
}

func (h *hypothesis) proven() bool {
	return h.doubt == "" && !h.otherValue && h.surprises() == 0 && h.controlRuns.Runs >= proofRounds
}

func (h *hypothesis) likely() bool {
	controls := h.controlRuns.Runs - h.controlRuns.Failed
	if h.surprises() > 0 {
		return h.surprises() == 1 && h.controlRuns.Runs >= surpriseRounds
	}
	return h.forcedRuns.Failed >= likelyRounds && (!h.hasControl() || controls >= likelyRounds-1)
}

// try returns a run under a condition: one that was made to narrow a hypothesis down and not yet counted, or a new one.
func (s *search) try(c condition) trialRun {
	key := c.Source()
	if run, made := s.spare[key]; made {
		delete(s.spare, key)
		return run
	}
	return trialRun{s.run(c.Experiment, c.words, key != s.base.Source()), s.runs}
}

// peek runs the test under a condition, and keeps the run for a proof that needs the same.
func (s *search) peek(c condition) outcome {
	run := s.try(c)
	if run.attempt == nil {
		return unapplied
	}
	s.spare[c.Source()] = run
	return s.outcome(run.attempt)
}

func (s *search) fails(c condition) bool { return s.peek(c) >= failedAlike }

// test puts a hypothesis to the test, and reports whether the search is over.
func (s *search) test(h *hypothesis) bool {
	for _, pass := range s.passes {
		if h.shownBy != nil && h.shownBy(pass) {
			return false
		}
	}
	for h.forcedRuns.Runs < h.rounds() {
		if !s.forceOnce(h) || h.hasControl() && !s.controlOnce(h) {
			break
		}
	}
	switch cutShort := s.stopped != nil; {
	case h.forcedRuns.Runs < h.rounds() && !cutShort: // it was refuted, or its runs kept going astray
	case h.likely() && !h.otherValue && h.forcedRuns.Failed == h.forcedRuns.Runs:
		s.answer = h
	case h.likely() || cutShort && h.forcedRuns.Failed > 0 && h.surprises() == 0:
		if s.lead == nil || !s.lead.likely() {
			s.lead = h
		}
	}
	return s.over()
}

func (s *search) over() bool { return s.answer != nil || s.stopped != nil }

func (h *hypothesis) rounds() int {
	switch {
	case h.surprises() > 0:
		return surpriseRounds
	case h.otherValue || h.failure == nil:
		return likelyRounds // the test does not fail like this by chance
	}
	return proofRounds
}

// forceOnce makes one forced run that counts, and reports whether the hypothesis still stands.
func (s *search) forceOnce(h *hypothesis) bool {
	// A run may miss its condition or fail elsewhere on a busy machine. One that has had the failure gets more tries.
	for range 2 + min(h.forcedRuns.Failed, 1) {
		run := s.try(h.forced)
		if run.attempt == nil {
			return false
		}
		outcome := s.outcome(run.attempt)
		applied := len(run.trace.Unapplied) == 0 && (h.shownBy == nil || h.shownBy(run.attempt))
		if outcome == passed && (applied || h.forcedRuns.Runs == 0) {
			h.forcedRuns.Runs++
			return h.forcedRuns.Failed >= likelyRounds && h.surprises() == 1
		}
		if outcome >= failedAlike && applied {
			if h.forcedRuns.Failed == 0 {
				h.namedAt = run.number
			}
			h.forcedRuns.Runs++
			h.forcedRuns.Failed++
			// How far a starved page gets is never the same twice.
			h.otherValue = h.otherValue || outcome == failedAlike && h.cause != evidence.SlowCPU
			return true
		}
	}
	return false
}

// controlOnce makes one control run that counts, and reports whether the hypothesis still stands.
func (s *search) controlOnce(h *hypothesis) bool {
	const maxStrays, maxSpoilt = 2, 8
	for strays, spoilt := 0, 0; strays <= maxStrays && spoilt <= maxSpoilt; {
		run := s.try(h.control)
		if run.attempt == nil {
			return false
		}
		switch outcome := s.outcome(run.attempt); {
		case h.spoils != nil && h.spoils(run.attempt):
			if spoilt++; outcome == passed && h.shownBy != nil && h.shownBy(run.attempt) {
				h.forcedRuns = evidence.RunCounts{} // it passed with the cause in place
				return false
			}
		case outcome == passed:
			h.controlRuns.Runs++
			return true
		case outcome >= failedAlike:
			h.controlRuns.Runs++
			h.controlRuns.Failed++
			return h.surprises() == 1
		default:
			strays++
		}
	}
	return false
}
