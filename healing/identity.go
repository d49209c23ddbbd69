package healing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules about what an element is and says. Those about where it stands are in place.go.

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
	if fault := garbled(was.Element, c.Element); fault != "" {
		return fmt.Sprintf("the closest element has %q, which looks like a fault of the page", fault)
	}
	if reason := s.otherAmount(c); reason != "" {
		return reason
	}
	switch {
	case len(was.name) == 0 && s.demands.Inspects && !was.kind().isField() && was.Icon == "":
		return s.otherValueHolder(c)
	case len(was.name) == 0:
		return s.otherNameless(c)
	case !sameName(was, c.profile):
		return s.otherName(c)
	case len(was.text) > 0 && len(c.text) > 0 && was.kind() == control && contradicts(was.text, c.text):
		return fmt.Sprintf("%q does not mean %q", c.Text, was.Text)
	case was.labels[0] != c.labels[0] && was.labels[1] != c.labels[0] && contradicts(was.name, c.name):
		// The old words are still on it, as its text or placeholder, but it is named for something else.
		return fmt.Sprintf("%q does not mean %q", c.Name, was.Name)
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
	betweenPages := isPage(was.Href) && isPage(c.Href) && was.Href != "/" && c.Href != "/"
	return otherRecord || betweenPages && shared(c.href, slices.Concat(was.href, was.name)) == 0 && !s.tagged(was, c.profile)
}

// otherName allows a new label only on an element that kept its id or address, and that asks for the same thing.
func (s *search) otherName(c *candidate) string {
	was := s.target
	linked, tagged := s.linked(c), s.tagged(was, c.profile)
	switch {
	case len(c.name) == 0 && (linked || iconForName(was, c.profile) || tagged && sameIcon(was, c.profile) || s.sameAddress(c) && (tagged || c.stayed())):
		return ""
	case len(c.name) == 0 && tagged && was.kind().takesValue() && shared(was.name, c.near) == len(was.name):
		return "" // its label is now the text beside it
	case len(c.name) == 0:
		return fmt.Sprintf("it was named %q, and the closest element has no name", was.Name)
	case contradicts(was.name, c.name):
		return fmt.Sprintf("%q does not mean %q", c.Name, was.Name)
	case linked && (shared(was.name, slices.Concat(c.name, c.href)) > 0 || shared(c.name, c.href) > 0 || sameIntent(was.name, c.name)):
		return ""
	case s.sameAddress(c) && c.stayed() && shared(was.name, c.name) > 0:
		return ""
	case was.Role != "button" && slices.Equal(singular(was.name), singular(c.name)):
		return ""
	case was.kind().takesValue() && s.asksForTheSame(c):
		return ""
	case was.kind().takesValue():
		return fmt.Sprintf("nothing shows that the field %q asks for what %q did", c.Name, was.Name)
	case tagged && (includes(was.name, c.name) || sameIntent(was.name, c.name) && !otherObject(was.name, c.name)):
		return ""
	case tagged, linked:
		return fmt.Sprintf("nothing shows that %q means %q", c.Name, was.Name)
	case s.spellsOut(c) && sharesCode(was, c.profile), confirmsTheDialog(was, c.profile), namesItsStep(was, c.profile):
		return ""
	}
	return fmt.Sprintf("it was named %q; the closest element is named %q, and shares no id or address with it", was.Name, c.Name)
}

// asksForTheSame reports whether a field's new label differs from the old only by words that went with the field
// before, or that go with it still: in its ids, its type or its headings. An id alone vouches for no label.
func (s *search) asksForTheSame(c *candidate) bool {
	before, after := fieldWords(s.target.Name), fieldWords(c.Name)
	context := func(p *profile, screen Screen) []string {
		codes := codeWords(strings.Join([]string{p.ID, p.TestID, p.Field, p.Type}, " "))
		return fieldWords(strings.Join(slices.Concat(codes, p.Sections, screen.Headings[:min(1, len(screen.Headings))]), " "))
	}
	gained, lost := without(after, before), without(before, after)
	// A search box stays one, whatever it suggests or says that it searches.
	isSearchBox := func(p *profile, label []string) bool {
		return p.Type == "search" || slices.Contains(slices.Concat(label, p.id, codeWords(p.Field)), "search")
	}
	if isSearchBox(s.target, before) && isSearchBox(c.profile, after) {
		isExample := !c.Labelled && !slices.Contains(after, "search") || slices.Contains(after, "anything")
		return len(gained) == 0 || len(lost) == 0 || s.tagged(s.target, c.profile) && (isExample || len(gained) != len(lost))
	}
	return includes(before, after) && len(without(gained, context(s.target, s.before))) == 0 && len(without(lost, context(c.profile, s.after))) == 0
}

// spellsOut reports whether the candidate's name is the target's, shortened or with words from its old surroundings.
func (s *search) spellsOut(c *candidate) bool {
	was := s.target
	around := nameWords(strings.Join(slices.Concat(s.before.Fields, was.Sections, was.Row, []string{was.Near, was.ID, was.TestID}), " "))
	added := objects(without(c.name, was.name))
	return includes(was.name, c.name) && (len(added) == 0 || shared(added, around) > 0)
}

// confirmsTheDialog reports whether a dialog's "OK" has been given a word that says no more, such as "Save".
func confirmsTheDialog(was, now *profile) bool {
	return was.Landmark == "dialog" && was.section() != "" && inSection(was, now) &&
		slices.Equal(was.name, []string{"ok"}) && len(now.name) == 1 && sameIntent(was.name, now.name)
}

// namesItsStep reports whether a bare "Next" or "Previous" now says by what it moves on, as "Next month" does.
func namesItsStep(was, now *profile) bool {
	return len(was.name) == 1 && len(now.name) == 2 && slices.Contains([]string{"next", "previous"}, was.name[0]) &&
		was.name[0] == now.name[0] && slices.Contains(strings.Fields("page step slide day week month year"), now.name[1])
}

// linked reports whether the candidate leads where the target led, and nothing of another name does or did.
func (s *search) linked(c *candidate) bool {
	href := s.target.Href
	return href != "" && href == c.Href &&
		!slices.ContainsFunc(s.others, func(p *profile) bool { return p.Href == href && !sameName(p, s.target) }) &&
		!slices.ContainsFunc(s.candidates, func(o *candidate) bool { return o != c && o.Href == href && !sameName(o.profile, c.profile) })
}

// sameAddress reports whether the candidate leads to the page that the target led to.
func (s *search) sameAddress(c *candidate) bool {
	return isPage(c.Href) && withoutTracking(s.target.Href) == withoutTracking(c.Href)
}

var trackingParameter = regexp.MustCompile(`[?&](utm_\w+|ref_?|referrer|[pc]t|mt)(=[^&#]*)?`)

func withoutTracking(href string) string { return trackingParameter.ReplaceAllString(href, "") }

func isPage(href string) bool { return len(href) > 0 && href[0] != '#' }

// related reports whether two ids are one with words added, as "apply" and "apply-button" are.
func related(a, b []string) bool {
	return includes(a, b) && !contradicts(a, b) && !slices.Contains(a, Volatile) && len(data(a)) == 0
}

// sharesCode reports whether an id or test id of one element is related to one of the other's, or has become one of its
// classes, as "order_total" has in "order-total".
func sharesCode(a, b *profile) bool {
	isClassOf := func(code []string, p *profile) bool {
		return len(code) > 1 && slices.ContainsFunc(strings.Fields(p.Class), func(class string) bool {
			return strings.Join(singular(code), "") == strings.Join(singular(codeWords(class)), "")
		})
	}
	for _, pair := range [][2]*profile{{a, b}, {b, a}} {
		for _, code := range [][]string{pair[0].id, pair[0].testID} {
			if related(code, pair[1].id) || related(code, pair[1].testID) || isClassOf(code, pair[1]) {
				return true
			}
		}
	}
	return false
}

// otherNameless judges icon buttons and unlabelled fields, by what they have in place of a name.
func (s *search) otherNameless(c *candidate) string {
	was := s.target
	before := slices.Concat(was.icon, was.class, was.id, was.testID)
	after := slices.Concat(c.icon, c.class, c.id, c.testID, c.name)
	// An icon with a name cannot be compared with a mere drawing.
	comparable := was.Icon != "" && c.Icon != "" && (len(was.icon) > 0) == (len(c.icon) > 0)
	switch {
	case was.Icon != "" && c.Icon == "" && len(c.name) > 0 && !isPage(was.Href) && !iconForName(was, c.profile) &&
		shared(c.name, slices.Concat(before, was.href, was.near, words(strings.Join(was.Row, " ")))) == 0:
		return fmt.Sprintf("it was a picture, and nothing shows that it meant %q", c.Name)
	case s.linked(c), len(c.name) == 0 && s.sameAddress(c) && was.Landmark == c.Landmark && (was.ID == "" || shared(was.id, c.id) > 0):
		return ""
	case comparable && !sameIcon(was, c.profile) && (!sameIntent(was.icon, c.icon) || contradicts(was.icon, c.icon)):
		return "it has no name, and the closest element shows another icon"
	case was.kind() == control && len(c.name) > 0 && adds(c.name, slices.Concat(before, codeWords(was.Action))) && !iconForName(was, c.profile):
		return fmt.Sprintf("it has no name, and nothing shows that it meant %q", c.Name)
	case sameIcon(was, c.profile), iconForName(was, c.profile):
		return ""
	case was.kind() == control && contradicts(before, after):
		return "it has no name, and the closest element looks made for something else"
	case was.kind().takesValue() && len(c.name) > 0 && shared(fieldWords(c.Name), fieldWords(strings.Join(slices.Concat(was.near, was.Row, before, codeWords(was.Field)), " "))) == 0:
		return fmt.Sprintf("it has no name, and nothing shows that it asked for %q", c.Name)
	case s.tagged(was, c.profile), was.kind() == control && (sameIntent(before, after) || was.Action != "" && was.Action == c.Action):
		return ""
	case was.kind() == plain && was.Tag == c.Tag && len(c.name) == 0 && c.stayed() && c.Score >= 0.85:
		return "" // such as a canvas or a drop zone
	case was.kind().isField() && (len(was.Row) > 0 || was.Near != "" && was.Near == c.Near):
		return ""
	case was.kind().isField() && len(c.name) > 0 && strings.Contains(strings.Join(was.near, " "), strings.Join(words(c.Name), " ")) && was.Path == c.Path:
		return "" // the text beside it has become its label
	}
	return "it has no name, and the closest element shares no icon, id or address with it"
}
