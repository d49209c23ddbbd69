package compare

import (
	"fmt"
	"slices"
	"strings"

	"retrial/evidence"
)

// noticeable is by how many milliseconds a reply must be slower than in the other attempt to count as late. Less is
// the jitter that every run has.
const noticeable = 100

// maxRacers bounds the requests whose order is compared, each with each. The latest before the failure are kept.
const maxRacers = 200

// answered lists the pairs of requests that both attempts got an ordinary answer to.
func (c *comparison) answered() []Pair {
	return slices.DeleteFunc(slices.Clone(c.requests), func(p Pair) bool {
		if !p.Both() {
			return true
		}
		x, y := c.request(bad, p), c.request(good, p)
		return !c.counts(bad, x) || x.Type == "websocket" || y.Cancelled() || x.WentWrong() || y.WentWrong() || c.tooLate(bad, x)
	})
}

// orders finds the replies that another one overtook in the bad attempt only.
func (c *comparison) orders() []Difference {
	racers := c.answered()
	racers = racers[max(0, len(racers)-maxRacers):]
	var found []Difference
	for _, late := range racers {
		best := Difference{weight: -1}
		for _, early := range racers {
			x, y := c.request(bad, late), c.request(bad, early)
			overlapped := x.AtMS <= End(y)
			if End(x) <= End(y) || End(c.request(good, late)) >= End(c.request(good, early)) || !overlapped {
				continue
			}
			if weight := c.weighOrder(late, early); weight > best.weight {
				other := shortName(y)
				best = Difference{Kind: OtherOrder, Subject: subject(x), Step: c.stepAt(bad, x.AtMS), Overtaker: early, weight: weight,
					Sides: [2]Side{{Saw: "answered after " + other, Bad: true, Index: late[bad]}, {Saw: "answered before it", Index: late[good]}}}
			}
		}
		if best.weight > weightNothing {
			found = append(found, best)
		}
	}
	return found
}

// weighOrder tells a race from the replies that come in any order on every page.
func (c *comparison) weighOrder(late, early Pair) int {
	x, y := c.request(bad, late), c.request(bad, early)
	if c.weigh(weightShown, bad, y) == weightNothing || c.isPoll(late) || c.isPoll(early) {
		return weightNothing
	}
	sameEndpoint := c.endpoints[bad][late[bad]] == c.endpoints[bad][early[bad]]
	// One search after another, as against two items that were asked for together.
	superseded := sameEndpoint && x.AtMS < y.AtMS && WithoutNumbers(query(x)+sent(x)) != WithoutNumbers(query(y)+sent(y))
	switch {
	case !isRead(x) && isRead(y) && c.clues.shows(received(y), received(c.request(good, early))):
		return c.weigh(weightBehindShown, bad, x)
	case sameEndpoint && c.clues.shows(received(x), received(y)):
		return c.weigh(weightShown, bad, x)
	case superseded, isRead(x) != isRead(y) && sameResource(x, y):
		return c.weigh(weightStaleReply, bad, x)
	case c.delay(late) >= noticeable || c.delay(early) <= -noticeable:
		return c.weigh(weightOtherOrder, bad, x)
	}
	return weightNothing
}

// isPoll reports whether the bad attempt made a request again and again.
func (c *comparison) isPoll(p Pair) bool {
	const often = 3
	r, repeats := c.request(bad, p), 0
	for _, i := range c.sameEndpoint(bad, bad, p[bad]) {
		if repeats <= often && likenesses[1](c.attempts[bad].Requests[i]) == likenesses[1](r) {
			repeats++
		}
	}
	return repeats > often
}

func sameResource(a, b evidence.Request) bool {
	_, x, _ := split(a.URL)
	_, y, _ := split(b.URL)
	return x != "/" && y != "/" && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x))
}

// delay is how much longer a request took in the bad attempt.
func (c *comparison) delay(p Pair) int64 {
	return c.request(bad, p).DurationMS - c.request(good, p).DurationMS
}

// lateReplies finds the replies that were slower in the bad attempt, and so came after an action or held a step up.
// others are the differences in the replies themselves.
func (c *comparison) lateReplies(others []Difference) []Difference {
	bodyIsShown := slices.ContainsFunc(others, func(d Difference) bool { return d.Kind == OtherBody && d.weight >= weightShown })
	var found []Difference
	for _, p := range c.answered() {
		x, y := c.request(bad, p), c.request(good, p)
		slower := c.delay(p) >= noticeable
		if !slower && x.Type != "script" || c.isPoll(p) {
			continue
		}
		add := func(step, weight int, inBad, inGood string) {
			found = append(found, Difference{Kind: LateReply, Subject: subject(x), Step: step, weight: c.weigh(weight, bad, x), Sides: [2]Side{
				{Saw: "took " + milliseconds(x.DurationMS) + inBad, Bad: true, Index: p[bad]},
				{Saw: "took " + milliseconds(y.DurationMS) + inGood, Index: p[good]},
			}})
		}
		if step := c.actionThatMissed(x, y); step != None {
			weight := weightLateReply
			switch quoted := shares(c.clues.received, words(received(x))) && len(words(received(x))) <= fewWords; {
			case quoted && bodyIsShown: // the page passed on what this reply gave it
				weight = weightBehindShown
			case quoted, x.Type == "script" && slower:
				weight = weightHeldUp
			case x.Type == "script":
				weight += bonusScript
			}
			add(step, weight, fmt.Sprintf(", and came after step %d began", step+1), ", and came in time for it")
		} else if step := c.checkHeldUp(p); step != None && slower {
			add(step, weightHeldUp, fmt.Sprintf(", and held step %d up", step+1), "")
		}
	}
	return found
}

// fewWords is how much else a reply may hold for the failure to be quoting it. A long one holds any word.
const fewWords = 40

// actionThatMissed is the first action that had a reply in the good attempt, and began before it in the bad one.
func (c *comparison) actionThatMissed(x, y evidence.Request) int {
	for i, step := range c.attempts[bad].Steps {
		if other := c.counterpart(i); other != None && IsAction(step) && step.AtMS > x.AtMS && step.AtMS < End(x) {
			if twin := c.attempts[good].Steps[other]; End(y) <= twin.AtMS+twin.DurationMS {
				return i
			}
		}
	}
	return None
}

// checkHeldUp is the check between the latest action and the failing step that waited for a reply to that action, so
// that the failing step came later than in the good attempt.
func (c *comparison) checkHeldUp(p Pair) int {
	x, t := c.request(bad, p), c.attempts[bad]
	i := t.StepAt(End(x))
	if x.AtMS < c.scope[bad].action || i >= c.scope[bad].step || IsAction(t.Steps[i]) || c.counterpart(i) == None {
		return None
	}
	if longer := t.Steps[i].DurationMS - c.attempts[good].Steps[c.counterpart(i)].DurationMS; longer < c.delay(p)/2 {
		return None
	}
	return i
}

// shortName is a request's method, path and query.
func shortName(r evidence.Request) string {
	_, path, _ := split(r.URL)
	return r.Method + " " + path + strings.TrimSuffix(query(r), "?")
}
