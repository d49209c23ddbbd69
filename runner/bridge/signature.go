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

// identity says what makes this failure the same as another. Within a run that is its kind and its place in the code,
// so a later attempt takes over the identity that an earlier one's failure there had.
func (a *activeAttempt) identity(in incident, f *evidence.Failure) attempt.Identity {
	callers := a.run.sources.frames(in.Thrown.Stack)
	if in.step.Place.File == "" {
		return a.identityByValues(in, f)
	}
	identity := a.identityBySource(in, callers)
	if a.run.sources.isWrittenOut(in.step, slices.Concat(callers, a.run.sources.frames(in.Made))) {
		identity = a.identityByValues(in, f)
	}
	first, _ := a.test.identities.LoadOrStore(fmt.Sprint(f.Kind, in.step.Place, in.step.Place.Column, callers), identity)
	return first.(attempt.Identity)
}

// identityByValues is for a step whose locator and expected value stand in the source. Steps that read the same are
// told apart by their order, which stays when lines move.
func (a *activeAttempt) identityByValues(in incident, f *evidence.Failure) attempt.Identity {
	nth := max(0, slices.Index(a.places[f.Step], in.step.Place))
	return attempt.Identity{Step: fmt.Sprintf("%s#%d", f.Step, nth), Locator: f.Locator, Expected: f.Expected}
}

// identityBySource is for a step that may hold generated data, which differs in each run.
func (a *activeAttempt) identityBySource(in incident, callers []evidence.Place) attempt.Identity {
	code := []string{a.run.sources.numberedCall(in.step.Place)}
	if last := len(callers) - 1; last > 0 {
		code = append(code, a.run.sources.numberedCall(callers[last])) // the test's own line, when the step is in a helper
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

// isWrittenOut reports whether each of a step's values is written in its call, or as a constant in the files that led to it.
func (s *sources) isWrittenOut(step step, others []evidence.Place) bool {
	call := step.Place
	if s.file(call.File).HasLiteralArguments(call.Line, call.Column) {
		step.Expected, step.URL, step.Key = "", "", "" // Playwright may spell them otherwise than the source does
	}
	values := valuesOf(step)
	written := s.file(call.File).LiteralsOfCall(call.Line, call.Column)
	for _, place := range append(others, call) {
		written = append(written, s.file(place.File).Constants(place.Line)...)
	}
	bare := strings.NewReplacer(`\`, "", `"`, "", "'", "", " ", "")
	return !slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(written, func(literal string) bool {
			literal, value := bare.Replace(literal), bare.Replace(value)
			// Playwright resolves a path against the base URL, names the engine of an XPath, and splits a chained selector.
			isResolved := strings.HasPrefix(value, "http") && strings.HasPrefix(literal, "/") && strings.HasSuffix(value, literal) && len(literal) > 1
			return literal == value || isResolved || "xpath="+literal == value || strings.Contains(literal, ">>") && strings.Contains(literal, value)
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
