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
}

func newSearch(remembered Fingerprint, page Page, demands Demands) *search {
	s := &search{
		before: remembered.Screen, after: page.Screen, target: newProfile(remembered.Element),
		demands: demands,
	}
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
		return Decision{Refusal: cmp.Or(s.otherScreen(), "the page has nothing like it")}
	}
	m.rank(s)
	s.passOverNeighbours()
	best := s.candidates[0]
	d := Decision{Closest: []Match{best.Match}}
	for _, c := range s.candidates[1:] {
		if len(d.Closest) < closestShown && !nested(best, c) {
			d.Closest = append(d.Closest, c.Match)
		}
	}
	d.Refusal = cmp.Or(s.otherScreen(), s.unusable(best), s.stillAmbiguous(best), s.objection(best), s.unmetDemand(best), m.unclear(s, best))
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
		copy(s.candidates[1:], s.candidates[:first])
		s.candidates[0] = c
	}
}

// isOldNeighbour reports whether the candidate has the name of another element of the old page, and not the target's.
func (s *search) isOldNeighbour(c *candidate) bool {
	return !sameName(s.target, c.profile) && slices.ContainsFunc(s.others, func(other *profile) bool { return sameName(other, c.profile) })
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
	case s.confirmed(best):
		least = min(least, leastConfirmed)
	case s.isNamesake(best), s.sameAddress(best) && best.stayed():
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
		case s.objection(rival) != "" || s.outranks(best, rival):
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

// isNamesake reports whether the candidate has the target's kind and its name or icon. One that has gained an address
// is not taken on its name: it may lead away where the target opened something.
func (s *search) isNamesake(c *candidate) bool {
	was := s.target
	named := sameName(was, c.profile) || len(was.name) > 0 && slices.Equal(singular(was.name), singular(c.name)) ||
		len(was.name) > 0 && len(c.name) > 0 && was.kind().takesValue() && s.asksForTheSame(c) || namesItsStep(was, c.profile)
	return c.kind() == was.kind() && (was.Href != "" || c.Href == "") && (named || iconForName(was, c.profile) || len(was.name) == 0 && sameIcon(was, c.profile))
}

// outranks reports whether best alone carries the target's own id or test id, and its name as well.
func (s *search) outranks(best, rival *candidate) bool {
	return s.tagged(s.target, best.profile) && !s.tagged(s.target, rival.profile) && best.likeness[byName] >= rival.likeness[byName]
}

// alike reports whether nothing that a user can read tells two elements apart.
func alike(a, b *profile) bool {
	return a.kind() == b.kind() && slices.Equal(a.name, b.name) && (len(a.name) > 0 || a.Icon == b.Icon && a.Class == b.Class && a.Caption == b.Caption && a.Tag == b.Tag) &&
		a.Landmark == b.Landmark && slices.Equal(a.Row, b.Row) && slices.Equal(a.Sections, b.Sections)
}

// existed matches the candidate back against the old page, and refuses unless that picks the target.
func (s *search) existed(c *candidate) string {
	already := "the closest element was already there, as another element"
	if c.Name != "" {
		already = quoted("the closest element, %s, was already there as another element", c.Name)
	}
	for _, other := range s.others {
		switch twin := sameName(other, c.profile); {
		case s.tagged(other, c.profile), twin && (!sameName(s.target, c.profile) || !sameName(s.target, other) && !s.tagged(s.target, c.profile)):
			return already
		case !twin && len(other.name)+len(c.name) > 0, other.kind() != c.kind(), s.tagged(s.target, c.profile), s.holdsAnotherValue(other, c):
			continue
		case slices.ContainsFunc(s.candidates, func(o *candidate) bool { return s.tagged(other, o.profile) }):
			continue // it is accounted for
		case alike(s.target, other) && s.target.Href == other.Href && (s.target.Text == other.Text || c.Text != s.target.Text && c.Text != other.Text):
			return "it had a twin that only its position told apart, and the closest element may be that twin"
		case !takesAfter(c.profile, s.target, other) && (takesAfter(c.profile, other, s.target) || sameIcon(other, c.profile) && !sameIcon(other, s.target)):
			return already
		case !takesAfter(c.profile, s.target, other):
			return "it had a look-alike, and nothing shows which of the two the closest element is"
		}
	}
	return ""
}

// takesAfter reports whether, wherever two look-alikes differed, c sides with the first and never with the second.
// Position is left out, because a neighbour slides into the place of an element that is removed.
func takesAfter(c, first, second *profile) bool {
	sided := false
	for _, agree := range traits {
		withFirst, withSecond := agree(first, c), agree(second, c)
		if withSecond && !withFirst {
			return false
		}
		sided = sided || withFirst && !withSecond
	}
	return sided
}

var traits = []func(was, now *profile) bool{
	func(was, now *profile) bool { return was.Name == now.Name },
	func(was, now *profile) bool { return slices.Equal(was.name, now.name) },
	func(was, now *profile) bool { return was.Text != "" && (was.Text == now.Text || was.Text == now.Name) },
	func(was, now *profile) bool { return was.kind() == now.kind() && was.Href == now.Href },
	func(was, now *profile) bool { return was.Icon == now.Icon || sameIcon(was, now) },
	func(was, now *profile) bool { return was.Caption == now.Caption },
	func(was, now *profile) bool { return was.kind() != plain || was.Tag == now.Tag },
	func(was, now *profile) bool { return len(was.name) > 0 || was.Class == now.Class },
	func(was, now *profile) bool { return was.Landmark == now.Landmark },
	func(was, now *profile) bool { return slices.Equal(was.Sections, now.Sections) },
	func(was, now *profile) bool {
		return len(was.Row) == len(now.Row) && cellsKept(was.Row, now) == len(was.Row)
	},
	func(was, now *profile) bool { return was.section() != "" && sameTitle(was.section(), now.section()) },
	inSection,
	inRow,
}
