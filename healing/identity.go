package healing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules about what an element is and says. Those about where it stands are in refuse.go.

// otherElement refuses a candidate that does something else, or that nothing ties to the target.
func (s *search) otherElement(c *candidate) string {
	was := s.target
	if was.kind() != c.kind() && (was.kind() != plain || c.kind() != control) {
		return fmt.Sprintf("it was %s, and the closest element is %s", was.kind(), c.kind())
	}
	if was.Type != c.Type && (c.Type == "reset" || was.Type == "reset") {
		return "only one of it and the closest element resets the form"
	}
	if s.leadsElsewhere(c) {
		return fmt.Sprintf("it led to %s, and the closest element leads to %s", was.Href, c.Href)
	}
	if fault := misrendered(was.Element, c.Element); fault != "" {
		return fmt.Sprintf("the closest element has %q, which looks like a fault of the page", fault)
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

// leadsElsewhere reports whether a link is to another record, or to an address that has nothing of the old one or of its name.
func (s *search) leadsElsewhere(c *candidate) bool {
	was := s.target
	if was.Href == c.Href {
		return false
	}
	otherRecord := len(data(was.href)) > 0 && slices.Equal(without(was.href, data(was.href)), without(c.href, data(c.href)))
	isPage := func(href string) bool { return len(href) > 1 && href[0] != '#' }
	return otherRecord || isPage(was.Href) && isPage(c.Href) && shared(c.href, slices.Concat(was.href, was.name)) == 0 && !s.tagged(was, c.profile)
}

// renderingFault matches what a missing value, an unfilled template or an untranslated key leaves on a page.
var renderingFault = regexp.MustCompile(`\b(undefined|null|NaN)\b|\[object \w+\]|\{\{.*?\}\}|[$#%]\{.*?\}|\{\w+\}|%[sd]\b` +
	`|(?i:translation missing|missing translation)|^[a-z][\w-]*([.:][a-zA-Z][\w-]*){2,}$|^[a-zA-Z]+(_[a-zA-Z]+)+$`)

// misrendered returns such a fault, if now has one that was did not have.
func misrendered(was, now Element) string {
	for _, texts := range [][2]string{{was.Name, now.Name}, {was.Text, now.Text}, {was.Href, now.Href}} {
		if fault := renderingFault.FindString(texts[1]); fault != "" && !renderingFault.MatchString(texts[0]) {
			return fault
		}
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
	case linked && (shared(was.name, slices.Concat(c.name, c.href)) > 0 || shared(c.name, c.href) > 0 || sameIntent(was.name, c.name)):
		return ""
	case tagged && (was.kind().takesValue() || includes(was.name, c.name) || sameIntent(was.name, c.name) && !otherObject(was.name, c.name)):
		return ""
	case tagged, linked:
		return fmt.Sprintf("nothing shows that %q means %q", c.Name, was.Name)
	case s.spellsOut(c) && (related(was.id, c.id) || related(was.testID, c.testID)):
		return ""
	}
	return fmt.Sprintf("it was named %q; the closest element is named %q, and shares no id or address with it", was.Name, c.Name)
}

// spellsOut reports whether the candidate's name is the target's, shortened or with words from its old surroundings.
func (s *search) spellsOut(c *candidate) bool {
	was := s.target
	around := nameWords(strings.Join(slices.Concat(s.before.Fields, was.Sections, was.Row, []string{was.Near, was.ID, was.TestID}), " "))
	added := objects(without(c.name, was.name))
	return includes(was.name, c.name) && (len(added) == 0 || shared(added, around) > 0)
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
