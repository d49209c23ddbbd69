package healing

import (
	"fmt"
	"slices"
)

// Demands is what a locator checks besides finding its element. A heal drops none of it.
type Demands struct {
	Role     string   // the element's ARIA role
	Within   []string // the roles of what is around it
	Named    bool     // it is found by its words, so it must have some
	Labelled bool     // it is found by its label, so a placeholder will not do
	Control  bool     // it is a <button> or an <a>, so a plain element that takes clicks will not do
	Type     string   // the type of an input
	Href     bool     // it is found by where it leads
	Texts    []string // texts that pick its row or section
	Spelled  string   // what it spells of the element, such as a title or a class
	Counts   bool     // it picks by position
	// Ambiguous means that the locator matches several elements, and not none. Those have Matched set.
	Ambiguous bool
	// Inspects means that the step looks at the element and does not act on it, so it may be disabled.
	Inspects bool
}

// unmetDemand refuses a candidate that lacks something which the locator checked.
func (s *search) unmetDemand(c *candidate) string {
	d, was := s.demands, s.target
	// An action on a part of a control, such as its image, is remembered as one on the control.
	onPart := was.Role != d.Role && slices.Contains(c.RolesAround, d.Role)
	switch {
	case d.Role != "" && c.AriaRole != d.Role && !onPart:
		return fmt.Sprintf("the locator asks for the role %s, and the closest element has %s", d.Role, roleInWords(c.AriaRole))
	case d.Control && was.Role != "clickable" && c.Role == "clickable" && (c.Tag != was.Tag || was.Href != ""):
		return fmt.Sprintf("the locator asks for a real %s, and the closest element is a plain <%s>", was.Role, c.Tag)
	case d.Labelled && !c.Labelled:
		return "the locator asks for a label, and the closest element has none"
	case d.Named && was.Name != "" && c.Name == "":
		return "the locator asks for a name, and the closest element has none"
	case d.Type != "" && was.kind().isField() && was.Type == d.Type && c.Type != d.Type:
		return fmt.Sprintf("the locator asks for the type %s, which the closest element does not have", d.Type)
	case d.Href && was.Href != c.Href:
		return fmt.Sprintf("the locator asks for a link to %s, and the closest element is none", was.Href)
	}
	if lost := without(d.Within, c.RolesAround); len(lost) > 0 {
		return fmt.Sprintf("the locator looks inside the role %s, and nothing around the closest element has it", lost[0])
	}
	return ""
}

func roleInWords(role string) string {
	if role == "" {
		return "none"
	}
	return "the role " + role
}

// stillAmbiguous refuses unless the best candidate is one of an ambiguous locator's matches, is unchanged, and has no copy.
func (s *search) stillAmbiguous(best *candidate) string {
	switch {
	case !s.demands.Ambiguous:
		return ""
	case !best.Matched:
		return "the element that it used to find is none of its matches"
	case renamed(s.target.Element, best.Element):
		return quoted("none of its matches is named %s, as the element that it used to find was", s.target.Label())
	case slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c != best && c.Matched && s.isCopy(best, c) }):
		return "the element is drawn twice"
	}
	return ""
}

// isCopy reports whether c is best over again, and not a namesake with a purpose of its own.
func (s *search) isCopy(best, c *candidate) bool {
	sameID := best.ID != "" && best.ID == c.ID && !hasVolatile(best.ID)
	switch {
	case renamed(best.Element, c.Element) || best.Name != c.Name || best.Caption != c.Caption || best.kind() != c.kind() || nested(best, c):
		return false
	case s.otherRow(c) != "":
		return false
	case sameID:
		return true
	case c.State == "hidden", len(best.name) == 0 && best.Icon != c.Icon:
		return false
	case c.section() != "" && !inSection(s.target, c.profile):
		return false
	}
	identical := best.Tag == c.Tag && best.ID == c.ID && best.TestID == c.TestID && best.Class == c.Class && best.Href == c.Href
	return identical || !s.crossed(c)
}
