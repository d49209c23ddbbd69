package healing

import (
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// The properties that are compared.
const (
	byName = iota
	byWording
	byKind
	byTag
	byID
	byField
	byHref
	byClass
	byNear
	byPath
	byPosition
	byHeight
	bySize
	byLandmark
	byTestID
	byIcon
	bySection
	byRow
	byAction
	byCaption
	properties
)

// fitted is how many properties, from the first, have weights that were fitted to data. The data lacks the rest.
const fitted = byTestID

// model holds the weights of the properties and the limits for a clear match.
type model struct {
	weights [properties]float64
	// A match needs the score `least`, and must lead the runner-up by `margin`.
	least, margin float64
}

// production is what BenchmarkTune prints.
var production = model{
	weights: [properties]float64{
		byName: 1.3, byWording: 2, byKind: 0.6, byTag: 0.5, byID: 1.1, byField: 1.2, byHref: 1.2, byClass: 1.2,
		byNear: 1, byPath: 0.7, byPosition: 1.4, byHeight: 1.1, bySize: 0.8, byLandmark: 0.9,
		byTestID: 2, byIcon: 1.5, bySection: 1, byRow: 3, byAction: 1, byCaption: 4,
	},
	least: 0.69, margin: 0.05,
}

const (
	// leastNamesake is the score that is needed by an element of the same kind and name.
	leastNamesake = 0.5
	// leastConfirmed is the score that is needed when an id, a row or a heading vouches for the match.
	leastConfirmed = 0.4
	// leastTied is the score that is needed by an element with a name or a mark that the target alone had.
	leastTied = 0.3
)

// likeness holds a similarity from 0 to 1 for each property, or unknown where there is nothing to compare.
type likeness [properties]float64

const unknown = -1

// score is the weighted mean of the known similarities.
func (m *model) score(l *likeness) float64 {
	var sum, total float64
	for i, similarity := range l {
		if similarity != unknown {
			sum += m.weights[i] * similarity
			total += m.weights[i]
		}
	}
	if total == 0 {
		return 0
	}
	return sum / total
}

// placeless is the score without where the candidate stands, which is unknown of one that is hidden.
func (m *model) placeless(c *candidate) float64 {
	l := c.likeness
	l[byPath], l[byPosition], l[byHeight], l[bySize] = unknown, unknown, unknown, unknown
	return m.score(&l)
}

// compare measures how like the remembered element a candidate is. Boxes count only when they are comparable.
func compare(was, now *profile, boxes bool) likeness {
	var l likeness
	for i := range l {
		l[i] = unknown
	}
	set := func(property int, known bool, similarity float64) {
		if known {
			l[property] = similarity
		}
	}
	// A field that had no name has a reason to gain one, and so has an icon.
	named := len(was.name) > 0 || len(now.name) > 0 && !was.kind().isField() && !sameIcon(was, now)
	set(byName, named, truth(sameName(was, now) || iconForName(was, now)))
	set(byWording, named, max(l[byName], overlap(was.name, now.name), spelling(was.Name, now.Name)))
	set(byKind, true, truth(was.kind() == now.kind()))
	set(byTag, true, truth(was.Tag == now.Tag))
	set(byID, was.ID != "", overlap(was.id, now.id))
	set(byField, was.Field != "", truth(was.Field == now.Field))
	set(byHref, was.Href != "", (truth(was.Href == now.Href)+overlap(was.href, now.href))/2)
	set(byClass, was.Class != "", overlap(was.class, now.class))
	set(byNear, was.Near != "", overlap(was.near, now.near))
	set(byLandmark, was.Landmark != "" && now.Landmark != "", truth(was.Landmark == now.Landmark))
	set(byTestID, was.TestID != "", overlap(was.testID, now.testID))
	set(byIcon, was.Icon != "", max(truth(sameIcon(was, now) || iconForName(was, now)), overlap(was.icon, now.icon)/2))
	set(bySection, len(was.Sections) > 0, truth(inSection(was, now)))
	set(byRow, len(was.Row) > 0, rowLikeness(was, now))
	set(byAction, was.Action != "", overlap(codeWords(was.Action), codeWords(now.Action)))
	set(byCaption, was.Caption != "", overlap(fieldWords(was.Caption), fieldWords(now.Caption)))
	if len(was.Row) > 0 {
		// Rows slide when others come and go, so a row's place says nothing about which one it is.
		return l
	}
	set(byPath, was.Path != "", overlap(was.steps, now.steps))
	if boxes && was.Box != [4]int{} && now.Box != [4]int{} {
		l[byPosition], l[byHeight], l[bySize] = compareBoxes(was.Box, now.Box)
	} else if boxes && was.Box != [4]int{} && now.State == "hidden" && was.Tag != now.Tag && !sameName(was, now) {
		l[byPosition], l[byHeight], l[bySize] = 0, 0, 0 // or having no place would put it ahead of an element that moved
	}
	return l
}

func compareBoxes(a, b [4]int) (position, height, size float64) {
	dx, dy := float64(a[0]+a[2]/2-b[0]-b[2]/2), float64(a[1]+a[3]/2-b[1]-b[3]/2)
	ratio := func(x, y int) float64 { return float64(min(x, y)+10) / float64(max(x, y)+10) }
	// Pages grow and shrink, so the further down an element was, the further it may have moved.
	return math.Exp(-math.Hypot(dx, dy) / 300), ratio(max(a[1], 0)+200, max(b[1], 0)+200), ratio(a[2], b[2]) * ratio(a[3], b[3])
}

// spelling is 1 for equal short texts, and falls to 0 where half of the letters differ.
func spelling(a, b string) float64 {
	longer := max(len(a), len(b))
	if longer == 0 || longer > 40 || longer > 2*min(len(a), len(b)) {
		return 0
	}
	return max(0, 1-2*float64(levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b)))/float64(longer))
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// inSection reports whether the heading that was nearest to the element is still above the candidate.
func inSection(was, now *profile) bool {
	return len(was.Sections) == 0 || slices.ContainsFunc(now.Sections, func(heading string) bool {
		return sameTitle(was.Sections[0], heading)
	})
}
