package healing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The rules about where an element stands. Each returns the reason for which a candidate cannot be the remembered element, or "".

// otherScreen refuses a login page, an error page or another step of a wizard.
func (s *search) otherScreen(best *candidate) string {
	was, now := s.before, s.after
	headed := len(was.Headings) > 0
	if headed && !s.hasHeading(was.Headings[0]) && !s.onlyRetitled(best) {
		return fmt.Sprintf("this is another screen: the heading %q is gone", was.Headings[0])
	}
	uncounted := func(title string) []string { return without(words(title), []string{Volatile}) }
	if route(was.Path) != route(now.Path) && (!slices.Equal(uncounted(was.Title), uncounted(now.Title)) || !headed && was.Title == "") {
		return fmt.Sprintf("this is another page: it was on %s, and this is %s", was.Path, now.Path)
	}
	if !headed && was.Title != "" && now.Title != "" && overlap(words(was.Title), words(now.Title)) == 0 {
		return fmt.Sprintf("this is another page: its title was %q, and is %q", was.Title, now.Title)
	}
	// An id that was counted out says nothing about a field.
	fields := slices.DeleteFunc(slices.Clone(was.Fields), func(field string) bool { return hasVolatile(field) && !strings.Contains(field, " ") })
	// Nor do the fields near a heading or a figure belong with it.
	if len(fields) > 0 && s.target.kind() != plain && !namedAmong(now.Fields, fields...) && !s.staysInSection(best) {
		return "this is another screen: none of the fields that were beside it is here"
	}
	return ""
}

// route is a path without an empty route, as in "/#/", and with each part that holds a generated id made alike.
func route(path string) string {
	parts := strings.Split(strings.TrimRight(path, "#!/"), "/")
	for i, part := range parts {
		if hasVolatile(part) {
			parts[i] = Volatile
		}
	}
	return strings.Join(parts, "/")
}

func (s *search) hasHeading(heading string) bool {
	return slices.ContainsFunc(s.after.Headings, func(other string) bool { return sameTitle(heading, other) })
}

// onlyRetitled reports whether a screen whose main heading is gone has kept its address, and the target's own section
// or all the text around it, and is not titled as an error, a login or a numbered step.
func (s *search) onlyRetitled(best *candidate) bool {
	section, main := s.target.section(), s.before.Headings[0]
	keptSection := section != "" && !sameTitle(main, section) && s.hasHeading(section)
	keptText := best != nil && len(s.target.near) >= 4 && best.likeness[byNear] >= 0.8 && s.target.Landmark != "" && s.target.Landmark != "main"
	if s.before.Path != s.after.Path || len(s.after.Headings) == 0 || !keptSection && !keptText {
		return false
	}
	title := nameWords(s.after.Headings[0])
	return shared(title, turningWords) == 0 && len(data(title))+len(data(nameWords(main))) == 0
}

// staysInSection reports whether the candidate is under the target's own heading, which is not the screen's.
func (s *search) staysInSection(c *candidate) bool {
	section := s.target.section()
	isMain := func(heading string) bool { return slices.Equal(nameWords(heading), nameWords(section)) }
	return c != nil && section != "" && slices.Equal(nameWords(section), nameWords(c.section())) && !slices.ContainsFunc(s.before.Headings, isMain)
}

// lostItsHeading reports whether the candidate stands where the target stood, under no new heading, and the old one
// is nowhere.
func (s *search) lostItsHeading(c *candidate) bool {
	was := s.target
	headsOther := func(o *candidate) bool { return o.section() != "" && o.kind() == c.kind() && inSection(was, o.profile) }
	return len(without(c.Sections, was.Sections)) == 0 && (s.inPlace(c) || c.marked) && !s.hasHeading(was.section()) && !slices.ContainsFunc(s.candidates, headsOther)
}

// namedAmong reports whether any of the names is one of a screen's fields.
func namedAmong(fields []string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return slices.Equal(fieldWords(field), fieldWords(name)) })
	})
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
	case s.crossed(c):
		return fmt.Sprintf("it was in %s, and the closest element is in %s", region(was.Landmark), region(c.Landmark))
	case !inSection(was, c.profile) && !s.lostItsHeading(c):
		return fmt.Sprintf("it was under %q, and the closest element is not", was.Sections[0])
	case s.parted(c):
		return "the fields that were beside it are still here, and the closest element is in another form or section"
	case s.strayed(c):
		return "the closest element is far from where it was, among other neighbours"
	}
	return ""
}

// confirmed reports whether an id, a row or a heading vouches for the candidate.
func (s *search) confirmed(c *candidate) bool {
	was := s.target
	return s.tagged(was, c.profile) || len(was.Row) > 0 || was.Tag == "h1" && c.Tag == "h1" || was.Caption != "" && was.Caption == c.Caption ||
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
	single := c.marked || s.wasAlone() && c.Rank == "1/1" && len(c.name) > 1
	return !footer && !heading && !inMenu && !single && height != unknown && height < 2.0/3 && c.likeness[byNear] < 0.3 && !s.confirmed(c)
}

// parted tells a new control of the same name, in a form or under a heading of its own, from one that moved.
func (s *search) parted(c *candidate) bool {
	parted := false
	for _, field := range s.candidates {
		if !field.kind().isField() || !namedAmong(s.before.Fields, field.Name, field.ID, field.Field) {
			continue
		}
		otherForm := c.form() != "" && field.form() != "" && c.form() != field.form()
		newHeading := c.section() != field.section() && !sameTitle(s.target.section(), c.section()) && c.section() != ""
		if !otherForm && !newHeading {
			return false
		}
		parted = true
	}
	return parted && !s.tagged(s.target, c.profile)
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
		return !s.staysInSection(c) && (len(s.target.Sections) > 0 && len(c.Sections) > 0 || !s.inPlace(c) || !c.stayed())
	case s.tagged(s.target, c.profile):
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
