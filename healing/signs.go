package healing

import (
	"slices"
	"strings"
)

// Signs are circumstances that a candidate shares with the target. One says little, since a neighbour or a copy may
// share it too. Several can stand in for a name, or outweigh a change to the frame around the element.

// signs counts them.
func (s *search) signs(c *candidate) int {
	was := s.target
	position, _, size := compareBoxes(was.Box, c.Box)
	placed := was.Box != [4]int{} && c.Box != [4]int{} && s.before.Width == s.after.Width && position > 0.75 && size > 0.4
	built := was.Tag == c.Tag && (c.likeness[byClass] >= 0.5 || was.Class == "" && overlap(was.steps, c.steps) >= 0.7)
	return count(c.likeness[byNear] >= 0.5, placed, built, keptKey(was, c.profile), s.keptCompany(c), was.Rank != "1/1" && s.keepsRank(c))
}

func count(facts ...bool) int {
	return len(slices.DeleteFunc(facts, func(fact bool) bool { return !fact }))
}

// keptCompany reports whether a control that was next to the target is close to the candidate.
func (s *search) keptCompany(c *candidate) bool {
	box := strings.Join(c.steps[:max(1, len(c.steps)-3)], "/") + "/"
	return slices.ContainsFunc(s.candidates, func(o *candidate) bool {
		return o != c && o.State != "hidden" && o.Landmark == c.Landmark && strings.HasPrefix(o.Path, box) && !nested(o, c) && s.isOldNeighbour(o)
	})
}

// leftItsCompany reports whether the candidate is in a new dialog, and a field that was beside the target is not.
func (s *search) leftItsCompany(c *candidate) bool {
	return c.Landmark == "dialog" && s.target.Landmark != "dialog" && s.target.form() != "" && !s.holdsValue() && slices.ContainsFunc(s.candidates, func(o *candidate) bool {
		return o.State != "hidden" && o.Landmark != "dialog" && s.wasFieldBeside(o)
	})
}

// isCoded reports whether the candidate has an id or a mark that the target alone had.
func (s *search) isCoded(c *candidate) bool { return c.marked || s.tagged(s.target, c.profile) }

// isSingular reports whether the candidate has a name, an id or a mark that nothing else has or had.
func (s *search) isSingular(c *candidate) bool {
	return s.isCoded(c) || c.keyed || s.wasAlone() && (sameName(s.target, c.profile) || s.isNamesake(c)) && c.Rank == "1/1"
}

// cameAlong reports whether the candidate has brought so much of the target's setting with it that a new frame, such
// as a dialog or a heading, does not make it a copy.
func (s *search) cameAlong(c *candidate) bool {
	if !s.isSingular(c) || s.goesOn() || s.leftItsCompany(c) {
		return false
	}
	vouched := c.likeness[byNear] >= 0.5 || s.isCoded(c) || s.sameAddress(c)
	return c.likeness[byNear] >= 0.6 && s.signs(c) >= 3 || s.isTelling() && vouched && s.signs(c) >= 2
}
