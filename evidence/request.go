package evidence

import (
	"slices"
	"strings"

	"retrial/classify"
)

// Cancelled reports whether the page or the browser gave the request up. That says nothing about the server.
func (r Request) Cancelled() bool {
	return !classify.IsErrorStatus(r.Status) && (r.Error == "cancelled" || strings.HasSuffix(r.Error, "_ABORTED"))
}

// WentWrong reports whether the request got an error status, failed in the network or was never answered.
func (r Request) WentWrong() bool {
	return classify.IsErrorStatus(r.Status) || r.Pending && r.Type != "websocket" || r.Error != "" && !r.Cancelled()
}

// FailedRequests names the first few requests that went wrong and that a page could depend on.
func FailedRequests(requests []Request) (names []string) {
	const most, longestWithQuery = 20, 300
	for _, r := range requests {
		if !r.WentWrong() || r.Background && r.Type != "websocket" {
			continue
		}
		if len(r.URL) > longestWithQuery {
			r.URL, _, _ = strings.Cut(r.URL, "?")
		}
		if name := r.Method + " " + r.URL; len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
