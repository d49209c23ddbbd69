package heal

import (
	"strings"
	"time"

	"retrial/specs"
)

// Use is a locator as one step uses it. Make one with SpecUse or PlaywrightUse.
type Use struct {
	Locator string // as its author wrote it
	// Checks is what an assertion checks of the element: any of "text", "value", "state" and "attribute:NAME", with
	// spaces between. It is empty for an action.
	Checks string
	// Computed holds the locator's texts that the test worked out as it ran, and so may differ in the next run.
	Computed []string
	// Frames is the way into the element's frame, in Playwright's syntax, with which a new locator must begin.
	Frames string
	// Ambiguous means that the locator matches several elements, and not none.
	Ambiguous bool
	Wait      time.Duration // how long the step waits for its element
	Early     bool          // that wait has not run out: see EarlyLooks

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

// syntax is as in evidence.Heal.
func (u Use) syntax() string {
	if u.target != nil {
		return "spec"
	}
	return "playwright"
}

// expanded tells apart two uses of one spec's locator whose variables differ.
func (u Use) expanded() string { return specs.Text{Typed: u.Locator}.Expand(u.variables) }

// Checks says what a matcher checks of one element, for Use.Checks. It is empty for one that is never healed by
// itself, since it says whether or how often something is there.
func Checks(matcher string, not, list bool, attribute string) string {
	switch matcher {
	case "toHaveText", "toContainText", "toBeEmpty":
		if !not && !list {
			return "text"
		}
	case "toHaveAccessibleName":
		return "text attribute:aria-label"
	case "toHaveValue", "toHaveValues":
		return "value"
	case "toHaveAttribute":
		return "attribute:" + strings.ToLower(attribute)
	case "toHaveClass", "toContainClass":
		if !list {
			return "attribute:class"
		}
	case "toHaveId":
		return "attribute:id"
	case "toBeChecked", "toBeEnabled", "toBeDisabled", "toBeEditable", "toBeReadonly", "toBeFocused", "toHaveCSS", "toHaveJSProperty":
		return "state"
	}
	return ""
}
