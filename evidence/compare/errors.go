package compare

import (
	"strings"

	"retrial/evidence"
)

// loneErrors finds the errors that only one attempt had.
func (c *comparison) loneErrors() []Difference {
	var found []Difference
	for side, t := range c.attempts {
		if c.capped(1-side, "console lines") || c.capped(1-side, "page errors") {
			continue
		}
		seen := map[string]bool{}
		for _, m := range c.attempts[1-side].Messages {
			if IsError(m) {
				seen[m.Kind+WithoutNumbers(m.Text)] = true
			}
		}
		for i, m := range t.Messages {
			// A crash is reported a little after the failure that it causes.
			if !IsError(m) || isAboutRequest(m) || m.AtMS > c.scope[side].end && m.Kind != "crash" {
				continue
			}
			if identity := m.Kind + WithoutNumbers(m.Text); !seen[identity] {
				seen[identity] = true
				d := Difference{Kind: LoneError, Subject: m.Text, Step: c.stepAt(side, m.AtMS), weight: c.weighError(side, m)}
				d.Sides[side] = Side{Saw: "had this " + m.Kind, Bad: true, Index: i}
				d.Sides[1-side] = Side{Saw: "did not have it", Index: None}
				found = append(found, d)
			}
		}
	}
	return found
}

// isAboutRequest reports whether a console line is the browser's own note of a failed request, which is judged as a request.
func isAboutRequest(m evidence.Message) bool {
	return strings.HasPrefix(m.Text, "Failed to load resource")
}

func (c *comparison) weighError(side int, m evidence.Message) int {
	weight := weightConsoleError
	switch {
	case side == good && !c.alike:
		return weightNothing
	case m.Kind == "crash":
		return weightCrash
	case m.Kind == PageError:
		weight = weightPageError
	}
	switch s := c.scope[side]; {
	case m.AtMS < s.document:
		weight -= penaltyEarlier
	case m.AtMS >= s.action:
		weight += bonusLatestAction
	}
	return weight
}
