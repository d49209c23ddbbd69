package risk

import (
	"fmt"
	"math"
)

const (
	// alpha is the weight of the newest result in a moving average.
	alpha = 0.1
	// trainingSize bounds the regression to the newest results, which keeps it quick and lets it follow the project.
	trainingSize = 50_000
	// The regression needs this many runs, and this many first attempts that failed and as many that passed.
	leastRuns, leastOfEach = 10, 20
	// doubt keeps predictions off 0 and 1, and in their order: no run of passes makes a failure impossible.
	doubt = 0.0005
)

// testState sums up a test's results so far, for predicting its next.
type testState struct {
	results, failures float64
	average           float64 // the moving average of its failures, from 0
	seen              float64 // the weight that its results have in average; the rest goes to the suite's rate
	excess            float64 // the moving average of how much more it failed than the rest of its run
	last              float64 // 1 when its last first attempt failed
	lastRunRate       float64 // the failure rate of the last run that it was in
	streak            float64 // its failures in a row
	lastRun           int
}

// suite sums up all results so far.
type suite struct {
	tests             []testState
	runs              int
	results, failures float64
	lastRunRate       float64
}

func (s *suite) baseRate() float64 { return (s.failures + 1) / (s.results + 2) }

func (s *suite) ewma(test int32) float64 {
	t := &s.tests[test]
	return t.average + (1-t.seen)*s.baseRate()
}

func (s *suite) add(run Run) {
	var failures float64
	for _, r := range run {
		failures += indicator(r.FirstFailed)
	}
	rate := failures / float64(len(run))
	for _, r := range run {
		t, failed := &s.tests[r.Test], indicator(r.FirstFailed)
		t.results, t.failures = t.results+1, t.failures+failed
		t.average = follow(t.average, failed)
		t.seen = follow(t.seen, 1)
		t.excess = follow(t.excess, failed-rate)
		t.last, t.lastRunRate, t.streak, t.lastRun = failed, rate, (t.streak+1)*failed, s.runs
	}
	s.runs, s.results, s.failures, s.lastRunRate = s.runs+1, s.results+float64(len(run)), s.failures+failures, rate
}

// follow moves an average toward a value. It never lets it decay to a denormal number, which is many times slower.
func follow(average, value float64) float64 {
	if average += alpha * (value - average); math.Abs(average) > 1e-30 {
		return average
	}
	return 0
}

// featureCount is the length of what features returns.
const featureCount = 7

// features describes a test before its next run. With all weights at 0 the regression is the moving average.
func (s *suite) features(test int32) (offset float64, x [featureCount]float64) {
	t, base, ewma := &s.tests[test], s.baseRate(), s.ewma(test)
	const longestAbsence = 100
	absence := 1
	if t.results > 0 {
		absence = min(s.runs-t.lastRun, longestAbsence)
	}
	return logit(ewma), [featureCount]float64{
		math.Log((base + t.failures/(t.results+2)) / (base + ewma)), // its whole life against its recent past
		s.lastRunRate - base,       // trouble across the suite
		math.Log(float64(absence)), // the runs since it last ran
		t.last - t.lastRunRate,     // its last result against that run's
		t.last * t.lastRunRate,     // a failure that it shared with many
		math.Log1p(t.streak),
		t.excess,
	}
}

// predict walks through the history. Each result is a training example, described by the runs before its own.
func predict(runs []Run, tests int) (Method, []float64) {
	remaining := 0
	for _, run := range runs {
		remaining += len(run)
	}
	s := suite{tests: make([]testState, tests)}
	var examples examples
	for _, run := range runs {
		for _, r := range run {
			if remaining--; remaining < trainingSize {
				offset, x := s.features(r.Test)
				examples.add(offset, x[:], indicator(r.FirstFailed))
			}
		}
		if len(run) > 0 {
			s.add(run)
		}
	}
	method, weights := choose(&s, &examples)
	risks := make([]float64, tests)
	for test := range int32(tests) {
		p := s.ewma(test)
		if weights != nil {
			z, x := s.features(test)
			for i, weight := range weights {
				z += weight * x[i]
			}
			p = sigmoid(z)
		}
		risks[test] = doubt + (1-2*doubt)*p
	}
	return method, risks
}

// choose fits the regression if there is enough to learn from; otherwise the weights are nil.
func choose(s *suite, e *examples) (Method, []float64) {
	failed, passed := e.failures, len(e.labels)-e.failures
	if s.runs < leastRuns || min(failed, passed) < leastOfEach {
		return Method{EWMA, fmt.Sprintf("a moving average (EWMA) of each test's first attempts; the regression needs "+
			"%d runs, %d failures and %d passes, and has %d, %d and %d",
			leastRuns, leastOfEach, leastOfEach, s.runs, failed, passed), s.baseRate()}, nil
	}
	return Method{Logistic, fmt.Sprintf("logistic regression on this project's last %d first attempts, of which %d failed",
		len(e.labels), failed), s.baseRate()}, e.fit()
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
