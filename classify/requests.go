package classify

import (
	"cmp"
	"slices"
	"time"
)

// Reaction is how long after an action, or after a reply, a new request still counts as its consequence.
// It is long enough for a debounced input.
const Reaction = time.Second

// maxChainedCalls is how often an action may call one address in a row before that is taken for a poll.
const maxChainedCalls = 3

// role is what a request is to the latest action and to the page. The rules ask for it often, so it is worked out once.
type role struct {
	key, host string
	isFile    bool // see looksStatic
	setOff    bool // by the latest action, directly or through a chain of replies
	repeats   bool // it may be a poll: the same request was open at the action, or has been answered since
	isPoll    bool // it is one: it was open at the action, or has been repeated too often
	needed    bool // the page depends on it
}

// withRoles returns the facts with their requests in order of start, and each with its role. Background requests have none.
func (f Facts) withRoles() Facts {
	if f.hasRoles {
		return f
	}
	f.hasRoles, f.Requests = true, slices.DeleteFunc(slices.Clone(f.Requests), func(r Request) bool { return r.Background })
	slices.SortStableFunc(f.Requests, func(a, b Request) int { return cmp.Compare(a.Start, b.Start) })
	openAtAction := map[string]bool{}
	answers := map[string][]time.Duration{}
	horizon, isOwnSite := f.Action.End+Reaction, f.ownSite()
	for i := range f.Requests {
		r := &f.Requests[i]
		r.role = role{key: r.Key(), host: parse(r.URL).Host, isFile: r.looksStatic()}
		switch {
		case r.Start < f.Action.Start:
			openAtAction[r.key] = openAtAction[r.key] || r.Pending || r.End > f.Action.Start
		case r.Start <= horizon:
			address, earlier := r.address(), 0
			for _, at := range answers[address] {
				if at <= r.Start {
					earlier++
				}
			}
			r.setOff, r.repeats, r.isPoll = true, openAtAction[r.key] || earlier > 0, openAtAction[r.key] || earlier >= maxChainedCalls
			if !r.Pending && !r.isPoll {
				answers[address], horizon = append(answers[address], r.End), max(horizon, r.End+Reaction)
			}
		}
		r.needed = r.Kind != Own && (r.setOff && !r.isPoll || !r.Stale && isOwnSite(r.URL))
	}
	return f
}

func (f Facts) requestsWhere(keep func(Request) bool) []Request {
	var kept []Request
	for _, r := range f.withRoles().Requests {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// consequences returns the requests that the latest action set off.
func (f Facts) consequences() []Request {
	return f.requestsWhere(func(r Request) bool { return r.setOff })
}

// dependencies returns what the page depends on: its document's requests to the app's own site, and whatever the
// latest action set off.
func (f Facts) dependencies() []Request {
	return f.requestsWhere(func(r Request) bool { return r.needed })
}

// OpenSinceAction returns the open requests that the latest action set off. Those that may be polls are left out, and
// so are requests that the test is known to pass without.
func (f Facts) OpenSinceAction() []Request {
	return f.requestsWhere(func(r Request) bool { return r.setOff && r.Pending && !r.repeats && !r.Tolerated })
}

// Unsettled returns the page's open requests whose replies could still change what the latest action has led to.
// What passing runs did without is among them, since such a run may only have been too quick.
func (f Facts) Unsettled() []Request {
	return f.requestsWhere(func(r Request) bool { return r.setOff && r.Pending && !r.isPoll && r.Kind != Own })
}

// WorthWaitingFor returns the requests whose end could still mend a step whose wait has run out.
func (f Facts) WorthWaitingFor() []Request {
	return f.requestsWhere(func(r Request) bool { return r.needed && (r.Pending || r.MayBeOpen) && !r.Tolerated })
}

func keysOf(requests []Request) []string {
	var keys []string
	for _, r := range requests {
		if !slices.Contains(keys, r.key) {
			keys = append(keys, r.key)
		}
	}
	return keys
}
