package healing

import (
	"cmp"
	"fmt"
	"slices"
)

// Match is a candidate and how like the remembered element it is.
type Match struct {
	Index int     // in Page.Candidates
	Score float64 // from 0 to 1
}

// Decision is the answer to a dead locator.
type Decision struct {
	// Refusal says why no candidate may be used. When it is empty, Closest[0] is the element.
	Refusal string
	Closest []Match // the best few, best first
	Renamed bool    // the closest element has another visible name
}

const closestShown = 3

// Choose finds the remembered element on the page, or refuses. Apart from the target's old neighbours, only the best
// candidate is considered: if anything speaks against it, the next one does not get a turn.
func Choose(remembered Fingerprint, page Page, demands Demands) Decision {
	return production.choose(newSearch(remembered, page, demands))
}

// search is one fingerprint compared with one page.
type search struct {
	before, after Screen
	target        *profile
	others        []*profile
	candidates    []*candidate
	demands       Demands
}

type candidate struct {
	*profile
	Match
	likeness likeness
	// See findMarked.
	patterned, marked bool
	keyed             bool // see findKeyed
}

func newSearch(remembered Fingerprint, page Page, demands Demands) *search {
	remembered = withoutSharedQuestion(remembered)
	s := &search{
		before: remembered.Screen, after: page.Screen, target: newProfile(remembered.Element),
		demands: demands,
	}
	s.before.Headings = slices.DeleteFunc(slices.Clone(s.before.Headings), isWordless)
	for _, other := range remembered.Others {
		s.others = append(s.others, newProfile(other))
	}
	for i, element := range page.Candidates {
		s.candidates = append(s.candidates, &candidate{profile: newProfile(element), Match: Match{Index: i}})
	}
	if s.rowIsForm() {
		s.target.Row = nil
	}
	s.target.rowIdentity = s.rowIdentity()
	for _, c := range s.candidates {
		c.likeness = compare(s.target, c.profile, s.before.Width == s.after.Width)
	}
	return s
}

// rank orders the candidates, best first.
func (m *model) rank(s *search) {
	for _, c := range s.candidates {
		c.Score = m.score(&c.likeness)
	}
	slices.SortFunc(s.candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Index, b.Index))
	})
}

func (m *model) choose(s *search) Decision {
	if len(s.candidates) == 0 {
		return Decision{Refusal: cmp.Or(s.otherScreen(nil), "the page has nothing like it")}
	}
	s.findMarked()
	s.findKeyed()
	s.dropHidden()
	m.rank(s)
	s.passOverNeighbours()
	s.preferTied()
	best := s.candidates[0]
	d := Decision{Closest: []Match{best.Match}}
	for _, c := range s.candidates[1:] {
		if len(d.Closest) < closestShown && !nested(best, c) {
			d.Closest = append(d.Closest, c.Match)
		}
	}
	d.Refusal = cmp.Or(s.otherScreen(best), s.unusable(best), s.stillAmbiguous(best), s.objection(best), s.unmetDemand(best), m.unclear(s, best))
	d.Renamed = renamed(s.target.Element, best.Element)
	return d
}

// renamed reports whether a reader would see another label. Letter case and punctuation do not count.
func renamed(was, now Element) bool {
	return !slices.Equal(words(was.Label()), words(now.Label())) || !sameAmounts(was.Label(), now.Label())
}

// passOverNeighbours puts a new element first, if it comes close to the old neighbours that outscore it.
// Those cannot be the target, and a refusal should speak of the element that may be.
func (s *search) passOverNeighbours() {
	const closeBehind = 0.15
	first := slices.IndexFunc(s.candidates, func(c *candidate) bool { return !s.isOldNeighbour(c) })
	if first <= 0 {
		return
	}
	if c := s.candidates[first]; c.kind() == s.target.kind() && (c.Score > s.candidates[0].Score-closeBehind || s.tagged(s.target, c.profile)) {
		s.putFirst(first)
	}
}

// preferTied puts an element that has something of the target's own before one that is only styled and placed like
// it, and then, of its twins, the one that kept the target's rank.
func (s *search) preferTied() {
	if !s.isTied(s.candidates[0]) || s.isOldNeighbour(s.candidates[0]) {
		s.putFirst(slices.IndexFunc(s.candidates, func(c *candidate) bool { return s.isTied(c) && !s.isOldNeighbour(c) }))
	}
	// A value has no words of its own to be found by, so the box around it or beside it often scores as well.
	if top := s.candidates[0]; s.holdsValue() && (s.objection(top) != "" && !s.isTied(top) || s.otherTexts(top) != "") {
		isClose := func(c *candidate) bool { return c.Score > top.Score-0.1 || c.Score > top.Score-0.2 && s.signs(c) > 0 }
		s.putFirst(slices.IndexFunc(s.candidates, func(c *candidate) bool { return isClose(c) && s.objection(c) == "" }))
	}
	best := s.candidates[0]
	s.putFirst(slices.IndexFunc(s.candidates, func(c *candidate) bool {
		return (alike(best.profile, c.profile) || best.State != "" && sameName(best.profile, c.profile)) && s.keepsRank(c)
	}))
	if !s.isCoded(best) {
		s.putFirst(slices.IndexFunc(s.candidates, func(c *candidate) bool { return c.keyed && s.otherRow(c) == "" }))
	}
}

func (s *search) putFirst(i int) {
	if i > 0 {
		c := s.candidates[i]
		copy(s.candidates[1:], s.candidates[:i])
		s.candidates[0] = c
	}
}

// isOldNeighbour reports whether the candidate has the id of another element of the old page, or its name and not the target's.
func (s *search) isOldNeighbour(c *candidate) bool {
	return slices.ContainsFunc(s.others, func(other *profile) bool {
		return s.tagged(other, c.profile) || isNamesakeOf(other, c.profile) && !sameName(s.target, c.profile)
	})
}

// objection says why a candidate cannot be the target, whatever its score.
func (s *search) objection(c *candidate) string {
	return cmp.Or(s.otherRow(c), s.existed(c), s.otherElement(c), s.otherPlace(c))
}

// nested reports whether two candidates are one thing to a user, as a link and the span inside it are.
func nested(a, b *candidate) bool {
	wraps := func(c *candidate) bool { return c.kind() == plain || c.Role == "clickable" }
	return (a.contains(b.Element) || b.contains(a.Element)) && (wraps(a) || wraps(b))
}

// unclear refuses a match that is weak, or that has a rival.
func (m *model) unclear(s *search, best *candidate) string {
	least := m.least
	switch {
	case best.marked, best.keyed, s.spellsAMark(best), s.wasAlone() && s.isTied(best):
		least = min(least, leastTied)
	case s.confirmed(best):
		least = min(least, leastConfirmed)
	case s.isNamesake(best), s.reworded(best), s.sameAddress(best) && best.stayed(), len(s.target.name) == 0 && s.inPlace(best), s.holdsValue():
		least = min(least, leastNamesake)
	}
	if best.Score < least {
		return fmt.Sprintf("the closest element is too unlike it (score %.2f, and %.2f is needed)", best.Score, least)
	}
	for _, rival := range s.candidates[1:] {
		// Two new elements that differ only in where they stand are equals, whatever their scores.
		equal := best.likeness[byHref] <= rival.likeness[byHref] && alike(best.profile, rival.profile)
		if best.Score-rival.Score >= m.margin && !equal || nested(best, rival) || s.demands.Ambiguous && !rival.Matched {
			continue
		}
		switch {
		case s.objection(rival) != "" || s.outranks(best, rival) || s.keepsRank(best) && !s.keepsRank(rival):
		case rival.State == "hidden" && best.standsAsBefore() && m.placeless(best)-m.placeless(rival) >= m.margin:
		case (rival.State == "hidden" || !equal) && s.signs(best) >= s.signs(rival)+2:
		case equal:
			return "two elements match equally well, but for their style and where they stand"
		default:
			return fmt.Sprintf("two elements match about equally well (scores %.2f and %.2f)", best.Score, rival.Score)
		}
	}
	return ""
}

// stayed reports whether the candidate is within about 80 pixels of where the target was.
func (c *candidate) stayed() bool { return c.likeness[byPosition] > 0.75 }

// standsAsBefore reports whether the candidate is shown where the target was, or in its row.
func (c *candidate) standsAsBefore() bool {
	return c.State != "hidden" && (c.stayed() || c.likeness[byRow] > 0)
}

// inPlace reports whether the candidate stands among the texts that the target stood among.
func (s *search) inPlace(c *candidate) bool {
	samePath := c.contains(s.target.Element) || s.target.contains(c.Element)
	return c.likeness[byNear] >= 0.8 || c.likeness[byNear] >= 0.5 && (c.stayed() || samePath) || s.keptAField(c) && c.kind() == control
}

// nearby reports whether anything shows that the candidate is in the target's part of the page.
func (c *candidate) nearby() bool {
	return c.stayed() || c.likeness[byNear] >= 0.3 || c.likeness[byRow] > 0
}

// isTied reports whether the candidate has something of the target's own: its name, its icon, an id or a mark.
func (s *search) isTied(c *candidate) bool {
	was := s.target
	return s.isCoded(c) || c.keyed || s.isNamesake(c) || s.reworded(c) || togglesTheSame(was, c.profile) || s.spellsAMark(c) ||
		len(was.name) == 0 && s.fillsItsSlot(c)
}

// isNamesake reports whether the candidate has the target's kind and its name or icon. One that has gained an address
// is not taken on its name: it may lead away where the target opened something.
func (s *search) isNamesake(c *candidate) bool {
	was := s.target
	named := sameName(was, c.profile) || len(was.name) > 0 && slices.Equal(singular(was.name), singular(c.name)) ||
		len(was.name) > 0 && len(c.name) > 0 && was.kind().takesValue() && s.asksForTheSame(c) || namesItsStep(was, c.profile)
	// An icon may stand for a link's words, but one that leads nowhere must then stand where the link stood.
	standsFor := iconForName(was, c.profile) && (!isPage(was.Href) || c.Href != "" || c.nearby())
	return c.kind() == was.kind() && (was.Href != "" || c.Href == "") && (named || standsFor || len(was.name) == 0 && sameIcon(was, c.profile))
}

// outranks reports whether best alone carries the target's own id, test id or mark, and its name as well.
func (s *search) outranks(best, rival *candidate) bool {
	carries := func(c *candidate) bool {
		return s.isCoded(c) || c.keyed || len(c.name) == 0 && s.fillsItsSlot(c)
	}
	return carries(best) && !carries(rival) && best.likeness[byName] >= rival.likeness[byName]
}
