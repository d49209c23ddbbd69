package compare

import (
	"net/url"
	"strconv"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// Endpoint names what a request asks for across attempts: its method, host and path, without the port, the query
// and ids.
func Endpoint(r evidence.Request) string {
	host, path, _ := split(r.URL)
	return r.Method + " " + host + WithoutNumbers(path)
}

func split(address string) (host, path, query string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "", address, ""
	}
	return u.Hostname(), u.EscapedPath(), u.RawQuery
}

// likenesses are the ways in which two requests can be the same one, from the strictest to the loosest.
var likenesses = []func(evidence.Request) string{
	func(r evidence.Request) string { return address(r) + " " + sent(r) },
	func(r evidence.Request) string { return classify.WithoutIDs(address(r) + " " + sent(r)) },
	func(r evidence.Request) string {
		return classify.WithoutIDs(address(r)) + " " + WithoutNumbers(sent(r))
	},
	func(r evidence.Request) string { return classify.WithoutIDs(address(r)) },
	// From here on the addresses differ, so nothing says which is which. Those that ended alike go together first:
	// any other choice would invent a difference.
	func(r evidence.Request) string {
		return exactPath(r) + WithoutNumbers(query(r)) + strconv.Itoa(r.Status)
	},
	func(r evidence.Request) string { return exactPath(r) + WithoutNumbers(query(r)) },
	func(r evidence.Request) string {
		return Endpoint(r) + WithoutNumbers(query(r)) + strconv.Itoa(r.Status)
	},
	func(r evidence.Request) string { return Endpoint(r) + WithoutNumbers(query(r)) },
	func(r evidence.Request) string { return Endpoint(r) + strconv.Itoa(r.Status) },
	Endpoint,
}

func address(r evidence.Request) string { return exactPath(r) + query(r) }

func exactPath(r evidence.Request) string {
	host, path, _ := split(r.URL)
	return r.Method + " " + host + path
}

func query(r evidence.Request) string {
	_, _, query := split(r.URL)
	return "?" + query
}

func sent(r evidence.Request) string {
	const enough = 2000
	if r.RequestBody == nil {
		return ""
	}
	return strings.TrimSpace(r.RequestBody.Text[:min(len(r.RequestBody.Text), enough)])
}

// PairRequests finds each request's counterpart in the other attempt. Every request is in exactly one pair: a's in
// their order, then those that only b made. Requests with the same address and body are paired first, and those that
// differ by an id or a query only among what is left. Repeats of one request are paired in order, by the step
// during which they were sent.
func PairRequests(a, b Timeline) []Pair {
	return pairRequests([2]Timeline{a, b}, positions(PairSteps(a.Steps, b.Steps)))
}

func pairRequests(attempts [2]Timeline, stepPlaces [2][]int) []Pair {
	partners := [2]map[int]int{{}, {}}
	place := func(side, request int) int {
		t := attempts[side]
		if len(t.Steps) == 0 {
			return 0
		}
		return stepPlaces[side][t.StepAt(t.Requests[request].AtMS)]
	}
	for _, likeness := range likenesses {
		// A request that was given up and sent again is paired by the copy that counted.
		for _, withCancelled := range []bool{false, true} {
			for _, alike := range groupUnpaired(attempts, partners, likeness, withCancelled) {
				for _, pair := range pairInOrder(alike, place) {
					partners[0][pair[0]], partners[1][pair[1]] = pair[1], pair[0]
				}
			}
		}
	}
	var pairs []Pair
	for side, t := range attempts {
		for i := range t.Requests {
			if partner, paired := partners[side][i]; !paired {
				pairs = append(pairs, lone(side, i))
			} else if side == 0 {
				pairs = append(pairs, Pair{i, partner})
			}
		}
	}
	return pairs
}

func groupUnpaired(attempts [2]Timeline, partners [2]map[int]int, likeness func(evidence.Request) string, withCancelled bool) map[string][2][]int {
	groups := map[string][2][]int{}
	for side, t := range attempts {
		for i, r := range t.Requests {
			if _, paired := partners[side][i]; !paired && (withCancelled || !r.Cancelled()) {
				key := likeness(r)
				group := groups[key]
				group[side] = append(group[side], i)
				groups[key] = group
			}
		}
	}
	return groups
}

// pairInOrder pairs the nth with the nth. Where one attempt has more, it passes over those that were sent at an
// earlier step than their counterpart when the next one is nearer.
func pairInOrder(alike [2][]int, place func(side, request int) int) []Pair {
	long, short := 0, 1
	if len(alike[1]) > len(alike[0]) {
		long, short = 1, 0
	}
	var pairs []Pair
	rest := alike[long]
	for i, request := range alike[short] {
		distance := func(other int) int { return place(short, request) - place(long, other) }
		spare := len(rest) - (len(alike[short]) - i)
		best := 0
		for next := 1; next <= spare && distance(rest[next-1]) > 0; next++ {
			if d := distance(rest[next]); max(d, -d) < distance(rest[best]) {
				best = next
			}
		}
		pair := lone(short, request)
		pair[long], rest = rest[best], rest[best+1:]
		pairs = append(pairs, pair)
	}
	return pairs
}
