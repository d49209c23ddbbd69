package locker

import (
	"maps"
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
	judged := maps.Clone(counts)
	maps.DeleteFunc(judged, func(v classify.Verdict, _ int) bool { return isUnjudged(v) })
	for _, n := range counts {
		t.Total += n
	}
	length := 0.0
	add := func(tone, label string, n int) {
		if n > 0 {
			share := max(leastShare, 100*float64(n)/float64(t.Total))
			t.Parts = append(t.Parts, part{tone, label, n, length, share})
			length += share
		}
	}
	families := classify.CountFamilies(judged)
	for _, family := range classify.Families() {
		add(familyTones[family], string(family), families[family])
	}
	for _, v := range unjudged {
		add(toneBusy, string(v), counts[v])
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
