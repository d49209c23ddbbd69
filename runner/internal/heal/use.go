package heal

import (
	"retrial/evidence"
	"retrial/specs"
)

// The syntaxes in which a locator is written.
const (
	Spec       = "spec"
	Playwright = "playwright"
)

// Use is a locator as one step uses it. Make one with SpecUse or PlaywrightUse.
type Use struct {
	Locator string // as its author wrote it
	// Checks is what an assertion checks of the element: "text", "value", "state" or "attribute:NAME". It is empty for
	// an action.
	Checks string
	// Computed holds the locator's texts that the test worked out as it ran, and so may differ in the next run.
	Computed []string
	// Frames is the way into the element's frame, in Playwright's syntax, with which a new locator must begin.
	Frames string
	// Ambiguous means that the locator matches several elements, and not none.
	Ambiguous bool

	parts     []part
	target    *specs.Target // nil in a Playwright suite
	variables map[string]string
}

// SpecUse is an action on a spec's target.
func SpecUse(target *specs.Target, variables map[string]string) Use {
	return Use{Locator: target.String(), parts: specParts(target, variables), target: target, variables: variables}
}

// PlaywrightUse is an action on a locator as Playwright prints it.
func PlaywrightUse(locator string) Use { return Use{Locator: locator, parts: playwrightParts(locator)} }

// Syntax is Spec or Playwright.
func (u Use) Syntax() string {
	if u.target != nil {
		return Spec
	}
	return Playwright
}

// Heal is Search for an action in a Playwright suite.
func (a *Attempt) Heal(key, _ string, call Call) (int, *evidence.Heal, *evidence.Refusal) {
	result := a.Search(PlaywrightUse(key), call)
	return result.Held, result.Heal, result.Refusal
}

// HealTarget is Search for an action in a spec.
func (a *Attempt) HealTarget(target specs.Target, variables map[string]string, call Call) (int, *evidence.Heal, *evidence.Refusal) {
	result := a.Search(SpecUse(&target, variables), call)
	return result.Held, result.Heal, result.Refusal
}

// Closest is Use.Closest in a Playwright suite.
func Closest(locator string, call Call) []evidence.Candidate {
	return PlaywrightUse(locator).Closest(call)
}

// ClosestTo is Use.Closest in a spec.
func ClosestTo(target specs.Target, variables map[string]string, call Call) []evidence.Candidate {
	return SpecUse(&target, variables).Closest(call)
}
