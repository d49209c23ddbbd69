package classify

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Request is one request of an attempt, as far as causes need it.
type Request struct {
	Method     string
	URL        string
	Background bool // traffic that no step waits for: see IsBackground
	Pending    bool
	Status     int // of a reply to the page; 0 for a main document, and until there is one
	Span           // End means nothing while it is pending
}

// Key names a request across attempts: its method and URL, without the query, the port and ids.
func (r Request) Key() string {
	address := r.URL
	if u, err := url.Parse(r.URL); err == nil {
		address = u.Hostname() + u.EscapedPath()
	}
	return r.Method + " " + withoutCursors(WithoutIDs(address))
}

var (
	counter = regexp.MustCompile(`^\d+$|^[\w-]*\d{3}[\w-]*$`)
	token   = regexp.MustCompile(`^\w{10,}$`)
)

// withoutCursors takes out the numbers and the generated words of a path, where some polls keep their cursors.
func withoutCursors(address string) string {
	parts := strings.Split(address, "/")
	for i, part := range parts {
		if i > 0 && (counter.MatchString(part) || token.MatchString(part) && strings.ContainsAny(part, "0123456789")) {
			parts[i] = "<id>"
		}
	}
	return strings.Join(parts, "/")
}

// reaction is how long after an action, or after a reply, a new request still counts as its consequence.
// It is long enough for a debounced input.
const reaction = time.Second

// SetOff returns the pending requests that the action set off, directly or through a chain of replies.
// Long polls are left out: a request that was already open when the action began, or that is merely the
// repeat of one that has been answered since.
func SetOff(requests []Request, action Span) []Request {
	return slices.DeleteFunc(consequences(requests, action), func(r Request) bool { return !r.Pending })
}

// consequences is SetOff with the requests that have ended.
func consequences(requests []Request, action Span) []Request {
	requests = slices.Clone(requests)
	slices.SortStableFunc(requests, func(a, b Request) int { return cmp.Compare(a.Start, b.Start) })
	var found []Request
	polls := map[string]bool{}
	answered := map[string]time.Duration{}
	horizon := action.End + reaction
	for _, r := range requests {
		if r.Start < action.Start {
			polls[r.Key()] = polls[r.Key()] || r.Pending || r.End > action.Start
			continue
		}
		answeredAt, seen := answered[r.address()]
		if r.Background || polls[r.Key()] || r.Start > horizon || seen && answeredAt <= r.Start {
			continue
		}
		if found = append(found, r); r.Pending {
			continue
		}
		if !seen || r.End < answeredAt {
			answered[r.address()] = r.End
		}
		horizon = max(horizon, r.End+reaction)
	}
	return found
}

// address is the request without its query, where polls keep their cursors and cache busters.
func (r Request) address() string {
	address, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + withoutCursors(address)
}

var (
	awaitedTypes   = []string{"document", "fetch", "xhr", "script", "stylesheet"}
	analyticsHosts = []string{
		"amplitude.com", "analytics.google.com", "bugsnag.com", "clarity.ms", "cloudflareinsights.com",
		"browser-intake-datadoghq.com", "browser-intake-datadoghq.eu", "doubleclick.net", "facebook.net",
		"fullstory.com", "google-analytics.com", "googletagmanager.com", "heapanalytics.com", "hotjar.com",
		"hotjar.io", "ingest.sentry.io", "logrocket.io", "mixpanel.com", "nr-data.net", "plausible.io",
		"posthog.com", "segment.com", "segment.io",
	}
	transportPaths = []string{"/socket.io/", "/sockjs", "/cdn-cgi/rum", "/__webpack_hmr", "/_next/webpack-hmr"}
)

// IsBackground reports whether a request is of a kind that explains no failure: images, fonts, media, beacons,
// sockets, event streams, and well-known analytics. resourceType is the browser's, in lower case; mediaType is
// what the response declared or, before there is one, what the request accepts.
func IsBackground(resourceType, mediaType, address string) bool {
	if !slices.Contains(awaitedTypes, resourceType) || strings.HasPrefix(mediaType, "text/event-stream") {
		return true
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return true
	}
	host := "." + u.Hostname()
	return slices.ContainsFunc(analyticsHosts, func(h string) bool { return strings.HasSuffix(host, "."+h) }) ||
		slices.ContainsFunc(transportPaths, func(p string) bool { return strings.Contains(u.Path, p) })
}

// ChallengeHeader returns the response header, if any, with which a bot defence marks its challenge.
// Header names are in lower case.
func ChallengeHeader(headers map[string]string) string {
	for _, name := range []string{"cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"} {
		if value := strings.ToLower(headers[name]); value == "challenge" || value == "captcha" {
			return name + ": " + value
		}
	}
	return ""
}
