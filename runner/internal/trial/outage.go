package trial

import (
	"retrial/classify"
	"retrial/runner/internal/driver"
)

// outageTests is how many tests in a row must fail to reach an origin before the run gives up on it.
const outageTests = 5

// outage watches for an app that is plainly down.
type outage struct {
	reached map[string]bool
	origin  string
	streak  int
}

func (o *outage) reach(origins []string) {
	if o.reached == nil {
		o.reached = map[string]bool{}
	}
	for _, origin := range origins {
		o.reached[origin] = true
	}
}

// confirmedBy takes the origin that a finished test could not reach, or "", and reports whether that settles it.
func (o *outage) confirmedBy(origin string) bool {
	if origin != o.origin {
		o.origin, o.streak = origin, 0
	}
	o.streak++
	return origin != "" && !o.reached[origin] && o.streak >= outageTests
}

// silentOrigin is the origin that a failed attempt got no page from, or "".
func silentOrigin(cause classify.Cause, facts classify.Facts) string {
	switch cause {
	case classify.Unreachable:
		return driver.OriginOf(facts.Document.URL)
	case classify.Timeout:
		return driver.OriginOf(facts.Navigation)
	default:
		return ""
	}
}
