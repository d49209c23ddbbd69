package healing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Each rule here returns the reason for which a candidate cannot be the remembered element, or "".

// otherScreen refuses a login page, an error page or another step of a wizard.
func (s *search) otherScreen() string {
	was, now := s.before, s.after
	headed := len(was.Headings) > 0
	if headed && !slices.ContainsFunc(now.Headings, func(h string) bool { return sameTitle(was.Headings[0], h) }) {
		return fmt.Sprintf("this is another screen: the heading %q is gone", was.Headings[0])
	}
	if was.Path != now.Path && (was.Title != now.Title || !headed && was.Title == "") {
		return fmt.Sprintf("this is another page: it was on %s, and this is %s", was.Path, now.Path)
	}
	if !headed && was.Title != "" && now.Title != "" && overlap(words(was.Title), words(now.Title)) == 0 {
		return fmt.Sprintf("this is another page: its title was %q, and is %q", was.Title, now.Title)
	}
	remains := func(field string) bool {
		return slices.ContainsFunc(now.Fields, func(other string) bool { return slices.Equal(nameWords(field), nameWords(other)) })
	}
	if len(was.Fields) > 0 && !slices.ContainsFunc(was.Fields, remains) {
		return "this is another screen: none of the fields that were beside it is here"
	}
	return ""
}

// unusable refuses when the element, or its successor, is there but cannot be used.
func (s *search) unusable(best *candidate) string {
	for _, c := range s.candidates {
		if c.State != "" && (c == best && s.otherElement(c) == "" || s.tagged(s.target, c.profile)) {
			return "the element is still there, but " + c.State
		}
	}
	return ""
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
	if value == "" || value != attribute(now) || strings.Contains(value, Volatile) || strings.ContainsFunc(value, unicode.IsDigit) {
		return false
	}
	rival := func(p *profile) bool { return p != was && attribute(p) == value }
	return !rival(s.target) && !slices.ContainsFunc(s.others, rival)
}

// otherElement refuses a candidate that does something else, or that nothing ties to the target.
func (s *search) otherElement(c *candidate) string {
	was := s.target
	if was.kind() != c.kind() && (was.kind() != plain || c.kind() != control) {
		return fmt.Sprintf("it was %s, and the closest element is %s", was.kind(), c.kind())
	}
	if was.Type != c.Type && (c.Type == "reset" || was.Type == "reset") {
		return "only one of it and the closest element resets the form"
	}
	if was.Href != c.Href && len(data(was.href)) > 0 && slices.Equal(without(was.href, data(was.href)), without(c.href, data(c.href))) {
		return fmt.Sprintf("it led to %s, and the closest element leads to %s", was.Href, c.Href)
	}
	switch {
	case len(was.name) == 0:
		return s.otherNameless(c)
	case !sameName(was, c.profile):
		return s.otherName(c)
	case len(was.text) > 0 && len(c.text) > 0 && was.kind() == control && contradicts(was.text, c.text):
		return fmt.Sprintf("%q does not mean %q", c.Text, was.Text)
	}
	return ""
}

// otherName allows a new label only on an element that kept its id or address, and that asks for the same thing.
func (s *search) otherName(c *candidate) string {
	was := s.target
	linked, tagged := s.linked(c), s.tagged(was, c.profile)
	switch {
	case len(c.name) == 0 && linked:
		return ""
	case len(c.name) == 0:
		return fmt.Sprintf("it was named %q, and the closest element has no name", was.Name)
	case !slices.Equal(data(was.name), data(c.name)):
		return fmt.Sprintf("%q and %q show different values", was.Name, c.Name)
	case contradicts(was.name, c.name):
		return fmt.Sprintf("%q does not mean %q", c.Name, was.Name)
	case linked, tagged && (was.kind().isField() || sameIntent(was.name, c.name) || includes(was.name, c.name)):
		return ""
	case tagged:
		return fmt.Sprintf("nothing shows that %q means %q", c.Name, was.Name)
	case includes(was.name, c.name) && (related(was.id, c.id) || related(was.testID, c.testID)):
		return ""
	}
	return fmt.Sprintf("it was named %q; the closest element is named %q, and shares no id or address with it", was.Name, c.Name)
}

// linked reports whether the candidate leads where the target led, and nothing of another name does or did.
func (s *search) linked(c *candidate) bool {
	href := s.target.Href
	return href != "" && href == c.Href &&
		!slices.ContainsFunc(s.others, func(p *profile) bool { return p.Href == href && !sameName(p, s.target) }) &&
		!slices.ContainsFunc(s.candidates, func(o *candidate) bool { return o != c && o.Href == href && !sameName(o.profile, c.profile) })
}

// related reports whether two ids are one with words added, as "apply" and "apply-button" are.
func related(a, b []string) bool {
	return includes(a, b) && !contradicts(a, b) && !slices.Contains(a, Volatile) && len(data(a)) == 0
}

// otherNameless judges icon buttons and unlabelled fields, by what they have in place of a name.
func (s *search) otherNameless(c *candidate) string {
	was := s.target
	sameIcon := was.Icon != "" && was.Icon == c.Icon
	before, after := slices.Concat(was.icon, was.class, was.id, was.testID), slices.Concat(c.icon, c.class, c.id, c.testID, c.name)
	switch {
	case s.linked(c):
		return ""
	case was.Icon != "" && c.Icon != "" && !sameIcon && (!sameIntent(was.icon, c.icon) || contradicts(was.icon, c.icon)):
		return "it has no name, and the closest element shows another icon"
	case sameIcon:
		return ""
	case was.kind() == control && contradicts(before, after):
		return "it has no name, and the closest element looks made for something else"
	case s.tagged(was, c.profile), was.kind() == control && sameIntent(before, after):
		return ""
	case was.kind().isField() && (len(was.Row) > 0 || was.Near != "" && was.Near == c.Near):
		return ""
	}
	return "it has no name, and the closest element shares no icon, id or address with it"
}

// otherRow refuses the same control in another row.
func (s *search) otherRow(c *candidate) string {
	was := s.target
	switch {
	case !inRow(was, c.profile):
		return fmt.Sprintf("it was in the row %q, and the closest element is not", strings.Join(was.Row, " | "))
	case was.Ordinal != "" && was.Ordinal != c.Ordinal:
		return fmt.Sprintf("the locator counts rows, and the list has changed: it was row %s", strings.Replace(was.Ordinal, "/", " of ", 1))
	}
	return ""
}

// otherPlace refuses the same control in another section or part of the page.
func (s *search) otherPlace(c *candidate) string {
	was := s.target
	switch {
	case s.crossed(c):
		return fmt.Sprintf("it was in %s, and the closest element is in %s", region(was.Landmark), region(c.Landmark))
	case !inSection(was, c.profile):
		return fmt.Sprintf("it was under %q, and the closest element is not", was.Sections[0])
	case s.strayed(c):
		return "the closest element is far from where it was, among other neighbours"
	}
	return ""
}

// confirmed reports whether an id, a row or a heading vouches for the candidate.
func (s *search) confirmed(c *candidate) bool {
	was := s.target
	return s.tagged(was, c.profile) || len(was.Row) > 0 ||
		len(was.Sections) > 0 && len(c.Sections) > 0 && sameTitle(was.Sections[0], c.Sections[0])
}

// strayed tells a copy elsewhere on the page from an element that moved with its surroundings.
func (s *search) strayed(c *candidate) bool {
	height := c.likeness[byHeight]
	// A footer is wherever the page ends.
	footer := s.target.Landmark == "footer" && c.Landmark == "footer"
	return !footer && height != unknown && height < 2.0/3 && c.likeness[byNear] < 0.3 && !s.confirmed(c)
}

// crossed reports whether the candidate is in a part of the page where copies of a control are kept.
func (s *search) crossed(c *candidate) bool {
	was, now := s.target.Landmark, c.Landmark
	either := func(landmark string) bool { return was == landmark || now == landmark }
	switch {
	case was == now:
		return false
	case either("dialog"):
		return true
	case s.tagged(s.target, c.profile):
		return false
	case either(""):
		// Landmarks come and go with markup. Only a footer is suspect, unless the element stayed low on the page.
		return either("footer") && (c.Href == "" || c.likeness[byHeight] < 0.5)
	}
	return !either("header") || !either("nav")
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
