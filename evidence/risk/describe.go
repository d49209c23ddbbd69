package risk

import (
	"fmt"
	"slices"
	"strings"

	"retrial/evidence/internal/text"
)

// record sums up a test's last runs. It is filled from the newest run backwards.
type record struct {
	runs, recent  int // all its runs, and those in the window
	results       int
	milliseconds  int64
	firstFailures int
	flaky, broken int
	flips         int
	comebacks     int // flaky runs and recoveries
	brokenStreak  int // the runs for which it has been broken now
	passedSince   bool
	sinceFailure  int // the runs since a first attempt last failed
	later         Result
	latestPassed  bool
}

func describe(runs []Run, tests int) []Score {
	records := make([]record, tests)
	for _, run := range slices.Backward(runs) {
		for len(run) > 0 {
			n := 1
			for n < len(run) && run[n].Test == run[0].Test {
				n++
			}
			records[run[0].Test].addEarlier(run[:n])
			run = run[n:]
		}
	}
	scores := make([]Score, tests)
	var total int64
	for test := range records {
		if records[test].runs > 0 {
			scores[test] = records[test].score()
			total += scores[test].MeanMS
		}
	}
	for test := range scores {
		scores[test].TimeShare = float64(scores[test].MeanMS) / float64(max(total, 1))
	}
	return scores
}

// fold makes one result of a test's repeats. Passing and breaking in the same run is flakiness.
func fold(repeats []Result) (r Result) {
	for _, repeat := range repeats {
		r.FirstFailed = r.FirstFailed || repeat.FirstFailed
		r.Passed, r.Flaky, r.Broken = r.Passed || repeat.Passed, r.Flaky || repeat.Flaky, r.Broken || repeat.Broken
	}
	r.Flaky, r.Broken = r.Flaky || r.Passed && r.Broken, r.Broken && !r.Passed
	return r
}

func (c *record) addEarlier(repeats []Result) {
	if c.runs++; c.runs > Window {
		return
	}
	c.recent++
	for _, repeat := range repeats {
		c.results, c.milliseconds = c.results+1, c.milliseconds+int64(repeat.DurationMS)
	}
	r := fold(repeats)
	if c.runs == 1 {
		c.latestPassed = r.Passed
	}
	if r.FirstFailed {
		c.firstFailures++
	} else if c.firstFailures == 0 {
		c.sinceFailure++
	}
	if !r.Passed && !r.Broken {
		return
	}
	if turned := r.Broken && c.later.Passed || r.Passed && c.later.Broken; turned && !c.later.Flaky {
		c.flips++
		if r.Broken {
			c.comebacks++
		}
	}
	c.later, c.passedSince = r, c.passedSince || r.Passed
	if r.Flaky {
		c.flaky, c.flips, c.comebacks = c.flaky+1, c.flips+1, c.comebacks+1
	}
	if r.Broken {
		c.broken++
		if !c.passedSince {
			c.brokenStreak++
		}
	}
}

func (c *record) score() Score {
	s := Score{
		Runs:      c.runs,
		Failures:  c.firstFailures,
		FlipRate:  float64(c.flips) / float64(c.recent),
		BreakRate: float64(c.broken) / float64(c.recent),
		MeanMS:    c.milliseconds / int64(c.results),
		Unstable:  c.runs >= MinRuns && c.comebacks >= 2,
		Why:       c.why(),
	}
	s.Quarantine = s.Unstable && c.latestPassed && s.BreakRate < 0.5
	return s
}

func (c *record) why() string {
	var facts []string
	switch {
	case c.firstFailures == 0:
		facts = append(facts, "no failure in "+text.Count(c.recent, "run"))
	case c.brokenStreak == 1:
		facts = append(facts, "broken in its last run")
	case c.brokenStreak > 1:
		facts = append(facts, fmt.Sprintf("broken in its last %d runs", c.brokenStreak))
	}
	if c.firstFailures > c.brokenStreak {
		facts = append(facts, fmt.Sprintf("first attempt failed in %d of %s", c.firstFailures, text.Count(c.recent, "run")))
	}
	if c.flaky > 0 {
		facts = append(facts, fmt.Sprintf("flaky in %d", c.flaky))
	}
	if c.firstFailures > 0 && c.sinceFailure > 0 {
		facts = append(facts, "clean for "+text.Count(c.sinceFailure, "run"))
	}
	if c.runs < MinRuns {
		facts = append(facts, "little history")
	}
	return strings.Join(facts, "; ")
}
