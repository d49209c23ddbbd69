package diagnose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"retrial/evidence"
	"retrial/specs"
)

func (s *search) after(tests []specs.TestName) condition {
	c := condition{s.base, "after " + mentionTests(tests)}
	c.After = slices.Concat(s.base.After, tests)
	return c
}

func (s *search) alone() condition { return condition{s.base, "by itself"} }

func namesOf(tests []specs.TestName) []string {
	var names []string
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return names
}

func mentionTests(tests []specs.TestName) string {
	const few = 3
	if len(tests) > few {
		return fmt.Sprintf("%d other tests", len(tests))
	}
	names := namesOf(tests)
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return english.WordSeries(names, "and")
}

// failsAlone reports whether the failure has come with no other test near, and notes that as ruling them out.
func (s *search) failsAlone() bool {
	alone := len(s.tracedFailures()) > 0
	if alone && len(s.before) > 0 {
		s.ruleOut("other tests, since it also fails by itself")
	}
	return alone
}

// earlierTests tries whether a test that ran before leaves something behind.
func (s *search) earlierTests() bool {
	if s.failsAlone() || len(s.before) == 0 {
		return false
	}
	// The whole of a large suite takes long, and the culprit is usually near.
	const near = 8
	groups := [][]specs.TestName{s.before[max(0, len(s.before)-near):]}
	if len(s.before) > near {
		groups = append(groups, s.before)
	}
	fails := func(tests []specs.TestName) bool { return s.fails(s.after(tests)) }
	for _, group := range groups {
		if !s.failsDespiteNoise(s.after(group)) {
			continue
		}
		group = bisect(group, fails)
		if s.test(&hypothesis{
			cause: evidence.TestOrder, culprit: strings.Join(namesOf(group), ", "), fault: evidence.TestFault, failure: s.failures[0],
			explanation: fmt.Sprintf("It meets what %s left behind.", mentionTests(group)),
			forced:      s.after(group), control: s.alone(), notes: [2]string{mentionTests(group) + " ran before it"},
		}) {
			return true
		}
	}
	s.ruleOut("running after %s", mentionTests(s.before))
	return s.over()
}

// needsEarlierTest tries whether a test that never passes by itself does so after those above it in its file. It reports
// whether the search is over.
func (s *search) needsEarlierTest() bool {
	passes := func(tests []specs.TestName) bool { return s.peek(s.after(tests)) == passed }
	if len(s.above) == 0 || s.stopped != nil || !passes(s.above) {
		return false
	}
	group := bisect(s.above, passes)
	s.test(&hypothesis{
		cause: evidence.TestOrder, culprit: strings.Join(namesOf(group), ", "), fault: evidence.TestFault, failure: s.failures[0],
		explanation: fmt.Sprintf("It needs what %s leaves behind.", mentionTests(group)),
		forced:      s.alone(), control: s.after(group), notes: [2]string{"", mentionTests(group) + " ran before it"},
	})
	return true
}

// parallelTests tries whether a test that ran at the same time changes something between two steps.
func (s *search) parallelTests(f *attempt) bool {
	if s.failsAlone() || len(s.beside) == 0 {
		return false
	}
	n := newNamer(f, s.passes)
	for _, gap := range s.gaps(f, n) {
		step := n.name(gap)
		meanwhile := func(tests []specs.TestName) condition {
			c := condition{s.base, fmt.Sprintf("with %s run just before %s", mentionTests(tests), mention(step))}
			c.Pauses = []specs.Pause{{Step: step, Run: tests}}
			return c
		}
		if !s.fails(meanwhile(s.beside)) {
			continue
		}
		group := bisect(s.beside, func(tests []specs.TestName) bool { return s.fails(meanwhile(tests)) })
		h := &hypothesis{
			cause: evidence.Collision, culprit: strings.Join(namesOf(group), ", "), fault: evidence.TestFault, failure: f, rival: step,
			explanation: fmt.Sprintf("Run at the same time, %s changes what this test relies on before it gets to %s.", mentionTests(group), step.Text),
			forced:      meanwhile(group), control: s.after(group), notes: [2]string{mentionTests(group) + " ran at the same time"},
		}
		// The control pauses as long as another test takes, since the pause alone can fail a test.
		h.control.Pauses = []specs.Pause{{Step: step, For: s.pauseIn(h.forced, step)}}
		h.control.words = "with the same pause but one test after the other"
		if s.test(h) {
			return true
		}
	}
	s.ruleOut("running at the same time as %s", mentionTests(s.beside))
	return s.over()
}

// gaps lists the steps before which another test could matter: those that ask the server for something. The ones that
// got an unusual reply come first, then the other actions, and among equals the latest.
func (s *search) gaps(f *attempt, n *namer) []*event {
	asks, unusual := map[int]bool{f.FailingStep(): true}, map[int]bool{} // the page may poll during the failing step
	for _, e := range f.filter(func(e *event) bool { return e.kind == specs.RequestEvent }) {
		// A request that is sent during a check was set off by the action before it.
		step := f.StepAt(e.start)
		asks[step] = true
		for step > 0 && !doesNotWait(&event{text: f.Steps[step].Title}) {
			step--
		}
		asks[step] = true
		if _, differs := s.usualReply(f, e, n.name(e)); differs {
			unusual[step] = true
		}
	}
	steps := filter(f.steps(), func(step *event) bool { return step.index > 0 && asks[step.index] && kindOf(step) != offPage })
	slices.Reverse(steps)
	rank := func(step *event) int { return slices.Index([]bool{unusual[step.index], doesNotWait(step), true}, true) }
	slices.SortStableFunc(steps, func(a, b *event) int { return rank(a) - rank(b) })
	const enough = 6
	return firstOf(steps, enough)
}

// pauseIn is how long a step was paused in the run that was made under a condition.
func (s *search) pauseIn(c condition, step specs.Event) time.Duration {
	pause := int64(1)
	if run := s.spare[c.Source()]; run.attempt != nil {
		if paused := run.find(step); paused != nil && paused.index > 0 {
			previous := run.Steps[paused.index-1]
			pause = max(pause, paused.start-previous.AtMS-previous.DurationMS)
		}
	}
	return milliseconds(pause)
}
