package compare

import (
	"cmp"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// otherSteps finds the first step that only one attempt ran or that ended differently, and the failing step if that
// is another one.
func (c *comparison) otherSteps() []Difference {
	ran := [2]map[stepIdentity]bool{{}, {}}
	for side, t := range c.attempts {
		for _, s := range t.Steps {
			ran[side][identify(s)] = true
		}
	}
	var found []Difference
	for place, p := range c.steps {
		failing := p[bad] != None && p[bad] == c.scope[bad].step
		if len(found) > 0 && !failing {
			continue
		}
		if d, differs := c.otherStep(place, ran); differs {
			if d.weight = weightEarlierStep; failing {
				d.weight = weightFailingStep
			}
			found = append(found, d)
		}
		if failing {
			break
		}
	}
	return found
}

func (c *comparison) otherStep(place int, ran [2]map[stepIdentity]bool) (Difference, bool) {
	p := c.steps[place]
	side := slices.IndexFunc(p[:], func(index int) bool { return index != None })
	step := c.attempts[side].Steps[p[side]]
	d := Difference{Kind: OtherStep, Subject: step.Title, Step: p[bad]}
	d.Sides[side] = c.outcome(side, p[side])
	if p.Both() {
		d.Sides[good] = c.outcome(good, p[good])
		return d, !c.endedAlike(p) && !c.holdsFailure(bad, p[bad]) && !c.holdsFailure(good, p[good])
	}
	if side == good {
		d.Step = len(slices.DeleteFunc(slices.Clone(c.steps[:place]), func(p Pair) bool { return p[bad] == None }))
	}
	d.Sides[1-side] = Side{Saw: "ended before this step", Index: None}
	if next := slices.IndexFunc(c.steps[place:], func(p Pair) bool { return p[1-side] != None }); next >= 0 {
		d.Sides[1-side].Saw = "did not run this step"
		if instead := c.steps[place+next]; !instead.Both() {
			d.Sides[1-side] = Side{Saw: "ran another step: " + c.attempts[1-side].Steps[instead[1-side]].Title, Index: instead[1-side]}
		}
	}
	// How often a loop went round is no difference.
	return d, !ran[1-side][identify(step)] || side == bad && p[bad] == c.scope[bad].step
}

func (c *comparison) outcome(side, index int) Side {
	t := c.attempts[side]
	step := t.Steps[index]
	if step.Error == "" && t.Failure != nil && index == t.FailingStep() {
		step.Error = t.Failure.Message
	}
	return Side{Saw: cmp.Or(step.Error, step.Status), Bad: failed(step), Index: index}
}

func (c *comparison) endedAlike(p Pair) bool {
	a, b := c.attempts[bad], c.attempts[good]
	x, y := a.Steps[p[bad]], b.Steps[p[good]]
	if x.Status != y.Status || !failed(x) {
		return x.Status == y.Status
	}
	fatal := [2]bool{p[bad] == a.FailingStep(), p[good] == b.FailingStep()}
	if !fatal[bad] || !fatal[good] {
		return fatal[bad] == fatal[good]
	}
	return a.Signature == b.Signature || classify.WithoutIDs(c.outcome(bad, p[bad]).Saw) == classify.WithoutIDs(c.outcome(good, p[good]).Saw)
}

// holdsFailure reports whether a step failed only because one inside it did.
func (c *comparison) holdsFailure(side, index int) bool {
	steps := c.attempts[side].Steps
	return failed(steps[index]) && index != c.scope[side].step &&
		slices.ContainsFunc(steps[index+1:], func(inner evidence.Step) bool { return failed(inner) && holds(steps[index], inner) })
}
