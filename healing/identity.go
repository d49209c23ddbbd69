package healing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The rules about what an element is and says. Those about where it stands are in place.go.

// otherElement refuses a candidate that does something else, or that nothing ties to the target.
func (s *search) otherElement(c *candidate) string {
	was := s.target
	if !canSucceed(was, c.profile) {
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
	case s.holdsValue():
		return s.otherValueHolder(c)
	case len(was.name) == 0:
		return s.otherNameless(c)
	case !sameName(was, c.profile):
		return s.otherName(c)
	case len(was.text) > 0 && len(c.text) > 0 && was.kind() == control && contradicts(was.text, c.text):
		return fmt.Sprintf("%q does not mean %q", c.Text, was.Text)
	case c.kind() == control && saysOtherwise(was, c.profile):
		return fmt.Sprintf("the closest element has its name, but reads %q", c.Text)
	case was.labels[0] != c.labels[0] && was.labels[1] != c.labels[0] && contradicts(was.name, c.name):
		// The old words are still on it, as its text or placeholder, but it is named for something else.
		return fmt.Sprintf("%q does not mean %q", c.Name, was.Name)
	}
	return ""
}

// saysOtherwise reports whether a control that kept its name now has a text with nothing of its old name or text.
func saysOtherwise(was, now *profile) bool {
	before := slices.Concat(was.name, was.text)
	wording := slices.DeleteFunc(objects(now.text), func(word string) bool { return utf8.RuneCountInString(word) < 3 || looksGenerated(word) })
	abbreviates := func(word string) bool {
		return slices.ContainsFunc(before, func(old string) bool { return len(old) > 2 && old[:3] == word[:3] })
	}
	return len(wording) > 0 && now.Text != now.Icon && shared(now.text, before) == 0 && !slices.ContainsFunc(wording, abbreviates) && !iconSays(now.text, was.name)
}

// canSucceed reports whether the same things can be done with both. Markup may come to say what an element always was.
func canSucceed(was, now *profile) bool {
	gainedRole := was.Role == "clickable" && now.Tag == was.Tag && now.Role != ""
	// A list that a widget draws is opened by a click, as a button is.
	isDrawnList := func(p *profile) bool { return p.Role == "combobox" && p.Tag != "select" && p.Tag != "input" }
	opensList := !was.kind().isField() && isDrawnList(now) || isDrawnList(was) && now.kind() == control
	onlyText := was.Texts > 0 && was.Role == "clickable" && now.kind() == plain
	return was.kind() == now.kind() || onlyText || opensList || drewTheField(was, now) || was.kind() == plain && now.kind() == control || gainedRole && now.kind() != plain
}

// drewTheField reports whether a mere picture of a checkbox or a radio button has become a real one.
func drewTheField(was, now *profile) bool {
	return !was.kind().isField() && (now.kind() == checkbox && slices.Contains(was.class, "checkbox") || now.kind() == radio && slices.Contains(was.class, "radio"))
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

// leadsToTheSame reports whether an address has only gained or lost words at its start, as when an app has moved its routes.
func (s *search) leadsToTheSame(c *candidate) bool {
	was := s.target.href
	return len(was) >= 2 && len(c.href) >= 2 && slices.Equal(was[len(was)-2:], c.href[len(c.href)-2:]) && includes(was, c.href)
}

func otherAddress(a, b *profile) bool {
	return isPage(a.Href) && isPage(b.Href) && withoutTracking(a.Href) != withoutTracking(b.Href)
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
