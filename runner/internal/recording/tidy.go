package recording

import (
	"slices"
	"strings"
	"unicode/utf8"

	"retrial/specs"
)

// tidy returns copies of the entries that are worth a step, with each run of edits to one field as a single entry.
func tidy(entries []*entry) []entry {
	var kept []entry
	for _, original := range entries {
		e := *original
		if e.closing == 0 && (e.Verb == "" || e.NeedsEffect) {
			continue
		}
		if character, typed := typedCharacter(e); typed {
			e.Verb, e.Value = "type", specs.Literal(character)
		}
		for last := len(kept) - 1; last >= 0 && e.absorb(kept[last]); last-- {
			kept = kept[:last]
		}
		kept = append(kept, e)
	}
	return kept
}

func countActions(entries []entry) int {
	return len(slices.DeleteFunc(entries, func(e entry) bool { return e.closing != 0 }))
}

// typedCharacter returns the character of a key that a field handled in its own way, as a code editor does.
func typedCharacter(e entry) (string, bool) {
	key := strings.Replace(e.Value.Typed, "Space", " ", 1)
	return key, e.Verb == "press" && e.Target != nil && utf8.RuneCountInString(key) == 1
}

// absorb makes e stand for the entry before it too, if one step does the work of both.
func (e *entry) absorb(before entry) bool {
	if before.Tab != e.Tab || before.closing != 0 || len(before.dialogs)+len(before.opened) > 0 || before.landed != "" {
		return false
	}
	switch {
	case before.onlyMovesFocus && before.Element != e.Element:
		return e.Target != nil && e.Verb != "expect" && e.Verb != "select"
	case before.Element != e.Element:
		return false
	case e.Verb == "fill" && before.Verb == "fill":
		if e.WasEmpty && before.Value.Typed != "" {
			return false // the page took the text and emptied the field, as a list of tags does
		}
		e.WasEmpty, e.needsKeys = before.WasEmpty, e.needsKeys || before.needsKeys
	case e.Verb == "type" && before.Verb == "type":
		e.Value = specs.Literal(before.Value.Expand(nil) + e.Value.Expand(nil))
	case e.Verb == "select" && before.Verb == "select":
	case e.Verb == "fill" && before.onlyMovesFocus:
	case e.Verb == "fill" && (before.Verb == "click" || before.Verb == "dblclick") && before.Button == "":
	default:
		return false
	}
	// The element is found as it was before the first of them changed it.
	e.Target, e.Prelude, e.at, e.address = before.Target, before.Prelude, before.at, before.address
	return true
}
