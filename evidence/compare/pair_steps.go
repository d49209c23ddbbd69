package compare

import (
	"slices"
	"strings"

	"retrial/evidence"
)

// Pair holds the index of one step or request in each of two attempts, or None where an attempt lacks it.
type Pair [2]int

// None stands in a Pair for what an attempt does not have.
const None = -1

// Both reports whether both attempts have it.
func (p Pair) Both() bool { return p[0] != None && p[1] != None }

func lone(side, index int) Pair {
	p := Pair{None, None}
	p[side] = index
	return p
}

// PairSteps aligns two attempts' steps. Every step is in exactly one pair, and each attempt's steps keep their order.
// Two steps are the same when they come from the same place in the test, whatever generated name their titles hold.
// Of a step that was tried until it passed, the last try is paired.
func PairSteps(a, b []evidence.Step) []Pair {
	steps := [2][]evidence.Step{a, b}
	var tries, identities [2][]int
	numbers := map[stepIdentity]int{}
	for side := range steps {
		tries[side] = lastTries(steps[side])
		for _, i := range tries[side] {
			identity := identify(steps[side][i])
			if numbers[identity] == 0 {
				numbers[identity] = len(numbers) + 1
			}
			identities[side] = append(identities[side], numbers[identity])
		}
	}
	var pairs []Pair
	var next Pair
	catchUp := func(to Pair) {
		for side := range next {
			for ; next[side] < to[side]; next[side]++ {
				pairs = append(pairs, lone(side, next[side]))
			}
		}
	}
	for _, match := range commonSubsequence(identities[0], identities[1]) {
		pair := Pair{tries[0][match[0]], tries[1][match[1]]}
		catchUp(pair)
		pairs, next = append(pairs, pair), Pair{pair[0] + 1, pair[1] + 1}
	}
	catchUp(Pair{len(a), len(b)})
	return pairs
}

type stepIdentity struct {
	place evidence.Place
	words string
}

func identify(s evidence.Step) stepIdentity {
	if s.Line == 0 {
		return stepIdentity{words: WithoutNumbers(s.Title)}
	}
	verb, _, _ := strings.Cut(s.Title, " ")
	return stepIdentity{s.Place, WithoutNumbers(verb)}
}

// lastTries lists the steps without the rounds of a retry loop that failed. Such a round reaches from a failed step
// to the next time that the same step ran.
func lastTries(steps []evidence.Step) []int {
	var kept []int
	for i := 0; i < len(steps); i++ {
		if failed(steps[i]) {
			identity := identify(steps[i])
			again := slices.IndexFunc(steps[i+1:], func(s evidence.Step) bool { return s.Place == steps[i].Place && identify(s) == identity })
			if again >= 0 && !slices.ContainsFunc(steps[i:i+1+again], func(s evidence.Step) bool { return s.Error != "" }) {
				i += again
				continue
			}
		}
		kept = append(kept, i)
	}
	return kept
}

// commonSubsequence returns the indexes of a longest common subsequence, with each match as early as it can be.
func commonSubsequence(a, b []int) []Pair {
	var matches []Pair
	start := 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		matches = append(matches, Pair{start, start})
	}
	a, b = a[start:], b[start:]
	// longest[i][j] is the length of the answer for a[i:] and b[j:].
	longest := make([][]int32, len(a)+1)
	for i := len(a); i >= 0; i-- {
		longest[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			} else {
				longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			matches = append(matches, Pair{start + i, start + j})
			i, j = i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return matches
}

// positions gives each step of both attempts its place among the pairs, a scale that the two share.
func positions(pairs []Pair) (places [2][]int) {
	for place, pair := range pairs {
		for side, index := range pair {
			if index != None {
				places[side] = append(places[side], place)
			}
		}
	}
	return places
}
