package attempt

import (
	"context"
	"slices"
	"time"

	"retrial/classify"
)

const (
	// MaxSecondLook is how long open requests get to end after a wait has run out.
	MaxSecondLook = 10 * time.Second
	// RenderTime is how long a page gets to show a reply, when it is looked at again.
	RenderTime = time.Second
	// maxEndsOfOneRequest keeps a poll from stretching a second look to its limit.
	maxEndsOfOneRequest = 3
)

// Condition looks again at what a failed step waited for, for at most RenderTime. It sends no input.
type Condition func(context.Context) classify.Look

// LookAgain tests a failure's likely cause while the page is still open, and notes the result in the state. If a wait
// ran out beside open requests, it lets them end and asks whether the step's condition holds then. The attempt has
// failed either way. A navigationTimeout of 0 is none, and holds may be nil.
func (r *Recorder) LookAgain(ctx context.Context, s *State, f Failure, navigationTimeout time.Duration, holds Condition) {
	if !f.OffPage && r.factsOf(s, f).NeedsSecondLook() {
		limit := MaxSecondLook
		if navigationTimeout > 0 {
			limit = min(limit, navigationTimeout)
		}
		r.letRequestsEnd(ctx, s, f, limit, holds)
	}
	if isUnreachable(r.factsOf(s, f)) {
		r.awaitServerNews(ctx, s)
	}
}

func (r *Recorder) letRequestsEnd(ctx context.Context, s *State, f Failure, limit time.Duration, holds Condition) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var look classify.SecondLook
	ends := map[string]int{}
	for look.Result != classify.Holds && limited.Err() == nil {
		facts := r.factsOf(r.stateLike(s), f)
		open := slices.DeleteFunc(facts.WorthWaitingFor(), func(q classify.Request) bool { return ends[q.Key()] >= maxEndsOfOneRequest })
		navigating := r.isLoading(s.page, f)
		if len(open) == 0 && !navigating {
			break
		}
		r.Log().Debug().Int("requests", len(open)).Bool("navigation", navigating).Msg("second look: waiting for what is still open")
		var ended []classify.Request
		if r.Await(limited, func() bool {
			ended = r.endedOf(open)
			return len(ended) > 0 && !navigating || navigating && !r.isLoading(s.page, f)
		}) != nil {
			break
		}
		for _, q := range ended {
			if ends[q.Key()]++; ends[q.Key()] == 1 {
				look.After = append(look.After, q.Key())
			}
		}
		look.Took, look.Result = r.Now()-s.at, classify.CannotTell
		if holds != nil {
			look.Result = holds(ctx)
		}
		r.Log().Debug().Strs("ended", look.After).Bool("holds", look.Result == classify.Holds).Msg("second look")
	}
	later := r.Facts(s.page)
	if look.Result == classify.NotLooked || look.Result == classify.CannotTell && !later.Document.IsErrorPage() {
		later.Navigation, later.Documents = s.facts.Navigation, s.facts.Documents
	} else {
		s.loaded = r.Navigation(s.page).Loaded
	}
	s.facts, s.facts.SecondLook = later, look
}

// stateLike is the page's state now, for the failure that s was taken at.
func (r *Recorder) stateLike(s *State) *State {
	now := r.State(s.page)
	now.at = s.at
	return now
}

// isLoading reports whether the page's main document is still to come, as far as the failed step waited for it.
func (r *Recorder) isLoading(page string, f Failure) bool {
	n := r.Navigation(page)
	return n.Pending || f.Navigating && !n.Loaded && n.Document.NetworkError == ""
}

// endedOf returns those of the requests that are no longer open.
func (r *Recorder) endedOf(requests []classify.Request) []classify.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	open := map[time.Duration]bool{}
	for _, q := range r.open {
		if !q.done || q.mayBeOpen {
			open[q.Start] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(requests), func(q classify.Request) bool { return open[q.Start] })
}

// Settle lets the requests of the latest action or navigation end, and those that their replies set off, until ctx
// ends. idle must return once the page has run the tasks that it has queued, so that their requests are known.
func (r *Recorder) Settle(ctx context.Context, page string, idle func()) {
	for ctx.Err() == nil {
		idle()
		open := r.Facts(page).Unsettled()
		if r.haveReplies(open) {
			return
		}
		r.Log().Debug().Int("requests", len(open)).Str("first", open[0].Key()).Msg("waiting for the page to settle")
		if r.Await(ctx, func() bool { return r.haveReplies(open) }) != nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			for _, q := range r.openAmong(open) {
				q.outlastedSettle = true
			}
			return
		}
	}
}

// openAmong runs under the lock.
func (r *Recorder) openAmong(requests []classify.Request) (open []*request) {
	for _, q := range r.open {
		if !q.done && slices.ContainsFunc(requests, func(other classify.Request) bool { return other.Start == q.Start }) {
			open = append(open, q)
		}
	}
	return open
}

// haveReplies reports whether none of the requests is still worth waiting for.
func (r *Recorder) haveReplies(requests []classify.Request) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !slices.ContainsFunc(r.openAmong(requests), func(q *request) bool { return !q.outlastedSettle })
}
