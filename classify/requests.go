package classify

import (
	"cmp"
	"slices"
	"time"
)

// reaction is how long after an action, or after a reply, a new request still counts as its consequence.
// It is long enough for a debounced input.
const reaction = time.Second

// consequences returns the requests that the action set off, directly or through a chain of replies. Those that may
// be polls are marked as repeated: the same request was open when the action began, or has been answered since.
func consequences(requests []Request, action Span) []Request {
	requests = slices.Clone(requests)
	slices.SortStableFunc(requests, func(a, b Request) int { return cmp.Compare(a.Start, b.Start) })
	var found []Request
	openAtAction := map[string]bool{}
	answered := map[string]time.Duration{}
	horizon := action.End + reaction
	for _, r := range requests {
		switch {
		case r.Background || r.Start > horizon:
		case r.Start < action.Start:
			if r.Pending || r.End > action.Start {
				openAtAction[r.Key()] = true
			}
		default:
			answeredAt, seen := answered[r.address()]
			r.repeated = openAtAction[r.Key()] || seen && answeredAt <= r.Start
			if found = append(found, r); r.Pending || r.repeated {
				continue
			}
			if !seen || r.End < answeredAt {
				answered[r.address()] = r.End
			}
			horizon = max(horizon, r.End+reaction)
		}
	}
	return found
}

// dependencies returns what the page depends on: its document's requests to the app's own site, and whatever the
// latest action set off.
func (f Facts) dependencies() []Request {
	type identity struct {
		url   string
		start time.Duration
	}
	setOff := map[identity]bool{}
	for _, r := range consequences(f.Requests, f.Action) {
		setOff[identity{r.URL, r.Start}] = !r.repeated
	}
	isOwnSite := f.ownSite()
	return slices.DeleteFunc(slices.Clone(f.Requests), func(r Request) bool {
		return r.Background || r.Kind == Own || !setOff[identity{r.URL, r.Start}] && (r.Stale || !isOwnSite(r.URL))
	})
}

func keysOf(requests []Request) []string {
	var keys []string
	for _, r := range requests {
		if key := r.Key(); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
