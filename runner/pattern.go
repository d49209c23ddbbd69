package runner

import (
	"fmt"
	"slices"

	"retrial/runner/internal/pattern"
	"retrial/specs"
)

// Background compiles retrial.yaml's list of background requests for Settings. A path leads from the base URL,
// and matches on any host when there is none.
func Background(patterns []specs.Text, baseURL string) (func(url string) bool, error) {
	var compiled []pattern.Matcher
	for _, p := range patterns {
		re, err := pattern.URL(p.Expand(nil), p.Regex, p.Flags, baseURL)
		if err != nil {
			return nil, fmt.Errorf("background: %w", err)
		}
		compiled = append(compiled, re)
	}
	return func(url string) bool {
		return slices.ContainsFunc(compiled, func(re pattern.Matcher) bool { return re.MatchString(url) })
	}, nil
}
