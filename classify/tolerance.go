package classify

import (
	"fmt"
	"slices"
	"time"
)

// renewal is how soon after a reply a long poll asks again.
const renewal = 100 * time.Millisecond

// Tolerance lists what a passing attempt shows its test to do without: the Key of each request that failed or got no
// reply, and the RoutineMark of each error status and exception. Later failures are not put down to these.
func (f Facts) Tolerance() []string {
	var marks []string
	answeredAt := map[string]time.Duration{}
	unanswered := map[string]Request{}
	for _, r := range f.Requests {
		if r.Background || r.Expected || r.Kind == MainPage || r.Kind == Own {
			continue
		}
		if r.failed() {
			marks = append(marks, r.RoutineMark())
		}
		if r.Pending || r.MayBeOpen || r.Status == 0 || r.outage() != "" {
			unanswered[r.Key()] = r
		} else {
			answeredAt[r.Key()] = r.End
		}
	}
	for key, r := range unanswered {
		// The test may well have needed the reply that the same request got at another time.
		at, answered := answeredAt[key]
		if isRenewedPoll := r.Pending && r.Start >= at && r.Start-at < renewal; !answered || isRenewedPoll {
			marks = append(marks, key)
		}
	}
	for _, e := range f.PageErrors {
		marks = append(marks, e.RoutineMark())
	}
	return slices.Compact(slices.Sorted(slices.Values(marks)))
}

// RoutineMark names a failed request together with its status.
func (r Request) RoutineMark() string { return fmt.Sprintf("%s → %d", r.Key(), r.Status) }

// RoutineMark names an exception across attempts.
func (e PageError) RoutineMark() string { return "uncaught " + WithoutIDs(e.Text) }
