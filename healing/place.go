package healing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The rules about where an element stands. Each returns the reason for which a candidate cannot be the remembered element, or "".

// staysInSection reports whether the candidate is under the target's own heading, which is not the screen's.
func (s *search) staysInSection(c *candidate) bool {
	section := s.target.section()
	isMain := func(heading string) bool { return slices.Equal(nameWords(heading), nameWords(section)) }
	return c != nil && section != "" && slices.Equal(nameWords(section), nameWords(c.section())) && !slices.ContainsFunc(s.before.Headings, isMain)
}

// lostItsHeading reports whether the candidate stands near where the target stood, under no new heading, and the old one
// is nowhere.
func (s *search) lostItsHeading(c *candidate) bool {
	was := s.target
	headsOther := func(o *candidate) bool { return o.section() != "" && o.kind() == c.kind() && inSection(was, o.profile) }
	isNear := c.marked || s.isSingular(c) && s.isTelling() || c.nearby() && (!s.goesOn() || s.inPlace(c))
	return isNear && len(without(c.Sections, was.Sections)) == 0 && !s.hasHeading(was.section()) && !slices.ContainsFunc(s.candidates, headsOther)
}

// sectionRetitled reports whether the target's heading says nothing about where the candidate is: it is the whole
// screen's, or it is gone while the form below it stayed.
func (s *search) sectionRetitled(c *candidate) bool {
	section := s.target.section()
	if slices.Contains(s.before.Headings, section) {
		return c.Landmark == "dialog" || !s.hasHeading(section) || c.section() == ""
	}
	return !s.hasHeading(section) && s.keptItsForm(c) && !isTurning(section, c.section())
}

// cameWithItsBox reports whether the candidate has two of these: a mark or address of the target, the texts around it, and its neighbours.
func (s *search) cameWithItsBox(c *candidate) bool {
	isCompany := func(o *candidate) bool {
		return o != c && o.Landmark == c.Landmark && o.State != "hidden" && s.isOldNeighbour(o)
	}
	signs := truth(c.marked || s.linked(c) || s.holdsValue()) + truth(c.likeness[byNear] >= 0.4) + truth(slices.ContainsFunc(s.candidates, isCompany))
	return signs >= 2 && !s.leftItsCompany(c) && (len(c.name) == 0 || s.wasAlone() || c.marked)
}

// namedAmong reports whether any of the names is one of a screen's fields.
func namedAmong(fields []string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return slices.Equal(fieldWords(field), fieldWords(name)) })
	})
}

// wasFieldBeside reports whether the candidate is one of the fields that were beside the target.
func (s *search) wasFieldBeside(c *candidate) bool {
	return c.kind().isField() && namedAmong(s.before.Fields, c.Name, c.ID, c.Field)
}

// unusable refuses when the element, or its successor, is there but cannot be used.
func (s *search) unusable(best *candidate) string {
	for _, c := range s.candidates {
		// A widget may keep the old field, hidden, beside the one that it draws under the same id or name.
		if s.isUnusable(c) && s.tagged(s.target, c.profile) && (c == best || !s.tagged(s.target, best.profile)) {
			return fmt.Sprintf("an element with its id or field name is still there, but %s", c.State)
		}
	}
	if s.isUnusable(best) && s.objection(best) == "" {
		return "the closest element is like it, but " + best.State
	}
	return ""
}

func (s *search) isUnusable(c *candidate) bool {
	return c.State != "" && (c.State != "disabled" || !s.demands.Inspects)
}

// tagged reports whether now carries an id, test id or field name that was alone had on the old page.
func (s *search) tagged(was, now *profile) bool {
	return slices.ContainsFunc(tags, func(tag func(*profile) string) bool { return s.holds(was, now, tag) })
}

var tags = []func(*profile) string{
	func(p *profile) string { return p.TestID },
	func(p *profile) string { return p.ID },
	func(p *profile) string { return p.Field },
}

func (s *search) holds(was, now *profile, attribute func(*profile) string) bool {
	value := attribute(was)
	// A number in an id is most often a place in a list, which the next element inherits.
	if value == "" || value != attribute(now) || hasVolatile(value) || strings.ContainsFunc(value, unicode.IsDigit) {
		return false
	}
	rival := func(p *profile) bool { return p != was && attribute(p) == value }
	return !rival(s.target) && !slices.ContainsFunc(s.others, rival)
}

// otherPlace refuses the same control in another section or part of the page.
func (s *search) otherPlace(c *candidate) string {
	was := s.target
	switch {
	case s.cameAlong(c) && (inSection(was, c.profile) || s.lostItsHeading(c) || c.Landmark == "dialog" && was.Landmark != "dialog" && slices.Contains(s.before.Headings, was.section())):
		return ""
	case s.crossed(c):
		return fmt.Sprintf("it was in %s, and the closest element is in %s", region(was.Landmark), region(c.Landmark))
	case !inSection(was, c.profile) && !s.lostItsHeading(c) && !s.sectionRetitled(c):
		return fmt.Sprintf("it was under %q, and the closest element is not", was.Sections[0])
	case s.parted(c):
		return "the fields that were beside it are still here, and the closest element is in another form or section"
	case s.leftItsBox(c):
		return "the box that it was in is still here with its neighbours, and the closest element is elsewhere"
	case s.strayed(c):
		return "the closest element is far from where it was, among other neighbours"
	}
	return ""
}

// confirmed reports whether an id, a row or a heading vouches for the candidate.
func (s *search) confirmed(c *candidate) bool {
	was := s.target
	return s.tagged(was, c.profile) || len(was.Row) > 0 || keptKey(was, c.profile) || was.Tag == "h1" && c.Tag == "h1" || was.Caption != "" && was.Caption == c.Caption ||
		len(was.Sections) > 0 && len(c.Sections) > 0 && sameTitle(was.Sections[0], c.Sections[0])
}

// strayed tells a copy elsewhere on the page from an element that moved with its surroundings.
func (s *search) strayed(c *candidate) bool {
	height := c.likeness[byHeight]
	// A footer is wherever the page ends.
	footer := s.target.Landmark == "footer" && c.Landmark == "footer"
	// Pages repeat their links, but not their headings.
	heading := isTitle(s.target) && isTitle(c.profile)
	// A link in a side menu moves down as entries are added above it.
	inMenu := s.target.Landmark == "nav" && s.sameAddress(c) && sameName(s.target, c.profile) && max(s.target.Box[0], c.Box[0]) < 60
	// Nor is an element a copy if there was only one, and a label of several words or a mark says which it is.
	single := c.marked || s.wasAlone() && c.Rank == "1/1" && (len(c.name) > 1 || s.isTelling() && s.signs(c) > 0)
	return !footer && !heading && !inMenu && !single && height != unknown && height < 2.0/3 && c.likeness[byNear] < 0.3 && !s.confirmed(c)
}

// leftItsBox tells a new control of the same name, in another part of the page, from one that moved.
func (s *search) leftItsBox(c *candidate) bool {
	was := s.target
	staysBehind := func(o *candidate) bool { return keptKey(was, o.profile) && o.State == "" && s.isOldNeighbour(o) }
	return !keptKey(was, c.profile) && !c.stayed() && !s.inPlace(c) && len(was.Row) == 0 && !s.isSingular(c) && !s.sameAddress(c) && slices.ContainsFunc(s.candidates, staysBehind)
}

// parted tells a new control of the same name, in a form or under a heading of its own, from one that moved.
func (s *search) parted(c *candidate) bool {
	parted := false
	for _, field := range s.candidates {
		if !s.wasFieldBeside(field) {
			continue
		}
		otherForm := c.form() != "" && field.form() != "" && c.form() != field.form()
		newHeading := c.section() != field.section() && !sameTitle(s.target.section(), c.section()) && c.section() != ""
		if !otherForm && !newHeading {
			return false
		}
		parted = true
	}
	return parted && c.likeness[byRow] <= 0 && !s.tagged(s.target, c.profile) && (c.Landmark != "dialog" || !s.cameWithItsBox(c))
}

// crossed reports whether the candidate is in a part of the page where copies of a control are kept.
func (s *search) crossed(c *candidate) bool {
	was, now := s.target.Landmark, c.Landmark
	either := func(landmark string) bool { return was == landmark || now == landmark }
	switch {
	case was == now:
		return false
	case either("dialog"):
		// A box that was drawn as a dialog may come to be marked as one.
		return !s.staysInSection(c) && !s.cameWithItsBox(c) && (len(s.target.Sections) > 0 && len(c.Sections) > 0 || !s.inPlace(c) || !c.stayed())
	case s.tagged(s.target, c.profile), c.marked && !either("footer"):
		return false
	case either(""):
		// Landmarks come and go with markup. Only a footer is suspect, unless the element stayed low on the page.
		return either("footer") && (c.Href == "" || c.likeness[byHeight] < 0.5)
	}
	return !either("nav") || !either("header") && !either("aside")
}

func region(landmark string) string {
	switch landmark {
	case "", "main":
		return "the page's content"
	case "nav":
		return "the navigation"
	case "aside":
		return "a sidebar"
	case "dialog":
		return "a dialog"
	}
	return "the " + landmark
}
