package bridge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
)

// identity says what makes this failure the same as another. A step whose locator and expected value stand in the
// source is known by them. Any other may hold generated data, which differs in each attempt, and is known by its source.
func (a *activeAttempt) identity(in incident, f *evidence.Failure) attempt.Identity {
	sources := a.run.sources
	callers := sources.frames(in.Thrown.Stack)
	if in.step.Place.File == "" || sources.hasLiterals(valuesOf(in.step), in.step.Place, slices.Concat(callers, sources.frames(in.Made))) {
		// Steps that read the same are told apart by their order, which stays when lines move.
		nth := max(0, slices.Index(a.places[f.Step], in.step.Place))
		return attempt.Identity{Step: fmt.Sprintf("%s#%d", f.Step, nth), Locator: f.Locator, Expected: f.Expected}
	}
	code := []string{sources.numberedCall(in.step.Place)}
	if last := len(callers) - 1; last > 0 {
		code = append(code, sources.numberedCall(callers[last])) // the test's own line, when the step is in a helper
	}
	return attempt.Identity{Step: strings.Join(code, " in ")}
}

// runtimeValue matches a string, a regular expression or a number in Playwright's rendering of a locator or a value.
var runtimeValue = regexp.MustCompile(`'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|/((?:[^/\\]|\\.)+)/[a-z]*|(-?\d[\d.]*)`)

// valuesOf returns the values that a step had when it ran.
func valuesOf(s step) []string {
	values := []string{s.URL, s.Key}
	for _, match := range runtimeValue.FindAllStringSubmatch(s.Locator+" "+s.Expected, -1) {
		values = append(values, cmp.Or(match[1:]...))
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" || value == ":root" })
}

// hasLiterals reports whether each value is written in the call at a place, or as a constant in the files that led to it.
func (s *sources) hasLiterals(values []string, call evidence.Place, others []evidence.Place) bool {
	written := s.file(call.File).LiteralsOfCall(call.Line, call.Column)
	for _, place := range append(others, call) {
		written = append(written, s.file(place.File).Constants(place.Line)...)
	}
	bare := strings.NewReplacer(`\`, "", `"`, "", "'", "", " ", "")
	return !slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(written, func(literal string) bool {
			literal, value := bare.Replace(literal), bare.Replace(value)
			// Playwright splits a chained selector, and names the engine of an XPath.
			return literal == value || "xpath="+literal == value || strings.Contains(literal, ">>") && strings.Contains(literal, value)
		})
	})
}

// numberedCall is the code at a place, with how often the same stands earlier in its file.
func (s *sources) numberedCall(p evidence.Place) string {
	line, earlier := s.line(p), 0
	for n, text := range strings.Split(s.file(p.File).Text(), "\n") {
		if n+1 < p.Line && line != "" && strings.Contains(text, line) {
			earlier++
		}
	}
	return fmt.Sprintf("%s#%d", s.call(p), earlier)
}
