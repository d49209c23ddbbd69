package locker

import (
	"strings"

	"retrial/classify"
)

// tally is a number of results by family, worst first.
type tally struct {
	Total int
	Parts []part
}

// part is one family's share, as a stretch of a bar that is 100 long.
type part struct {
	Tone, Label   string
	Count         int
	Start, Length float64
}

// leastShare keeps one failure among thousands of passes visible.
const leastShare = 1.5

func newTally(counts map[classify.Verdict]int) tally {
	var t tally
	families := classify.CountFamilies(counts)
	for _, n := range counts {
		t.Total += n
	}
	length := 0.0
	for _, family := range classify.Families() {
		if n := families[family]; n > 0 {
			share := max(leastShare, 100*float64(n)/float64(t.Total))
			t.Parts = append(t.Parts, part{familyTones[family], string(family), n, length, share})
			length += share
		}
	}
	for i := range t.Parts {
		t.Parts[i].Start *= 100 / length
		t.Parts[i].Length *= 100 / length
	}
	return t
}

// String is the tally in words, such as "2 broken, 40 passed".
func (t tally) String() string {
	if t.Total == 0 {
		return "no tests"
	}
	words := make([]string, len(t.Parts))
	for i, p := range t.Parts {
		words[i] = number(p.Count) + " " + p.Label
	}
	return strings.Join(words, ", ")
}
