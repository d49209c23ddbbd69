package trial

import (
	"time"

	"retrial/classify"
)

// Retries is the retry policy.
type Retries struct {
	// Budget is how many retries a test gets, for all causes that ByCause does not name.
	Budget  int
	ByCause map[classify.Cause]int
	// Backoff is the pause before the first retry of a blocked or unreachable attempt. It doubles each time.
	Backoff time.Duration
}

// MaxPause is the longest wait before a retry. A server that asks for more gets no retry at all.
const MaxPause = time.Minute

// Next says what follows an attempt.
type Next struct {
	Retry bool
	After time.Duration // how long to wait first
}

// next decides whether the last of these attempts is followed by another.
func (r Retries) next(attempts []classify.Attempt, retryAfter time.Duration) Next {
	last := attempts[len(attempts)-1]
	if last.Status != classify.StatusFailed || last.UnderKnownIssue && last.Cause == classify.Finding {
		return Next{}
	}
	budget, own := r.ByCause[last.Cause]
	if !own {
		budget = r.Budget
	}
	spent, outages := 0, 0
	for _, a := range attempts {
		if a.Status != classify.StatusFailed {
			continue
		}
		if _, hasOwn := r.ByCause[a.Cause]; a.Cause == last.Cause || !own && !hasOwn {
			spent++
		}
		if a.Cause.IsOutage() {
			outages++
		}
	}
	switch {
	case spent > budget, last.Cause.IsOutage() && retryAfter > MaxPause:
		return Next{}
	case last.Cause.IsOutage():
		return Next{Retry: true, After: max(retryAfter, min(r.Backoff<<min(outages-1, 16), MaxPause))}
	}
	return Next{Retry: true}
}
