package attempt

import "retrial/runner/internal/page"

var obstacles = map[string]string{
	page.Invalid:   "is not a valid selector",
	page.Ambiguous: "matches several elements",
	page.Hidden:    "stayed hidden",
	page.Disabled:  "stayed disabled",
	page.ReadOnly:  "stayed read-only",
	page.Obscured:  "stayed covered",
	page.Unstable:  "kept moving",
	page.Unfit:     "cannot take this step",
	page.NoOption:  "has no such option",
}

// Obstacle says in a clause what kept a step from its element, given the kind of failure and a name for the element.
// It returns "" for a kind that is not about the element's state.
func Obstacle(kind, element string) string {
	if kind == page.Missing {
		return "nothing matched " + element
	}
	if state, known := obstacles[kind]; known {
		return element + " " + state
	}
	return ""
}
