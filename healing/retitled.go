package healing

import (
	"slices"
	"strings"
)

// The rules that tell a screen with a new heading from another screen.

// onlyRetitled reports whether a screen whose heading or title was replaced is the same for all that. It must have kept
// its address, must not be titled as an error, a login or a numbered step, and must have kept something of what was
// around the target. If both were replaced, it must have kept more.
func (s *search) onlyRetitled(heading, now string, best *candidate) bool {
	was := s.target
	if route(s.before.Path) != route(s.after.Path) || best == nil || now != "" && isTurning(heading, now) || s.isNamedFor(heading, best) {
		return false
	}
	onlyOne := s.before.Title == s.after.Title || len(s.before.Headings) == 0
	keptSection := was.section() != "" && !sameTitle(heading, was.section()) && (s.hasHeading(was.section()) || s.staysInSection(best))
	// All screens share the site's navigation and its footer. A header may be one screen's own.
	inFrame := slices.Contains([]string{"nav", "footer"}, was.Landmark) && (was.Landmark == best.Landmark || best.Landmark == "aside")
	kept := count(
		was.Landmark == "header" && best.Landmark == "header",
		s.keptItsForm(best),
		s.linked(best) || s.sameAddress(best) || s.leadsToTheSame(best),
		best.likeness[byRow] > 0,
		len(was.near) >= 5 && best.likeness[byNear] >= 0.8 && !s.goesOn(),
		now == "" && s.isTied(best), // the heading may no longer be marked as one
		now == "" && s.isTelling() && s.signs(best) >= 2,
		s.isTelling() && s.keptAField(best),
	)
	return keptSection || inFrame && (onlyOne || !s.goesOn()) || kept >= 2 || kept == 1 && onlyOne
}

// isNamedFor reports whether the target's id or key had a word of a heading that the candidate has no part in, as
// "edit-ann" has of "Ann".
func (s *search) isNamedFor(heading string, c *candidate) bool {
	now := slices.Concat(c.codes(), c.keys, c.name, nameWords(s.after.Title+" "+strings.Join(s.after.Headings, " ")))
	return shared(without(without(nameWords(heading), styleWords), now), slices.Concat(s.target.id, s.target.testID, s.target.keys)) > 0
}

// isTurning reports whether a heading that replaces another speaks of an error, a login, another step or another thing.
func isTurning(was, now string) bool {
	before, after := nameWords(was), nameWords(now)
	isCount := func(all []string) bool { return len(data(all)) > 0 && len(all) < 6 }
	return shared(without(after, before), turningWords) > 0 || isCount(before) || isCount(after) || shared(before, after) > 0 && opposes(before, after)
}

// keptItsForm reports whether all the fields that were beside the target are here, under their old ids or labels, and
// the candidate is with them.
func (s *search) keptItsForm(c *candidate) bool {
	isGone := func(field string) bool { return !namedAmong(s.after.Fields, field) }
	return len(s.before.Fields) >= 2 && !slices.ContainsFunc(s.before.Fields, isGone) && s.target.form() != "" && c.form() != "" && !s.parted(c)
}

// keptAField reports whether a field that was beside the target is in the candidate's form.
func (s *search) keptAField(c *candidate) bool {
	return s.target.form() != "" && c.form() != "" && slices.ContainsFunc(s.candidates, func(o *candidate) bool {
		return o != c && o.form() == c.form() && s.wasFieldBeside(o)
	})
}
