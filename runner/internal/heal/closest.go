package heal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"retrial/evidence"
	"retrial/healing"
)

// Closest returns the elements whose names and attributes are most like the words of a locator. It explains one that
// matches nothing and has no fingerprint.
func (u Use) Closest(call Call) []evidence.Candidate {
	var sought []string
	for _, p := range u.parts {
		sought = append(sought, plainWords(selectorSyntax.ReplaceAllString(strings.Join(append([]string{p.value, p.name}, p.hasText...), " "), " "))...)
	}
	var found survey
	if len(sought) == 0 || call("candidates", hint{Name: strings.Join(sought, " "), Codes: sought}, &found) != nil {
		return nil
	}
	var matches []healing.Match
	for i, e := range found.Candidates {
		score := resemblance(sought, e)
		if e.TestID == "" && strings.Contains(strings.ToLower(u.Locator), "testid") {
			score *= 0.8
		}
		if score >= 0.25 {
			matches = append(matches, healing.Match{Index: i, Score: score})
		}
	}
	slices.SortStableFunc(matches, func(a, b healing.Match) int { return cmp.Compare(b.Score, a.Score) })
	picked, _ := u.present(matches[:min(len(matches), 3)], found.Candidates, always, call)
	return candidatesOf(picked)
}

var (
	selectorSyntax = regexp.MustCompile(`\bdata-testid\b|\$\{\w+\}`)
	camelHump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), func(r rune) bool { return !isLetter(r) })
}

// resemblance is how much of what is sought the element has, allowing for slips of spelling.
func resemblance(sought []string, e healing.Element) float64 {
	own := plainWords(strings.Join([]string{cut(e.Name, 80), cut(e.Text, 80), e.TestID, e.ID, e.Field}, " "))
	has := slices.Concat(own, plainWords(e.Role+" "+e.Tag+" "+e.Class))
	var sum float64
	for _, word := range sought {
		var best float64
		for _, other := range has {
			if longer := max(len(word), len(other)); longer <= 2*min(len(word), len(other)) {
				best = max(best, 1-float64(levenshtein.ComputeDistance(word, other))/float64(longer))
			}
		}
		if best >= 0.6 {
			sum += best
		}
	}
	// Of two elements that have all the words, the one with less besides is closer.
	return sum / float64(len(sought)) * (0.8 + 0.2*min(1, sum/float64(max(len(own), 1))))
}
