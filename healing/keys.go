package healing

import (
	"slices"
	"strings"
)

// A key is a word by which an app's code knows an element or a box around it: a box's id, or the value of an attribute
// such as data-field. Keys tell look-alikes apart where nothing that a user reads does.

// pageWords name a box that may hold anything.
var pageWords = strings.Fields("root app main content page body layout site view container wrapper wrap")

// keysOf gives one spelling to each key that says which part of a page is meant.
func keysOf(e Element) []string {
	var keys []string
	for _, key := range e.Keys {
		if all := codeWords(key); len(without(all, pageWords)) > 0 {
			keys = append(keys, strings.Join(all, ""))
		}
	}
	return keys
}

// keptKey reports whether one element has the nearest key of another.
func keptKey(was, now *profile) bool { return slices.Contains(now.keys, first(was.keys)) }

// findKeyed notes the one candidate of the target's sort that has the nearest key which the target's look-alikes lacked.
func (s *search) findKeyed() {
	for _, key := range s.target.keys {
		bears := func(p *profile) bool { return slices.Contains(p.keys, key) && s.isOfItsSort(p) && inRow(s.target, p) }
		if slices.ContainsFunc(s.others, bears) {
			continue
		}
		bearers := slices.DeleteFunc(slices.Clone(s.candidates), func(c *candidate) bool { return c.State == "hidden" || !bears(c.profile) })
		if len(bearers) == 1 {
			bearers[0].keyed = s.bearsAnothersMark(bearers[0], s.others...) < 1
		}
		return
	}
}

// isOfItsSort reports whether an element has the target's name or, having none, its looks.
func (s *search) isOfItsSort(p *profile) bool {
	was := s.target
	sharesMark := slices.ContainsFunc(was.marks, func(mark []string) bool { return p.bears(mark) > 0 })
	looksSo := len(p.name) == 0 && (sameIcon(was, p) || p.Tag == was.Tag && (sharesMark || p.Class == was.Class && p.Icon == was.Icon))
	gainedName := len(was.name) == 0 && was.kind() != plain && first(p.keys) == first(was.keys)
	return p.kind() == was.kind() && (sameName(was, p) || looksSo || gainedName)
}

// hasKeyOf reports whether the candidate has the key that told a look-alike from the target, and no nearer one of the target's.
func (s *search) hasKeyOf(other *profile, c *candidate) bool {
	return keptKey(other, c.profile) && !keptKey(other, s.target) && (first(c.keys) == first(other.keys) || !keptKey(s.target, c.profile))
}

// withoutSharedQuestion takes the name from options that are all named by their question, and told apart by their keys.
func withoutSharedQuestion(f Fingerprint) Fingerprint {
	was := f.Element
	isFellow := func(e Element) bool {
		return e.Name == was.Name && e.Type == was.Type && first(e.Keys) != first(was.Keys)
	}
	if was.kind() != radio && was.kind() != checkbox || was.Name != was.section() || !slices.ContainsFunc(f.Others, isFellow) {
		return f
	}
	f.Element.Name, f.Others = "", slices.Clone(f.Others)
	for i := range f.Others {
		if f.Others[i].Name == was.Name {
			f.Others[i].Name = ""
		}
	}
	return f
}
