package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"retrial/evidence/compare"
	"retrial/specs"
)

// namer finds names for one attempt's events that mean the same events in any other attempt.
type namer struct {
	of    *attempt
	twins map[*event][]string // the texts that an event had in other attempts
	names map[*event]specs.Event
}

func newNamer(of *attempt, others []*attempt) *namer {
	n := &namer{of: of, twins: map[*event][]string{}, names: map[*event]specs.Event{}}
	const enough = 3
	for _, other := range firstOf(others, enough) {
		n.pair(other, specs.StepEvent, compare.PairSteps(of.Steps, other.Steps))
		n.pair(other, specs.RequestEvent, compare.PairRequests(of.Timeline, other.Timeline))
	}
	// A timer's twins are those that the same code set, with a delay that this attempt does not have.
	own, elsewhere := map[string]bool{}, map[string][]string{}
	for _, e := range of.events {
		own[e.text] = true
	}
	for _, other := range others {
		for _, e := range other.events {
			if site := timerDelay.ReplaceAllString(e.text, ""); e.kind == specs.TimerEvent && !own[e.text] {
				elsewhere[site] = append(elsewhere[site], e.text)
			}
		}
	}
	for _, e := range of.events {
		if e.kind == specs.TimerEvent {
			n.twins[e] = elsewhere[timerDelay.ReplaceAllString(e.text, "")]
		}
	}
	return n
}

func (n *namer) pair(other *attempt, kind specs.EventKind, pairs []compare.Pair) {
	byIndex := func(a *attempt) map[int]*event {
		events := map[int]*event{}
		for _, e := range a.filter(func(e *event) bool { return e.kind == kind }) {
			events[e.index] = e
		}
		return events
	}
	ours, theirs := byIndex(n.of), byIndex(other)
	for _, p := range pairs {
		if e, twin := ours[p[0]], theirs[p[1]]; e != nil && twin != nil {
			n.twins[e] = append(n.twins[e], twin.text)
		}
	}
}

var (
	port          = regexp.MustCompile(`(://[^/\s:]+):\d+`)
	timerDelay    = regexp.MustCompile(` \d+ ms`)
	timerPosition = regexp.MustCompile(`(:\d+:\d+)$`)
)

func (n *namer) name(e *event) specs.Event {
	name, known := n.names[e]
	if known {
		return name
	}
	name = specs.Event{Kind: e.kind, Text: e.text}
	if e.kind != specs.StepEvent || len(n.twins[e]) == 0 {
		name.Text = withoutGenerated(e.text)
	}
	name.Text = port.ReplaceAllString(name.Text, "$1:*")
	for _, twin := range n.twins[e] {
		name.Text = covering(name.Text, twin)
	}
	// A fix moves lines, so a timer's position is kept only where it tells the timer from another.
	if position := timerPosition.FindString(name.Text); e.kind == specs.TimerEvent && position != "" {
		loose := specs.Event{Kind: e.kind, Text: strings.TrimSuffix(name.Text, position) + ":*"}
		if len(n.of.all(loose)) == len(n.of.all(name)) {
			name = loose
		}
	}
	name.Skip = max(0, slices.Index(n.of.all(name), e))
	n.names[e] = name
	return name
}

func (n *namer) nameAll(events []*event) []specs.Event {
	names := make([]specs.Event, len(events))
	for i, e := range events {
		names[i] = n.name(e)
	}
	return names
}

var (
	uuid  = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	token = regexp.MustCompile(`[\pL\pN*]+|[^\pL\pN*]`)
	stars = regexp.MustCompile(`\*(?:[._-]?\*)+`)
)

// withoutGenerated puts * for ids, hashes and times. It also keeps tokens in an address out of an experiment.
func withoutGenerated(text string) string {
	text = token.ReplaceAllStringFunc(uuid.ReplaceAllString(text, "*"), func(word string) string {
		if len(word) >= 6 && strings.ContainsAny(word, "0123456789") || len(word) > 30 {
			return "*"
		}
		return word
	})
	return stars.ReplaceAllString(text, "*")
}

// covering puts * for the words in which a pattern differs from a text.
func covering(pattern, text string) string {
	if pattern == text || regexp.MustCompile(specs.Event{Text: pattern}.Pattern()).MatchString(text) {
		return pattern
	}
	ours, theirs := token.FindAllString(pattern, -1), token.FindAllString(withoutGenerated(text), -1)
	if len(ours) == len(theirs) {
		for i := range ours {
			if ours[i] != theirs[i] {
				ours[i] = "*"
			}
		}
		return stars.ReplaceAllString(strings.Join(ours, ""), "*")
	}
	shortest, before, after := min(len(ours), len(theirs)), 0, 0
	for before < shortest && ours[before] == theirs[before] {
		before++
	}
	for before+after < shortest && ours[len(ours)-1-after] == theirs[len(theirs)-1-after] {
		after++
	}
	return stars.ReplaceAllString(strings.Join(ours[:before], "")+"*"+strings.Join(ours[len(ours)-after:], ""), "*")
}
