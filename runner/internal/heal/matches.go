package heal

import (
	"fmt"
	"strings"
)

// Match is one of the elements that an ambiguous locator matches, as the engine's describeMatches gives it.
type Match struct {
	Element  string
	Visible  bool
	Locators Suggestions
}

// ListMatches gives each match a line: the element, whether it is visible, and a locator for it alone.
func (u Use) ListMatches(matches []Match) string {
	var lines []string
	for i, m := range matches {
		line := fmt.Sprintf("%d) %s (hidden)", i+1, m.Element)
		if m.Visible {
			line = fmt.Sprintf("%d) %s (visible)", i+1, m.Element)
		}
		if best := m.Locators.locators.best(func(text string) bool { return !Changes(text) }); best != nil {
			line += "  " + u.write(best)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
