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
	for _, other := range s.others {
		switch twin := isNamesakeOf(other, c.profile); {
		case s.tagged(other, c.profile), twin && (!sameName(s.target, c.profile) || !sameName(s.target, other) && !s.tagged(s.target, c.profile)):
			return already
		case twin && !c.marked && !s.tagged(s.target, c.profile) && len(s.target.marks) > 0 && s.bearsMarkOf(other, c, 1):
			return already
		case !twin && (len(other.name) > 0 || len(c.name) > 0 && s.accountsForName(c)), other.kind() != c.kind(), s.tagged(s.target, c.profile), s.holdsAnotherValue(other, c):
			continue
		case slices.ContainsFunc(s.candidates, func(o *candidate) bool { return s.tagged(other, o.profile) }):
			continue // it is accounted for
		case s.keepsRank(c) && (c.stayed() && len(c.name) > 0 || !takesAfter(c.profile, other, s.target)):
			continue
		case c.marked && (sameIcon(s.target, c.profile) || !sameIcon(other, c.profile)):
			continue
		case other.State == "hidden" && c.standsAsBefore() && sides(c.profile, s.target, other) >= sides(c.profile, other, s.target):
			continue // as in a closed dialog
		case !alike(s.target, other) && s.inPlace(c) && sides(c.profile, s.target, other) > sides(c.profile, other, s.target):
			continue
		case alike(s.target, other) && s.target.Href == other.Href && (s.target.Text == other.Text || c.Text != s.target.Text && c.Text != other.Text):
			return "it had a twin that only its position told apart, and the closest element may be that twin"
		case !takesAfter(c.profile, s.target, other) && (takesAfter(c.profile, other, s.target) || sameIcon(other, c.profile) && !sameIcon(other, s.target)):
			return already
		case !takesAfter(c.profile, s.target, other):
			return "it had a look-alike, and nothing shows which of the two the closest element is"
		}
	}
	return ""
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
	return len(s.target.name) > 0 && len(s.others) > 0 && !slices.ContainsFunc(s.others, isTwin)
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
