package history

import "slices"

// Kind is a way in which a test changed.
type Kind string

// The kinds of change. Only a pass (SECURE, AUTO_RECOVER, FLAKY) or a breach (BREACHED, BREACHED_FLAKY) makes one.
const (
	Regressed   Kind = "regressed"    // it is broken, and passed before
	NewBroken   Kind = "new_broken"   // it is broken, and had neither passed nor broken before
	StillBroken Kind = "still_broken" // it is broken, as it was
	Recovered   Kind = "recovered"    // it passes, and was broken before
	Slower      Kind = "slower"       // it passes, and takes longer than its own noise explains
)

// Kinds lists the kinds of change in the order in which they are shown.
func Kinds() []Kind { return []Kind{Regressed, NewBroken, StillBroken, Recovered, Slower} }

// Label is the kind as a heading.
func (k Kind) Label() string {
	return map[Kind]string{Regressed: "Regressed", NewBroken: "New and broken", StillBroken: "Still broken",
		Recovered: "Recovered", Slower: "Slower"}[k]
}

// What makes a test slower.
const (
	baselineSize  = 20   // it is compared with this many clean passes before it,
	baselineLeast = 5    // or with at least this many;
	slowerSigmas  = 4    // it is this many robust standard deviations above their median,
	slowerFactor  = 1.25 // this many times the median,
	slowerLeastMS = 100  // and this much above it
)

// changeTracker follows one test through time, in periods of one run or more.
type changeTracker struct {
	last      mark  // the last pass or breach
	lastRun   int64 // its run; 0 before the first
	since     int64 // the run in which it last broke
	kind      Kind  // what the open period has shown so far
	baseline  []int32
	slow      []int32 // the clean passes of a slowdown that still lasts, which are kept out of the baseline
	durations []int32 // the clean passes of the open period
}

// periodChange is what a period showed.
type periodChange struct {
	kind        Kind
	took, usual int32 // for Slower
}

// add takes in the test's results in one run.
func (c *changeTracker) add(run int64, repeats []mark) {
	for _, m := range repeats {
		if m.clean() {
			c.durations = append(c.durations, m.duration)
		}
	}
	m := worst(repeats)
	known, wasBroken := c.lastRun != 0, c.lastRun != 0 && c.last.broken()
	switch {
	case m.broken() && !known:
		c.kind, c.since = NewBroken, run
	case m.broken() && !wasBroken:
		c.kind, c.since = Regressed, run
	case m.broken() && c.kind == "":
		c.kind = StillBroken
	case m.passed() && wasBroken:
		c.kind = Recovered
	case !m.passed() && !m.broken():
		return
	}
	c.last, c.lastRun = m, run
}

// close ends the open period. Comparing durations is the costly part, so it is done only when wanted.
func (c *changeTracker) close(compare bool) periodChange {
	s := periodChange{kind: c.kind}
	before := c.baseline[max(len(c.baseline)-baselineSize, 0):]
	if compare && s.kind == "" && len(c.durations) > 0 && len(before) >= baselineLeast {
		s = slowdown(before, c.durations)
	}
	if len(c.baseline) >= 2*baselineSize {
		c.baseline = append(c.baseline[:0], before...)
	}
	if c.slow = append(c.slow, c.durations...); s.kind != Slower && len(c.durations) > 0 {
		c.baseline, c.slow = append(c.baseline, c.slow[max(len(c.slow)-baselineSize, 0):]...), c.slow[:0]
	}
	c.kind, c.durations = "", c.durations[:0]
	return s
}

func slowdown(before, now []int32) periodChange {
	took := now[0]
	if len(now) > 1 {
		took = median(slices.Clone(now))
	}
	if float64(took) < slowerFactor*float64(slices.Min(before)) {
		return periodChange{}
	}
	var room [baselineSize]int32
	sorted := append(room[:0], before...)
	usual := median(sorted)
	// A test with two usual speeds has a small deviation, so it must also be beyond nearly all of its past.
	if took <= sorted[len(sorted)*9/10] || took-usual < slowerLeastMS || float64(took) < slowerFactor*float64(usual) {
		return periodChange{}
	}
	for i, d := range sorted {
		sorted[i] = max(d-usual, usual-d)
	}
	const sigmaPerMAD = 1.4826
	if float64(took-usual) <= slowerSigmas*sigmaPerMAD*float64(median(sorted)) {
		return periodChange{}
	}
	return periodChange{Slower, took, usual}
}

// median sorts the values, and returns the middle one; of two, the lower.
func median(values []int32) int32 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
