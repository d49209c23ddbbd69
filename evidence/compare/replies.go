package compare

import (
	"fmt"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// replies finds the paired requests that were answered differently.
func (c *comparison) replies() []Difference {
	var found []Difference
	for _, p := range c.requests {
		if !p.Both() || !c.counts(bad, c.request(bad, p)) || c.request(good, p).Cancelled() {
			continue
		}
		d, differs := c.otherReply(p)
		if !differs {
			d, differs = c.otherBody(p)
		}
		if differs {
			r := c.request(bad, p)
			d.Subject, d.Step = subject(r), c.stepAt(bad, r.AtMS)
			d.Sides[bad].Index, d.Sides[good].Index = p[bad], p[good]
			found = append(found, d)
		}
	}
	return found
}

func (c *comparison) otherReply(p Pair) (Difference, bool) {
	x, y := c.request(bad, p), c.request(good, p)
	d := Difference{Kind: OtherReply, Sides: [2]Side{{Saw: reply(x), Bad: x.WentWrong()}, {Saw: reply(y), Bad: y.WentWrong()}}}
	switch revalidated := min(x.Status, y.Status) == 200 && max(x.Status, y.Status) == 304; {
	case y.Pending && !c.alike: // the pass did not wait for it
		return d, false
	case !x.WentWrong() && !y.WentWrong() && c.tooLate(bad, x) && !c.tooLate(good, y):
		d.Sides[bad] = Side{Saw: fmt.Sprintf("%s after %s, when the step had failed", reply(x), milliseconds(x.DurationMS)), Bad: true}
		d.Sides[good].Saw += " after " + milliseconds(y.DurationMS)
		if x.DurationMS-y.DurationMS >= noticeable && !c.isRoutine(bad, p[bad]) {
			d.weight = c.weigh(weightFailedReply, bad, x)
		}
	case reply(x) == reply(y) || revalidated && x.WentWrong() == y.WentWrong():
		return d, false
	case x.WentWrong():
		d.weight = c.weighFailure(bad, p[bad])
	case y.WentWrong() && c.alike:
		d.weight = c.weighFailure(good, p[good])
	case y.Error == "" && !classify.IsServerError(y.Status): // a redirect, an empty reply, or a refusal that the test counts on
		d.weight = c.weigh(weightOtherState, bad, x)
	}
	return d, true
}

// tooLate reports whether a reply came only after the failing step had ended.
func (c *comparison) tooLate(side int, r evidence.Request) bool {
	return r.Type != "websocket" && End(r) > c.scope[side].end
}

// weighFailure is the weight of a request that went wrong in one attempt.
func (c *comparison) weighFailure(side, index int) int {
	r := c.attempts[side].Requests[index]
	if c.isRoutine(side, index) {
		return weightNothing
	}
	weight := c.weigh(weightFailedReply, side, r)
	if r.AtMS < c.scope[side].action && (r.Type == "fetch" || r.Type == "xhr") {
		weight -= penaltyPassedOver
	}
	if c.any(side, c.sameEndpoint(side, side, index), func(later evidence.Request) bool {
		return later.AtMS >= End(r) && !later.WentWrong() && !later.Cancelled() && !c.tooLate(side, later) && isRepeat(r, later)
	}) {
		weight -= penaltyRecovered
	}
	return weight
}

// isRoutine reports whether the other attempt shows that a request may end as this one did: it too left a poll
// open, or it got the same error to the same request.
func (c *comparison) isRoutine(side, index int) bool {
	r := c.attempts[side].Requests[index]
	return c.any(1-side, c.sameEndpoint(1-side, side, index), func(other evidence.Request) bool {
		if r.Pending || !r.WentWrong() {
			return other.Pending
		}
		return reply(other) == reply(r) && isRepeat(r, other)
	})
}

// isRepeat reports whether two requests ask the same, but for cursors and cache busters.
func isRepeat(a, b evidence.Request) bool {
	return likenesses[2](a) == likenesses[2](b) || exactPath(a) == exactPath(b) && sent(a) == sent(b) && isCacheBuster(a, b)
}

func isCacheBuster(a, b evidence.Request) bool {
	return WithoutNumbers(query(a)) == WithoutNumbers(query(b)) && !strings.Contains(strings.ToLower(query(a)), "id=")
}

// loneRequests finds the requests that only one attempt made.
func (c *comparison) loneRequests() []Difference {
	var found []Difference
	for _, p := range c.requests {
		side := slices.IndexFunc(p[:], func(index int) bool { return index != None })
		r := c.request(side, p)
		// What a capped capture lacks may only have been left out.
		if p.Both() || !c.counts(side, r) || c.capped(1-side, "requests") {
			continue
		}
		d := Difference{Kind: LoneRequest, Subject: subject(r), Step: c.stepAt(side, r.AtMS)}
		d.Sides[side] = Side{Saw: reply(r), Bad: r.WentWrong(), Index: p[side]}
		d.Sides[1-side] = Side{Saw: "never made this request", Index: None}
		others := c.sameEndpoint(1-side, side, p[side])
		if len(others) > 0 {
			d.Sides[1-side].Saw = "did not make this request again"
		}
		switch {
		case r.WentWrong() && (side == bad || c.alike):
			d.weight = c.weighFailure(side, p[side])
		case r.WentWrong():
		case side == bad && c.isDoubledWrite(p[side]):
			d.Sides[bad].Saw, d.Sides[good].Saw = "sent it twice", "sent it once"
			d.weight = c.weigh(weightOtherState, side, r)
		case c.isEffect(side, r):
			continue
		case len(others) == 0 || side == good && c.isMissedAfterAction(r, others):
			d.weight = min(weightLoneRequest, c.weigh(weightLoneRequest, side, r))
			if side == bad && isRead(r) && !c.alike {
				d.weight = weightNothing
			}
		default: // how often a poll came
			continue
		}
		found = append(found, d)
	}
	return found
}

// isEffect reports whether an ordinary request follows from the failure, and so cannot be its cause: it came from an
// action that only one attempt could make, or during a wait for which the other had no time.
func (c *comparison) isEffect(side int, r evidence.Request) bool {
	s := c.scope[side]
	if s.step == None {
		return c.scope[bad].step != None
	}
	return r.AtMS >= s.start && !c.alike && (side == bad || IsAction(c.attempts[side].Steps[s.step]))
}

// isMissedAfterAction reports whether the latest action set a request off in the good attempt, and none like it in the bad.
func (c *comparison) isMissedAfterAction(r evidence.Request, inBad []int) bool {
	return r.AtMS >= c.scope[good].action &&
		!c.any(bad, inBad, func(other evidence.Request) bool { return other.AtMS >= c.scope[bad].action })
}

// isDoubledWrite reports whether the bad attempt sent a write twice in quick succession, and the good one once.
func (c *comparison) isDoubledWrite(index int) bool {
	const quick = 500
	r, twins := c.attempts[bad].Requests[index], c.sameEndpoint(bad, bad, index)
	if isRead(r) || len(twins) != 2 || len(c.sameEndpoint(good, bad, index)) != 1 {
		return false
	}
	first, second := c.attempts[bad].Requests[twins[0]], c.attempts[bad].Requests[twins[1]]
	return second.AtMS-first.AtMS < quick && sent(first) == sent(second) && reply(first) == reply(second)
}

func (c *comparison) capped(side int, what string) bool {
	return slices.ContainsFunc(c.attempts[side].Caps, func(note string) bool { return strings.Contains(note, what+" were left out") })
}

func subject(r evidence.Request) string { return r.Method + " " + r.URL }

func reply(r evidence.Request) string {
	switch {
	case r.Pending && r.Type != "websocket":
		return "still pending"
	case r.Error != "" && !classify.IsErrorStatus(r.Status):
		return r.Error
	}
	return fmt.Sprintf("answered %d", r.Status)
}

func milliseconds(ms int64) string { return fmt.Sprintf("%d ms", ms) }
