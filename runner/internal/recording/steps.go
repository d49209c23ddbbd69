package recording

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"retrial/runner/internal/heal"
	"retrial/specs"
)

// Step is a recorded step.
type Step struct {
	specs.Step
	At time.Time // when the person did it
}

// Steps returns the test so far, and the values of the variables that stand in it for secrets.
func (r *Recording) Steps() (steps []Step, variables map[string]string) {
	tabs := newTabs(r.Settings)
	secrets := r.newHider()
	for _, e := range tidy(r.entries) {
		if e.closing != 0 {
			tabs.closed(e.Tab, e.closing)
			continue
		}
		for _, s := range r.stepsOf(e, tabs, secrets) {
			steps = append(steps, Step{s, e.at})
		}
	}
	for i := range steps {
		secrets.hideIn(&steps[i].Step)
	}
	return steps, secrets.used
}

func (r *Recording) stepsOf(e entry, tabs *tabs, secrets *hider) []specs.Step {
	if e.Verb == "goto" && !tabs.isOpen(e.Tab) {
		return append(dialogSteps(e), tabs.goTo(e.Tab, e.Value)...)
	}
	steps := slices.Concat(tabs.goTo(e.Tab, r.relative(e.address)), e.Prelude, dialogSteps(e))
	if e.Secret != "" && e.Value.Typed != "" && (e.Verb == "fill" || e.Verb == "type") {
		e.Value = secrets.variableFor(secret{e.Secret, e.Value.Expand(nil)})
	}
	if e.Verb == "fill" && e.needsKeys && e.Value.Typed != "" && !strings.Contains(e.Value.Typed, "\n") {
		if !e.WasEmpty {
			steps = append(steps, specs.Step{Verb: "fill", Target: e.Target})
		}
		e.Verb = "type"
	}
	steps = append(steps, e.Step)
	tabs.open = append(tabs.open, e.opened...)
	// Replaying is quicker than a person, so the next step must not begin on the screen before.
	if e.landed != e.address && isLastingAddress(e.landed) {
		steps = append(steps, specs.Step{Verb: "expect", Matchers: []specs.Matcher{{Name: "toHaveURL", Expected: []specs.Text{r.relative(e.landed)}}}})
	}
	return steps
}

func dialogSteps(e entry) []specs.Step {
	var steps []specs.Step
	for _, d := range e.dialogs {
		steps = append(steps, specs.Step{Verb: "dialog", Dialog: &d})
	}
	return steps
}

// isLastingAddress reports whether the same steps will lead to this very address again. A query, a number or an id may
// belong to this visit only, and a fragment that is no route may follow the scrolling.
func isLastingAddress(address string) bool {
	u, err := url.Parse(address)
	if err != nil || !isWebPage(address) || strings.Contains(address, "?") {
		return false
	}
	isRoute := u.Fragment == "" || strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!")
	return isRoute && !strings.ContainsAny(u.Path+u.Fragment, "0123456789;") && !heal.Changes(u.Path+u.Fragment)
}

// SteadyText returns what matches a text in another run too: the text, or a regex that leaves its times and
// generated ids open. It is nil if nothing would be left to match.
func SteadyText(text string) *specs.Text {
	parts := heal.SteadyParts(text)
	switch {
	case strings.TrimSpace(strings.Join(parts, "")) == "":
		return nil
	case len(parts) == 1:
		return new(specs.Literal(text))
	}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(regexp.QuoteMeta(part), " ", `\s+`) // a regex sees white space as it is in the page
	}
	return &specs.Text{Typed: `^\s*` + strings.Join(parts, ".+") + `\s*$`, Regex: true}
}

// longestQuote is how many bytes of a page's text a step repeats.
const longestQuote = 100

// steadyPart returns the longest stretch of a text's first line that will be there in another run, or nil.
func steadyPart(text string) *specs.Text {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	part := slices.MaxFunc(heal.SteadyParts(line), func(a, b string) int { return len(a) - len(b) })
	if len(part) > longestQuote {
		part = part[:max(strings.LastIndexByte(part[:longestQuote], ' '), 0)]
	}
	if part = strings.TrimSpace(part); part == "" {
		return nil
	}
	return new(specs.Literal(part))
}

// TextMatcher returns the check that an element shows a text: all of it, or a part of a long one.
func TextMatcher(text string) specs.Matcher {
	if part := steadyPart(text); len(text) > longestQuote && part != nil {
		return specs.Matcher{Name: "toContainText", Expected: []specs.Text{*part}}
	}
	if whole := SteadyText(text); whole != nil {
		return specs.Matcher{Name: "toHaveText", Expected: []specs.Text{*whole}}
	}
	if text == "" {
		return specs.Matcher{Name: "toHaveText", Expected: []specs.Text{{}}}
	}
	return specs.Matcher{Name: "toContainText", Expected: []specs.Text{{Typed: `\S`, Regex: true}}}
}
