package mask

import "strings"

// keyBytes is how many bytes of a form's anchor, or of its start, an index files it under.
const keyBytes = 4

// ellipsis ends a text that was shortened before it came to be masked.
const ellipsis = "…"

// index holds the forms of secrets, so that the time to search a text does not grow with their number.
type index struct {
	secrets  map[string]bool
	literals map[string]bool
	byAnchor map[[keyBytes]byte][]*form
	byStart  map[[keyBytes]byte][]*form
	unfiled  []*form // their anchors are shorter than a key
}

func keyAt(text string, at int) (key [keyBytes]byte) {
	copy(key[:], text[at:])
	return key
}

// admit notes a secret, and reports whether it is new.
func (x *index) admit(secret string) bool {
	if x.secrets == nil {
		*x = index{
			secrets: map[string]bool{}, literals: map[string]bool{},
			byAnchor: map[[keyBytes]byte][]*form{}, byStart: map[[keyBytes]byte][]*form{},
		}
	}
	isNew := !x.secrets[secret]
	if isNew {
		x.secrets[strings.Clone(secret)] = true // a part of a body would keep the whole body in memory
	}
	return isNew
}

func (x *index) add(forms []*form) {
	for _, f := range forms {
		if x.literals[f.literal] {
			continue
		}
		x.literals[f.literal] = true
		if key := keyAt(f.anchor, 0); len(f.anchor) >= keyBytes {
			x.byAnchor[key] = append(x.byAnchor[key], f)
		} else {
			x.unfiled = append(x.unfiled, f)
		}
		if key := keyAt(f.literal, 0); !f.wholeWord {
			x.byStart[key] = append(x.byStart[key], f)
		}
	}
}

// find returns the matches of all forms. Those that count only as whole words are left out unless words is set.
func (x *index) find(text string, words bool) []span {
	var spans []span
	for _, f := range x.unfiled {
		if words || !f.wholeWord {
			spans = append(spans, f.findAll(text)...)
		}
	}
	if len(x.byAnchor) == 0 {
		return spans
	}
	run := 0 // how many letters and digits in a row end at text[i]
	for i := range len(text) {
		if run++; !isAlphanumeric(rune(text[i])) {
			run = 0
		}
		if run < keyBytes {
			continue
		}
		at := i + 1 - keyBytes
		for _, f := range x.byAnchor[keyAt(text, at)] {
			if (words || !f.wholeWord) && strings.HasPrefix(text[at:], f.anchor) {
				spans = append(spans, f.matchesAround(text, at)...)
			}
		}
	}
	return spans
}

func (f *form) findAll(text string) []span {
	if f.anchor == "" {
		return f.matchesIn(text, 0, len(text))
	}
	var spans []span
	for at := range occurrences(text, f.anchor) {
		spans = append(spans, f.matchesAround(text, at)...)
	}
	return spans
}

// findCut finds the start of a secret, of at least shortest bytes, right before an ellipsis.
func (x *index) findCut(text string, shortest int) []span {
	if len(x.byStart) == 0 {
		return nil
	}
	var spans []span
	for end := range occurrences(text, ellipsis) {
		for start := max(0, end-pieceRunes); start <= end-shortest; start++ {
			for _, f := range x.byStart[keyAt(text, start)] {
				if strings.HasPrefix(f.literal, text[start:end]) {
					spans = append(spans, span{start: start, end: end})
				}
			}
		}
	}
	return spans
}
