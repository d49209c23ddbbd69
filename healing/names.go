package healing

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The rules about which new labels still name the same element.

// otherName allows a new label only if it asks for the same thing, and something else ties the element to the target.
func (s *search) otherName(c *candidate) string {
	was := s.target
	linked, tagged := s.linked(c), s.tagged(was, c.profile)
	switch {
	case glyphs[c.Name] == "close" && s.isCoded(c) && slices.Equal(was.core, []string{"skip"}):
		return "" // to close a tour or a tip is to skip it
	case len(c.name) == 0 && c.marked && utf8.RuneCountInString(was.Name) == 1 && !hasDigit(was.Name) && c.Icon != "" && !adds(c.icon, was.name):
		return "" // a sign that is now drawn
	case len(c.name) == 0 && was.kind() == control && s.keptItsOwnIcon(c) && was.Text == "" && s.signs(c) > 0 && !adds(c.icon, was.name):
		return "" // it has lost its tooltip
	case len(c.name) == 0 && (linked || s.isNamesake(c) || iconForName(was, c.profile) && c.Href != "" || tagged && sameIcon(was, c.profile) || s.sameAddress(c) && (tagged || c.stayed())):
		return ""
	case len(c.name) == 0 && was.kind() == control && (c.marked || sameIcon(was, c.profile)) && shared(was.core, c.codes()) > 0 && !adds(c.icon, was.name):
		return ""
	case len(c.name) == 0 && tagged && was.kind().takesValue() && shared(was.name, c.near) == len(was.name):
		return "" // its label is now the text beside it
	case len(c.name) == 0 && (c.marked || c.keyed && c.patterned && was.Field == c.Field) && was.kind().takesValue() && s.signs(c) >= 3:
		return ""
	case len(c.name) == 0:
		return fmt.Sprintf("it was named %q, and the closest element has no name", was.Name)
	case togglesTheSame(was, c.profile), len(was.text) > 0 && slices.Equal(was.text, c.text) && includes(was.name, c.name) && c.stayed():
		return ""
	case contradicts(was.core, c.core):
		return fmt.Sprintf("%q does not mean %q", c.Name, was.Name)
	case linked && (shared(was.name, c.name) > 0 || shared(c.name, c.href) > 0 || sameIntent(was.name, c.name)):
		return ""
	case s.sameAddress(c) && c.stayed() && shared(was.name, c.name) > 0:
		return ""
	case was.Role != "button" && slices.Equal(singular(was.name), singular(c.name)):
		return ""
	case was.kind().takesValue() && s.asksForTheSame(c):
		return ""
	case was.kind().takesValue() && tagged && c.Text != "" && shared(c.name, was.near) == len(c.name):
		return "" // the text beside it has become its label, and its placeholder is an example
	case was.kind().takesValue():
		return fmt.Sprintf("nothing shows that the field %q asks for what %q did", c.Name, was.Name)
	case tagged && (includes(was.name, c.name) || sameIntent(was.name, c.name) && !otherObject(was.name, c.name)):
		return ""
	case s.reworded(c):
		return ""
	case tagged, linked:
		return fmt.Sprintf("nothing shows that %q means %q", c.Name, was.Name)
	case s.spellsOut(c) && sharesCode(was, c.profile), confirmsTheDialog(was, c.profile), namesItsStep(was, c.profile):
		return ""
	}
	return fmt.Sprintf("it was named %q; the closest element is named %q, and shares no id or address with it", was.Name, c.Name)
}

// reworded reports whether a control's label has gained or lost words, or has become a synonym, and the rest of the
// control says that it is the same. A word that is new must have gone with it before, unless it kept its icon or its mark.
func (s *search) reworded(c *candidate) bool {
	was := s.target
	before, after := singular(was.core), singular(c.core)
	if c.kind() != control || len(before) == 0 || len(after) == 0 || sameName(was, c.profile) || contradicts(was.core, c.core) || otherAddress(was, c.profile) && !s.leadsToTheSame(c) {
		return false
	}
	kept := c.marked || sameIcon(was, c.profile)
	if !kept && len(s.others) == 0 {
		return false // nothing says that it was not there before
	}
	if !includes(before, after) {
		synonyms := sameIntent(was.name, c.name) && len(without(singular(objects(c.core)), slices.Concat(before, s.wordsAround(c)))) == 0 && !otherObject(was.core, c.core)
		return synonyms && (kept || s.inPlace(c) || c.nearby() && len(objects(was.core)) > 0 || s.keptItsForm(c))
	}
	unexplained := without(singular(objects(without(c.core, was.core))), slices.Concat(before, s.wordsAround(c)))
	if len(unexplained) > 0 {
		// A mark that gained the word too has changed with the control's purpose, and one bin may delete anything.
		return kept && shared(unexplained, singular(slices.Concat(c.class, c.id, c.testID))) == 0 && !sameIntent(was.name, []string{"delete", "pay", "cancel"})
	}
	return kept || c.nearby() || s.leadsToTheSame(c) || min(len(before), len(after)) >= 3 || len(after) > len(before) && s.wasAlone()
}

// wordsAround lists the words that went with the target, and those that head the candidate.
func (s *search) wordsAround(c *candidate) []string {
	was := s.target
	texts := slices.Concat(s.before.Fields, s.before.Headings, was.Sections, was.Row, c.Sections, []string{s.demands.Spelled, was.Text, s.before.Title})
	return singular(slices.Concat(nameWords(strings.Join(texts, " ")), was.codes()))
}

var stateWords = strings.Fields("toggle switch enable disable hide exit close on off expand collapse turn between")

// togglesTheSame reports whether one label toggles what the other names, as "Toggle captions" and "Enable captions" do.
func togglesTheSame(a, b *profile) bool {
	toggled := without(a.core, stateWords)
	return slices.Contains(slices.Concat(a.name, b.name), "toggle") && len(toggled) > 0 && slices.Equal(toggled, without(b.core, stateWords))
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

// keptItsOwnIcon reports whether the candidate shows an icon of a known meaning that the target alone showed.
func (s *search) keptItsOwnIcon(c *candidate) bool {
	return len(c.icon) > 0 && sameIcon(s.target, c.profile) && !slices.ContainsFunc(s.others, func(other *profile) bool { return sameIcon(other, c.profile) })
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

var stepWords = strings.Fields("page step slide item image photo day week month year")

// namesItsStep reports whether a bare "Next" or "Previous" now says by what it moves on, as "Next month" does.
func namesItsStep(was, now *profile) bool {
	return len(was.name) == 1 && len(now.name) == 2 && slices.Contains([]string{"next", "previous", "first", "last"}, was.name[0]) &&
		was.name[0] == now.name[0] && slices.Contains(stepWords, now.name[1])
}
