package heal

import (
	"encoding/json"
	"regexp"
	"strings"

	"retrial/healing"
	"retrial/specs"
)

// Suggestions are the engine's locators for one element: the most robust first, and a path last.
type Suggestions struct{ locators suggestions }

// UnmarshalJSON reads what the engine's uniqueLocators gives.
func (s *Suggestions) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.locators) }

// Target returns the first suggestion that will be the same in another run, or nil if there are none.
func (s Suggestions) Target() *specs.Target {
	return s.locators.best(func(text string) bool { return !Changes(text) }).spec(noVariables)
}

var (
	idInSelector    = regexp.MustCompile(`#([\w-]+)`)
	classInSelector = regexp.MustCompile(`\.([\w-]+)`)
)

// hasPassingCode reports whether a selector has an id that was counted out, or a class that tells a passing state.
func hasPassingCode(l *locator) bool {
	if l == nil {
		return false
	}
	if l.Kind == "css" {
		for _, id := range idInSelector.FindAllStringSubmatch(l.Value.Text, -1) {
			if strings.Contains(unspoken.code(id[1]), healing.Volatile) {
				return true
			}
		}
		for _, class := range classInSelector.FindAllStringSubmatch(l.Value.Text, -1) {
			if unspoken.classes(class[1]) == "" {
				return true
			}
		}
	}
	return hasPassingCode(l.Within)
}

// unspoken cleans text for which no test has supplied values or spelled words.
var unspoken = cleaner{scrubber: &scrubber{mask: func(text string) string { return text }}}

// SteadyParts splits text at whatever changes from run to run, such as a time or a generated id.
func SteadyParts(text string) []string {
	return strings.Split(unspoken.hide(unspoken.hide(text, timesAndIDs, always), token, generated), healing.Volatile)
}

// Changes reports whether some of the text is likely to be different in another run.
func Changes(text string) bool { return len(SteadyParts(text)) > 1 }
