package healing

import (
	"slices"
	"strings"
)

// The rules that tell an element from its look-alikes.

// alike reports whether nothing that a user can read tells two elements apart.
func alike(a, b *profile) bool {
	return a.kind() == b.kind() && slices.Equal(a.name, b.name) && (len(a.name) > 0 || a.Icon == b.Icon && a.Class == b.Class && a.Caption == b.Caption && a.Tag == b.Tag) &&
		a.Landmark == b.Landmark && slices.Equal(a.Row, b.Row) && slices.Equal(a.Sections, b.Sections)
}

// isNamesakeOf is sameName, but a field does not take its name from a link or a tab.
func isNamesakeOf(other, c *profile) bool {
	return sameName(other, c) && other.kind().isField() == c.kind().isField()
}

// existed matches the candidate back against the old page, and refuses unless that picks the target.
func (s *search) existed(c *candidate) string {
	already := "the closest element was already there, as another element"
	if c.Name != "" {
		already = quoted("the closest element, %s, was already there as another element", c.Name)
	}
	was := s.target
	for _, other := range s.others {
		switch {
		case s.isPlainly(other, c):
			return already
		case !s.couldBe(other, c) || s.isToldFrom(other, c):
		case alike(was, other) && was.Href == other.Href && (was.Text == other.Text || c.Text != was.Text && c.Text != other.Text):
			return "it had a twin that only its position told apart, and the closest element may be that twin"
		case takesAfter(c.profile, was, other):
		case takesAfter(c.profile, other, was) || sameIcon(other, c.profile) && !sameIcon(other, was):
			return already
		default:
			return "it had a look-alike, and nothing shows which of the two the closest element is"
		}
	}
	return ""
}

// isPlainly reports whether the candidate has an id, a name, a mark or a key that was another element's and not the target's.
func (s *search) isPlainly(other *profile, c *candidate) bool {
	was, twin := s.target, isNamesakeOf(other, c.profile)
	switch {
	case s.tagged(other, c.profile), twin && (!sameName(was, c.profile) || !sameName(was, other) && !s.tagged(was, c.profile)):
		return true
	case s.isCoded(c):
		return false
	case twin && len(was.marks) > 0 && s.bearsAnothersMark(c, other) == 1:
		return true
	case other.kind() != c.kind():
		return false
	case twin || len(other.name)+len(c.name) == 0:
		return s.hasKeyOf(other, c)
	}
	// Its name could as well be the other's, cut short, and nothing else speaks for the target.
	return len(c.core) > 0 && shared(c.core, other.core) == len(c.core) && s.signs(c) == 0
}

// couldBe reports whether another element of the old page is like the candidate, and is not accounted for.
func (s *search) couldBe(other *profile, c *candidate) bool {
	isLike := isNamesakeOf(other, c.profile) || len(other.name) == 0 && (len(c.name) == 0 || !s.accountsForName(c))
	isStillHere := slices.ContainsFunc(s.candidates, func(o *candidate) bool { return s.tagged(other, o.profile) })
	return isLike && !isStillHere && other.kind() == c.kind() && !s.tagged(s.target, c.profile) && !s.holdsAnotherValue(other, c)
}

// isToldFrom reports whether the candidate's rank, mark, key, icon or place is the target's and not a look-alike's.
func (s *search) isToldFrom(other *profile, c *candidate) bool {
	was := s.target
	lead := sides(c.profile, was, other) - sides(c.profile, other, was)
	byRank := s.keepsRank(c) && (c.stayed() && len(c.name) > 0 || !takesAfter(c.profile, other, was))
	byMark := c.keyed || c.marked && (sameIcon(was, c.profile) || !sameIcon(other, c.profile))
	byIcon := !isNamesakeOf(other, c.profile) && len(c.icon) > 0 && sameIcon(was, c.profile) && !sameIcon(other, c.profile)
	// A hidden look-alike is most often in a closed dialog.
	byPlace := other.State == "hidden" && c.standsAsBefore() && lead >= 0 || !alike(was, other) && s.inPlace(c) && lead > 0
	return byRank || byMark || byIcon || byPlace
}

// accountsForName reports whether the candidate's name is the target's doing, and could not as well have been given to
// a neighbour that had none.
func (s *search) accountsForName(c *candidate) bool {
	return len(s.target.name) > 0 || s.spellsAMark(c) || iconForName(s.target, c.profile)
}

// takesAfter reports whether, wherever two look-alikes differed, c sides with the first and never with the second.
// Position is left out, because a neighbour slides into the place of an element that is removed.
func takesAfter(c, first, second *profile) bool {
	return sides(c, first, second) > 0 && sides(c, second, first) == 0
}

// sides counts the traits in which c agrees with the first of two look-alikes, and not with the second.
func sides(c, first, second *profile) int {
	n := 0
	for _, agree := range traits {
		if agree(first, c) && !agree(second, c) {
			n++
		}
	}
	return n
}

var traits = []func(was, now *profile) bool{
	func(was, now *profile) bool { return was.Name == now.Name },
	func(was, now *profile) bool { return slices.Equal(was.name, now.name) },
	func(was, now *profile) bool { return was.Text != "" && (was.Text == now.Text || was.Text == now.Name) },
	func(was, now *profile) bool { return was.kind() == now.kind() && was.Href == now.Href },
	func(was, now *profile) bool { return was.Icon == now.Icon || sameIcon(was, now) },
	func(was, now *profile) bool { return was.Caption == now.Caption },
	func(was, now *profile) bool { return was.kind() == control || was.Tag == now.Tag },
	func(was, now *profile) bool { return len(was.name) > 0 || was.Class == now.Class },
	func(was, now *profile) bool { return was.Landmark == now.Landmark },
	func(was, now *profile) bool { return slices.Equal(was.Sections, now.Sections) },
	func(was, now *profile) bool {
		return len(was.Row) == len(now.Row) && cellsKept(was.Row, now) == len(was.Row)
	},
	func(was, now *profile) bool { return was.section() != "" && sameTitle(was.section(), now.section()) },
	inSection,
	inRow,
}

// wasAlone reports whether the old page is known to have had nothing else of the target's name.
func (s *search) wasAlone() bool {
	isTwin := func(other *profile) bool { return sameName(other, s.target) }
	return len(s.target.name) > 0 && !slices.ContainsFunc(s.others, isTwin)
}

// keepsRank reports whether the target's twins are as many as they were, and the candidate has its place among them.
// That is what a locator that counts means. Any other might name a record that has gone while another came, so the
// twins must be too few for a list, and the candidate must stand where the target stood.
func (s *search) keepsRank(c *candidate) bool {
	_, count, _ := strings.Cut(s.target.Rank, "/")
	if count == "" || !strings.HasSuffix(c.Rank, "/"+count) {
		return false
	}
	sameRank, few := s.target.Rank == c.Rank, slices.Contains([]string{"1", "2", "3"}, count)
	twinStayed := func(o *candidate) bool {
		return o != c && !nested(o, c) && sameName(o.profile, c.profile) && o.stayed()
	}
	return sameRank && (s.demands.Counts || few && s.inPlace(c)) || few && len(c.name) > 0 && c.stayed() && !slices.ContainsFunc(s.candidates, twinStayed)
}

// dropHidden forgets the hidden candidates that have nothing of the target's own, and those that have a usable copy, as
// in closed dialogs or a layout for phones. Having no place to be judged by, they would come before one that moved.
func (s *search) dropHidden() {
	shown := slices.DeleteFunc(slices.Clone(s.candidates), func(c *candidate) bool { return c.State == "hidden" })
	own := func(c *candidate) [9]string {
		return [9]string{c.Tag, c.Type, c.Name, c.Text, c.ID, c.TestID, c.Class, c.Href, c.Landmark}
	}
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool {
		isCopy := func(o *candidate) bool {
			return o.State == "" && own(o) == own(c) && (slices.Equal(o.Row, c.Row) || len(s.target.Row) > 0 && inRow(s.target, o.profile)) && inSection(c.profile, o.profile)
		}
		if c.State != "hidden" || c.Matched || len(shown) == 0 {
			return false
		}
		return !s.isTied(c) && !sameName(s.target, c.profile) && !s.linked(c) || c.Class != "" && slices.ContainsFunc(shown, isCopy)
	})
}
