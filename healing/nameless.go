package healing

import (
	"fmt"
	"slices"
	"strings"
)

// otherNameless judges icon buttons and unlabelled fields, by what they have in place of a name.
func (s *search) otherNameless(c *candidate) string {
	was := s.target
	before := slices.Concat(was.icon, was.class, was.id, was.testID)
	after := slices.Concat(c.icon, c.class, c.id, c.testID, c.name)
	// An icon with a name cannot be compared with a mere drawing.
	comparable := was.Icon != "" && c.Icon != "" && (len(was.icon) > 0) == (len(c.icon) > 0)
	explained := iconForName(was, c.profile) || sameIntent(c.name, before) || shared(singular(c.core), slices.Concat(s.wordsAround(c), was.near)) > 0
	// Icons are redrawn in new versions, and only their names can say that they show something else.
	redrawn := c.marked && len(was.icon)+len(c.icon) == 0
	selects := sameIntent(c.name, []string{"select"}) || slices.Contains(c.name, "selection")
	// What its icon showed is not known, and nothing else about it has changed.
	unmoved := was.kind() == control && len(was.icon) == 0 && !strings.Contains(was.Icon, drawn) && len(c.name) == 0 &&
		was.Path == c.Path && was.Class == c.Class && was.Href == c.Href && c.stayed()
	switch {
	case unmoved:
		return ""
	case was.kind() == c.kind() && (was.kind() == plain || was.kind() == control && c.Icon == "") && len(c.name) > 0 && !isPage(was.Href) && !explained:
		return fmt.Sprintf("it was a picture, and nothing shows that it meant %q", c.Name)
	case s.linked(c), len(c.name) == 0 && s.sameAddress(c) && was.Landmark == c.Landmark && (was.ID == "" || shared(was.id, c.id) > 0):
		return ""
	case drewTheField(was, c.profile) && c.standsAsBefore() && (len(c.name) == 0 || explained || selects):
		return ""
	case s.spellsAMark(c) && (len(was.icon) == 0 || len(c.icon) == 0):
		return ""
	case comparable && !redrawn && !sameIcon(was, c.profile) && (!sameIntent(was.icon, c.icon) || contradicts(was.icon, c.icon)):
		return "it has no name, and the closest element shows another icon"
	case was.kind() == control && len(c.name) > 0 && adds(c.name, slices.Concat(before, codeWords(was.Action))) && !iconForName(was, c.profile):
		return fmt.Sprintf("it has no name, and nothing shows that it meant %q", c.Name)
	case sameIcon(was, c.profile), iconForName(was, c.profile):
		return ""
	case was.kind() == control && contradicts(before, after):
		return "it has no name, and the closest element looks made for something else"
	case was.kind().isField() && len(c.name) > 0 && !s.labelFits(c) && (was.kind().takesValue() || !selects):
		return fmt.Sprintf("it has no name, and nothing shows that it asked for %q", c.Name)
	case (c.marked || c.keyed && (was.Icon == "" || c.Icon != "") || s.fillsItsSlot(c)) && (len(c.name) == 0 || explained) && !otherAddress(was, c.profile):
		return ""
	case s.tagged(was, c.profile), was.kind() == control && (sameIntent(before, after) || was.Action != "" && was.Action == c.Action):
		return ""
	case s.standsInItsStead(c):
		return ""
	}
	return "it has no name, and the closest element shares no icon, id or address with it"
}

// standsInItsStead reports whether where the candidate stands is enough, for want of anything of the target's own.
func (s *search) standsInItsStead(c *candidate) bool {
	was := s.target
	switch {
	case len(c.name) == 0 && !otherAddress(was, c.profile) && (was.Icon == "" || c.Icon != "") && s.signs(c) >= 4:
		return true
	case was.kind().isField():
		// Any label that it has gained is known to fit.
		return len(was.Row) > 0 || s.inPlace(c) || was.Path == c.Path && len(c.name) > 0 || c.stayed() && (s.signs(c) >= 2 || len(c.name) > 0)
	case was.Tag != c.Tag || len(c.name) > 0:
		return false
	case was.kind() == plain:
		return c.stayed() && c.Score >= 0.85 // such as a canvas or a drop zone
	}
	return was.Icon == "" && was.Href == c.Href && s.inPlace(c)
}

// labelFits reports whether the label that a field has gained has a word that went with the field before.
func (s *search) labelFits(c *candidate) bool {
	was := s.target
	around := strings.Join(slices.Concat(was.near, was.Row, []string{was.section()}, was.codes()), " ")
	return shared(stems(fieldWords(c.Name)), stems(fieldWords(around))) > 0
}
