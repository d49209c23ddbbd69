package compare

import (
	"cmp"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// Kind says how two attempts differ.
type Kind string

// The kinds of difference.
const (
	OtherReply  Kind = "reply"   // another status, a network error, or no answer in time
	OtherBody   Kind = "body"    // another body under the same status
	OtherOrder  Kind = "order"   // two replies came the other way round
	LateReply   Kind = "late"    // a reply came before an action in one attempt, and after it in the other
	LoneRequest Kind = "request" // only one attempt made a request
	LoneError   Kind = "error"   // only one attempt had a page error, a crash or an error on the console
	OtherStep   Kind = "step"    // a step ended differently, or only one attempt ran it
)

// Difference is one point at which two attempts differ.
type Difference struct {
	Kind    Kind
	Subject string // the request, the error or the step
	// Step is the index of the step during which it happened, in the attempt that failed where only one did.
	Step int
	// Sides are in the order in which the attempts were given.
	Sides [2]Side
	// Overtaker is, for OtherOrder, the request whose reply came first in the attempt that failed.
	Overtaker Pair

	weight int
}

// Side is what one attempt saw at a difference.
type Side struct {
	Attempt int
	Saw     string
	Bad     bool
	// Index is in the timeline's Steps for OtherStep, its Messages for LoneError, and else its Requests. It may be None.
	Index int
}

// First returns the difference that best explains why two attempts ended differently, or nil when there is none.
func First(a, b Timeline) *Difference {
	if all := Differences(a, b); len(all) > 0 {
		return &all[0]
	}
	return nil
}

// Differences lists how two attempts differ, with the likeliest cause of the failure first. Those that come after the
// failing step's own difference are true, but explain nothing. Times, ports, generated ids, cancelled requests,
// background traffic and what happened after the failure make no difference.
func Differences(a, b Timeline) []Difference {
	swapped := a.Status != classify.StatusFailed && b.Status == classify.StatusFailed
	if swapped {
		a, b = b, a
	}
	c := newComparison(a, b)
	replies := c.replies()
	found := slices.Concat(replies, c.loneRequests(), c.orders(), c.lateReplies(replies), c.loneErrors(), c.otherSteps())
	slices.SortStableFunc(found, func(x, y Difference) int { return cmp.Or(y.weight-x.weight, x.Step-y.Step) })
	for i := range found {
		d := &found[i]
		d.Sides[bad].Attempt, d.Sides[good].Attempt = a.Number, b.Number
		if d.Kind != OtherOrder {
			d.Overtaker = Pair{None, None}
		}
		if swapped {
			slices.Reverse(d.Sides[:])
			slices.Reverse(d.Overtaker[:])
		}
	}
	return found
}

// The sides of a comparison. Where both attempts failed, or neither did, the first is the bad one.
const (
	bad  = 0
	good = 1
)

// comparison is two attempts with their steps and requests paired.
type comparison struct {
	attempts   [2]Timeline
	steps      []Pair
	stepPlaces [2][]int
	requests   []Pair
	endpoints  [2][]string
	byEndpoint [2]map[string][]int
	// alike says that both failed or neither did, so that what only the good one shows counts as well.
	alike bool
	scope [2]scope
	clues clues
}

func newComparison(a, b Timeline) *comparison {
	c := &comparison{attempts: [2]Timeline{a, b}, steps: PairSteps(a.Steps, b.Steps), clues: newClues(a),
		alike: (a.Status == classify.StatusFailed) == (b.Status == classify.StatusFailed)}
	c.stepPlaces = positions(c.steps)
	c.requests = pairRequests(c.attempts, c.stepPlaces)
	for side, t := range c.attempts {
		c.byEndpoint[side] = map[string][]int{}
		for i, r := range t.Requests {
			endpoint := Endpoint(r)
			c.endpoints[side] = append(c.endpoints[side], endpoint)
			c.byEndpoint[side][endpoint] = append(c.byEndpoint[side][endpoint], i)
		}
	}
	failing := a.FailingStep()
	c.scope[bad] = newScope(a, failing)
	c.scope[good] = newScope(b, c.counterpart(failing))
	return c
}

// counterpart is the good attempt's step that is paired with one of the bad attempt's, or None.
func (c *comparison) counterpart(step int) int {
	if step == None {
		return None
	}
	return c.steps[c.stepPlaces[bad][step]][good]
}

// stepAt is the bad attempt's step that matches a time of either attempt.
func (c *comparison) stepAt(side int, ms int64) int {
	t := c.attempts[side]
	if len(t.Steps) == 0 {
		return 0
	}
	for _, pair := range slices.Backward(c.steps[:c.stepPlaces[side][t.StepAt(ms)]+1]) {
		if pair[bad] != None {
			return pair[bad]
		}
	}
	return 0
}

func (c *comparison) request(side int, p Pair) evidence.Request {
	return c.attempts[side].Requests[p[side]]
}

// sameEndpoint lists one attempt's requests to the endpoint of a request of either.
func (c *comparison) sameEndpoint(in, side, index int) []int {
	return c.byEndpoint[in][c.endpoints[side][index]]
}

func (c *comparison) any(side int, indexes []int, test func(evidence.Request) bool) bool {
	return slices.ContainsFunc(indexes, func(i int) bool { return test(c.attempts[side].Requests[i]) })
}
