package classify

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A long poll waits at least this long for its reply, and asks again this soon after it.
const (
	longPoll = time.Second
	renewal  = 100 * time.Millisecond
)

// Tolerance lists, as marks, what a passing attempt shows its test to do without: the requests that failed or got no
// reply, and each error status and exception. Later failures are not put down to these.
func (f Facts) Tolerance() []string {
	var marks []string
	answered, unanswered := map[string]Request{}, map[string]Request{}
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
			answered[r.Key()] = r
		}
	}
	for key, r := range unanswered {
		// The test may well have needed the reply that the same request got at another time.
		if earlier, found := answered[key]; found && !r.renews(earlier) {
			continue
		}
		marks = append(marks, key)
		// A write that was left open may be an optimistic one, whose failure the page would show.
		if r.outage() != "" || r.Method == http.MethodGet {
			marks = append(marks, FailingMark(key))
		}
	}
	for _, e := range f.PageErrors {
		marks = append(marks, e.RoutineMark())
	}
	return slices.Compact(slices.Sorted(slices.Values(marks)))
}

func (r Request) renews(poll Request) bool {
	return r.Pending && poll.End-poll.Start >= longPoll && r.Start >= poll.End && r.Start-poll.End < renewal
}

// FailingMark says that a test passes while the request with this key fails. The key alone says that it passes
// without a reply.
func FailingMark(key string) string { return key + " fails" }

// ToleranceMark is the mark that would excuse this request as it is now.
func (r Request) ToleranceMark() string {
	if r.Pending || r.MayBeOpen {
		return r.Key()
	}
	return FailingMark(r.Key())
}

// RoutineMark names a failed request together with its status.
func (r Request) RoutineMark() string { return fmt.Sprintf("%s → %d", r.Key(), r.Status) }

// RoutineMark names an exception across attempts.
func (e PageError) RoutineMark() string { return "uncaught " + WithoutIDs(e.Text) }
