package healing

import (
	"slices"
	"strings"
)

// outcomeWords are those by which a page tells good news from bad, and an old value from the present one.
var outcomeWords = spellings(
	"success ok valid", "error danger fail failed failure invalid", "warning warn", "old previous original was",
	"skeleton placeholder loading",
)

func outcomes(p *profile) []string {
	var found []string
	for _, word := range slices.Concat(p.id, p.testID, p.class, codeWords(p.Wrapper)) {
		if outcome := outcomeWords[word]; outcome != "" {
			found = append(found, outcome)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// holdsValue reports whether the target is known neither by a name nor by an icon, since its text is what is checked.
func (s *search) holdsValue() bool {
	was := s.target
	return len(was.name) == 0 && s.demands.Inspects && !was.kind().isField() && (was.Icon == "" || was.Texts > 1)
}

// otherValueHolder judges an element whose text is what an assertion checks, and so is unknown here. What the element
// is for must show in its caption, its ids or its place.
func (s *search) otherValueHolder(c *candidate) string {
	was := s.target
	sameCaption := was.Caption != "" && slices.Equal(fieldWords(was.Caption), fieldWords(c.Caption))
	// A sentence that stands beside a value is no name for it.
	hadCaption := was.Caption != "" && len(words(was.Caption)) <= 5
	captioned := hadCaption && c.Caption != ""
	struck := func(p *profile) bool { return slices.Contains([]string{"s", "del", "strike"}, p.Tag) }
	role := func(p *profile) string { return strings.Replace(p.Role, "gridcell", "cell", 1) }
	switch {
	case !slices.Equal(outcomes(was), outcomes(c.profile)) && len(outcomes(c.profile)) > 0, struck(c.profile) && !struck(was):
		return "the closest element is marked as another kind of message or value"
	case s.otherTexts(c) != "":
		return s.otherTexts(c)
	case len(c.name) > 0 && shared(singular(c.name), slices.Concat(s.wordsAround(c), was.near)) == 0:
		// Here the check is on something other than the text, or the candidate would have no name.
		return quoted("it had no text, and the closest element reads %s", c.Name)
	case captioned && c.Labelled && shared(singular(words(c.Caption)), slices.Concat(singular(words(was.Caption)), s.wordsAround(c))) == 0:
		return quoted("it stood by %s, and the closest element is labelled %s", was.Caption, c.Caption)
	case sameCaption && (role(was) == role(c.profile) || was.Role == "" || c.Role == "" || was.kind() == control):
		return ""
	case s.tagged(was, c.profile) && (!captioned || !contradicts(words(was.Caption), words(c.Caption))), s.linked(c):
		return ""
	case isTitle(was) && isTitle(c.profile) && (was.Tag == "h1" && c.Tag == "h1" || related(was.class, c.class) && s.isOnlyOfItsKind(c)):
		return ""
	case (c.marked || c.keyed && !hadCaption) && (!captioned || !opposes(words(was.Caption), words(c.Caption))):
		return ""
	case s.fillsItsSlot(c) && (!captioned || overlap(words(was.Caption), words(c.Caption)) > 0 && !contradicts(words(was.Caption), words(c.Caption))):
		return ""
	case sameCaption:
		return quoted("it had the role %s, and the closest element has the role %s", was.Role, c.Role)
	case captioned:
		return quoted("it stood by %s, and the closest element stands by %s", was.Caption, c.Caption)
	case hadCaption && shared(words(was.Caption), c.near) == 0:
		return quoted("it stood by %s, and the closest element does not", was.Caption)
	case (s.signs(c) >= 3 && was.Tag == c.Tag || s.inPlace(c)) && was.kind() == c.kind() && len(c.name) == 0, was.Role != "" && was.Role == c.Role && s.isOnlyOfItsKind(c) && (was.Role != "paragraph" || s.signs(c) > 0):
		return ""
	case was.Landmark == "footer" && c.Landmark == "footer" && c.kind() == plain && c.likeness[bySize] >= 0.8 && c.likeness[byNear] > 0:
		return ""
	case (related(was.class, c.class) || sharesCode(was, c.profile)) && s.isOnlyOfItsKind(c):
		return ""
	}
	return "apart from its text, which is what the test checks, nothing ties the closest element to it"
}

// otherTexts refuses an empty box, a box around the value, and a neighbour. None of that depends on the checked value.
func (s *search) otherTexts(c *candidate) string {
	was := s.target
	switch {
	case s.tagged(was, c.profile):
	case was.Texts > 1 && c.Texts == 1:
		return "the closest element holds no text"
	case was.Texts > 1 && c.Texts > was.Texts+2 && !c.marked:
		return "the closest element holds many more texts than it did"
	case c.StoodBeside:
		return "the closest element holds a text that stood beside it"
	}
	return ""
}

// holdsAnotherValue reports whether an element of the old page differs from the candidate in a caption or a tag that
// the target has too.
func (s *search) holdsAnotherValue(other *profile, c *candidate) bool {
	was := s.target
	sameCaption := was.Caption != "" && c.Caption == was.Caption
	return s.demands.Inspects && len(c.name) == 0 && (sameCaption && other.Caption != c.Caption || c.Tag == was.Tag && other.Tag != c.Tag)
}

func isTitle(p *profile) bool {
	return len(p.Tag) == 2 && p.Tag[0] == 'h' && p.Tag[1] >= '1' && p.Tag[1] <= '6'
}

// isOnlyOfItsKind reports whether no other candidate in the same row and section has c's tag, role and classes.
func (s *search) isOnlyOfItsKind(c *candidate) bool {
	return !slices.ContainsFunc(s.candidates, func(o *candidate) bool {
		return o != c && o.Tag == c.Tag && o.Role == c.Role && o.Class == c.Class && o.section() == c.section() && slices.Equal(o.Row, c.Row)
	})
}
