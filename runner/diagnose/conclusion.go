package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"retrial/classify"
	"retrial/evidence"
	"retrial/specs"
)

// fewestRuns is how many attempts must agree before a test is called steady or not flaky.
const fewestRuns = 5

func (s *search) notFlaky() evidence.Diagnosis {
	if len(s.passes) < fewestRuns || s.stopped != nil && !errors.Is(s.stopped, errBudget) {
		return s.unknown()
	}
	// The rate of failure that would have gone unseen one time in twenty.
	rate := 1 - math.Pow(0.05, 1/float64(len(s.passes)+len(s.strays)))
	return evidence.Diagnosis{
		Cause: evidence.NotFlaky, Runs: s.runs, Headline: "it did not fail",
		Explanation: fmt.Sprintf("It passed all %d attempts that judged the app. By itself it fails less than about %.0f%% of the time, if at all.",
			len(s.passes), 100*rate),
		Caveats: []string{"a diagnosis starts from a failure: for one that happens only in CI or beside other tests, give the folder of a run that had it"},
	}
}

func (s *search) steady() evidence.Diagnosis {
	// An attempt that ran out of time elsewhere says nothing about this failure.
	attempts := len(s.failures) + len(filter(s.strays, func(a *attempt) bool { return a.Cause == classify.Finding }))
	if attempts < fewestRuns || s.stopped != nil && !errors.Is(s.stopped, errBudget) {
		return s.unknown()
	}
	f := s.failures[0]
	d := evidence.Diagnosis{
		Cause: evidence.Steady, Fault: evidence.EitherFault, Runs: s.runs, Headline: "it fails every time",
		Explanation: fmt.Sprintf("It never passed in %d attempts, and %d of them failed with: %s", len(s.failures)+len(s.strays), len(s.failures), f.Failure.Message),
		Fix:         "treat it as a bug, and start from the failure in its report.md",
	}
	if f.Cause == classify.Finding {
		d.Fault = evidence.AppFault
	}
	return d
}

func (s *search) unknown() evidence.Diagnosis {
	d := evidence.Diagnosis{
		Cause: evidence.UnknownCause, Runs: s.runs, Headline: "no cause was found", RuledOut: s.ruledOut,
		Explanation: fmt.Sprintf("No experiment brought the failure about in %s.", english.Plural(s.runs, "run", "")),
	}
	if h := s.lead; h != nil {
		d.Explanation = fmt.Sprintf("There is a lead, but too few runs to rely on it: %s.", h.tally())
	}
	if s.stopped == nil && len(s.tracedFailures()) == 0 {
		d.Caveats = []string{"it never failed that way by itself here, so its timers and random numbers were not seen in a failure"}
	}
	if n := len(s.strays); n > 0 && !errors.Is(s.stopped, errFailsOtherwise) {
		d.Caveats = append(d.Caveats, fmt.Sprintf("%s failed in another way, the last with: %s", english.Plural(n, "run", ""), s.strays[n-1].Failure.Message))
	}
	d.Caveats = append(d.Caveats, s.whyStopped()...)
	return d
}

func (s *search) whyStopped() []string {
	switch {
	case s.stopped == nil:
		return nil
	case errors.Is(s.stopped, errBudget):
		return []string{fmt.Sprintf("the search stopped at its budget of %s; --budget allows more", english.Plural(s.budget, "run", ""))}
	}
	return []string{"the search stopped early: " + s.stopped.Error()}
}

// best is the hypothesis that the diagnosis names, or nil.
func (s *search) best() *hypothesis {
	if s.answer == nil && s.lead != nil && s.lead.likely() {
		return s.lead
	}
	return s.answer
}

func (s *search) conclusion() evidence.Diagnosis {
	h := s.best()
	if h == nil {
		return s.unknown()
	}
	advice := adviceOn(h)
	d := evidence.Diagnosis{
		Cause: h.cause, Culprit: h.culprit, Fault: h.fault, Proven: h.proven(), Runs: s.runs, RunsToName: h.namedAt,
		Forced: h.forcedRuns, Control: h.controlRuns, RuledOut: s.ruledOut,
		Headline: advice.headline, Explanation: h.explanation, Proof: h.tally(), Blame: advice.blame, Fix: advice.fix,
	}
	switch {
	case h.doubt != "":
		d.Caveats = []string{"not proven: " + h.doubt}
	case h.otherValue:
		d.Caveats = []string{"not proven: the experiment fails at the same step, but with another value than the failure had"}
	case h.surprises() > 0:
		d.Caveats = []string{"not proven: one run ended otherwise than this cause predicts, so there may be another cause too"}
	case !h.proven():
		d.Caveats = append([]string{fmt.Sprintf("not proven: fewer than %d controls counted", proofRounds)}, s.whyStopped()...)
	}
	if advice.limit != "" {
		d.Caveats = append(d.Caveats, advice.limit)
	}
	d.Failing, d.Passing = h.orders(s.passes)
	return d
}

// experiment is the file that reproduces the cause that was named.
func (s *search) experiment(d evidence.Diagnosis) (e specs.Experiment, found bool) {
	h := s.best()
	if h == nil {
		return e, false
	}
	e = h.forced.Experiment
	e.From, e.Cause = s.base.From, string(h.cause)
	e.Note = strings.Join(slices.Concat([]string{d.Explanation, capitalized(d.Proof) + "."}, d.Caveats), "\n")
	return e, true
}

func (h *hypothesis) tally() string {
	text := fmt.Sprintf("%s it failed %d of %d", h.forced.words, h.forcedRuns.Failed, h.forcedRuns.Runs)
	if c := h.controlRuns; c.Runs > 0 {
		text += fmt.Sprintf("; %s it passed %d of %d", h.control.words, c.Runs-c.Failed, c.Runs)
	}
	return text
}

// orders lists what happened in the failure, and in a pass that differs from it as the hypothesis says.
func (h *hypothesis) orders(passes []*attempt) (failing, passing []evidence.Occurrence) {
	if h.failure == nil {
		return nil, nil
	}
	fit := func(pass *attempt) int {
		points := 0
		for _, good := range []bool{pass.find(h.culpritEvent) != nil, !pass.forced, h.cause != evidence.SlowCPU || pass.trace != nil} {
			if points *= 2; good {
				points++
			}
		}
		return points
	}
	pass := slices.MaxFunc(passes, func(a, b *attempt) int { return cmp.Compare(fit(a), fit(b)) })
	return h.order(h.failure, h.notes[0]), h.order(pass, h.notes[1])
}

// order has an attempt's steps near the culprit, each at its start, with the start and the end of the events that race.
func (h *hypothesis) order(a *attempt, note string) []evidence.Occurrence {
	var list []evidence.Occurrence
	roles := map[*event]string{a.find(h.rival): "rival", a.find(h.culpritEvent): "culprit"}
	for _, e := range a.events {
		switch {
		case e == a.failingStep():
			list = append(list, evidence.Occurrence{AtMS: e.start, Text: e.text, Role: roles[e]},
				evidence.Occurrence{AtMS: e.end, Text: a.Failure.Message, Role: "failure"})
		case e.kind == specs.StepEvent:
			list = append(list, evidence.Occurrence{AtMS: e.start, Text: e.text, Role: roles[e]})
		case roles[e] != "":
			began, ended := a.phrases(e)
			list = append(list, evidence.Occurrence{AtMS: e.start, Text: began}, evidence.Occurrence{AtMS: e.end, Text: ended, Role: roles[e]})
		}
	}
	slices.SortStableFunc(list, func(a, b evidence.Occurrence) int { return cmp.Compare(a.AtMS, b.AtMS) })

	const around = 4
	var shown []evidence.Occurrence
	if note != "" {
		shown = append(shown, evidence.Occurrence{Text: note, Role: "culprit"})
	}
	for i, o := range list {
		near := list[max(0, i-around):min(len(list), i+around+1)]
		if i >= len(list)-around || slices.ContainsFunc(near, func(o evidence.Occurrence) bool { return o.Role != "" }) {
			shown = append(shown, o)
		}
	}
	return shown
}

// phrases words the start and the end of an event that is no step.
func (a *attempt) phrases(e *event) (began, ended string) {
	switch e.kind {
	case specs.RequestEvent:
		r := a.Requests[e.index]
		began, ended = " is sent", fmt.Sprintf(" is answered (%d)", r.Status)
		if r.Status == 0 {
			ended = " fails (" + r.Error + ")"
		}
	case specs.TimerEvent:
		began, ended = " is set", " fires"
	case specs.MessageEvent:
		began, ended = " is awaited", " arrives"
	default:
		began, ended = " starts", " ends"
	}
	if e.open {
		ended = " is still under way"
	}
	return e.text + began, e.text + ended
}
