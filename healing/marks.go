package healing

import (
	"slices"
	"strings"
)

// A mark is a class or an id that says what its element is for, as "history-label" does. It tends to outlive an
// upgrade, if with words added: "editor-history-item-label".

var (
	// styleWords say how an element looks, what sort it is or what state it is in, and not which one.
	styleWords = strings.Fields(`btn button link text input field form control controls group item nav menu toolbar tool action icon img
		primary secondary success danger warning info light dark default outline flat ghost muted white black
		xs sm md lg xl small large big block full left right center top bottom start end auto fluid lead
		container wrapper wrap inner outer box card row col cell list js ui el
		first last odd even selected current disabled open show shown fade checked expanded collapsed`)
	// utilities are classes of CSS frameworks that set one property each, and utilityPrefixes begin more of them.
	utilities = strings.Fields(`border rounded shadow flex grid relative absolute fixed sticky inline hidden visible transition ring pointer
		truncate shrink grow uppercase clearfix`)
	utilityPrefixes = strings.Fields(`text bg font fw fs items justify self align gap space d w h m p mx my ms me ml mr mt mb px py min max
		float pull position sr overflow cursor duration ease opacity select whitespace leading tracking fa`)
)

// marksOf cuts each of an element's marks into its words.
func marksOf(e Element) [][]string {
	var marks [][]string
	for _, code := range append(strings.Fields(e.Class+" "+e.Wrapper), e.ID, e.TestID) {
		all := codeWords(code)
		says := slices.ContainsFunc(without(all, styleWords), func(word string) bool { return len(word) > 2 })
		if !says || hasVolatile(code) || code != e.ID && code != e.TestID && isUtility(all) {
			continue
		}
		marks = append(marks, singular(all))
	}
	return marks
}

func isUtility(class []string) bool {
	return slices.Contains(utilities, class[0]) || len(class) > 1 && slices.Contains(utilityPrefixes, class[0])
}

// bears says how closely the element has a mark: 1 if word for word, less with words added or dropped, and else 0.
func (p *profile) bears(mark []string) float64 {
	closest := 0.0
	for _, own := range p.marks {
		// What is left of a mark must be more than the prefix of its library.
		if related(mark, own) && (len(own) >= len(mark) || slices.Contains(own, mark[len(mark)-1])) || onlyPrefixDiffers(mark, own) {
			closest = max(closest, overlap(mark, own))
		}
	}
	return closest
}

// onlyPrefixDiffers reports whether two marks end in the same two words, as after a library is renamed.
func onlyPrefixDiffers(a, b []string) bool {
	if len(a) < 3 || len(b) < 3 {
		return false
	}
	end := a[len(a)-2:]
	return slices.Equal(end, b[len(b)-2:]) && shared(end, styleWords) == 0 && !contradicts(a, b)
}

// findMarked notes the candidates that bear a mark of the target better than the others do. Those are patterned. One is
// also marked if it stands alone in that, as the target did.
func (s *search) findMarked() {
	for _, c := range s.candidates {
		c.patterned, c.marked = false, false
	}
	for _, mark := range s.target.marks {
		bearers, closeness := s.closestBearers(mark)
		// A hidden bearer is most often in a closed dialog.
		if shown := slices.DeleteFunc(slices.Clone(bearers), func(c *candidate) bool { return c.State == "hidden" }); len(shown) == 1 {
			bearers = shown
		}
		wasShared := slices.ContainsFunc(s.others, func(other *profile) bool { return other.bears(mark) == 1 && other.State != "hidden" })
		isShared := slices.ContainsFunc(bearers, func(c *candidate) bool { return c != bearers[0] && !nested(c, bearers[0]) })
		for _, c := range bearers {
			if s.bearsAnothersMark(c, s.others...) <= closeness {
				c.patterned, c.marked = true, c.marked || !wasShared && !isShared
			}
		}
	}
}

func (s *search) closestBearers(mark []string) (bearers []*candidate, closeness float64) {
	closeness = 0.3
	for _, c := range s.candidates {
		switch likeness := c.bears(mark); {
		case likeness < closeness || !canSucceed(s.target, c.profile) && s.target.kind() != plain:
		case likeness > closeness:
			bearers, closeness = []*candidate{c}, likeness
		default:
			bearers = append(bearers, c)
		}
	}
	return bearers, closeness
}

// fillsItsSlot reports whether the candidate is of the target's pattern, and has its row or its rank.
func (s *search) fillsItsSlot(c *candidate) bool {
	return c.patterned && (c.keyed || c.likeness[byRow] > 0 || s.keepsRank(c))
}

// spellsAMark reports whether a control that had no name is now named by the words of a mark that it alone had, as
// "toolbar-bold" is by "Bold".
func (s *search) spellsAMark(c *candidate) bool {
	name := singular(c.core)
	if len(name) == 2 && slices.Contains(stepWords, name[1]) {
		name = name[:1]
	}
	spells := func(p *profile) bool {
		return slices.ContainsFunc(p.marks, func(mark []string) bool { return shared(name, mark) == len(name) })
	}
	return len(s.target.name) == 0 && len(name) > 0 && c.kind() == control && s.target.kind() == control && spells(s.target) && !slices.ContainsFunc(s.others, spells)
}

// bearsAnothersMark says how closely the candidate has a mark that one of the others had and the target lacked.
func (s *search) bearsAnothersMark(c *candidate, others ...*profile) float64 {
	closest := 0.0
	for _, other := range others {
		for _, mark := range other.marks {
			if s.target.bears(mark) < 1 {
				closest = max(closest, c.bears(mark))
			}
		}
	}
	return closest
}
