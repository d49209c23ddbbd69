package classify

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Key names a request across attempts: its method and URL, without the query, the port and ids.
func (r Request) Key() string {
	address := r.URL
	if u, err := url.Parse(r.URL); err == nil {
		address = u.Hostname() + u.EscapedPath()
	}
	return r.Method + " " + withoutCursors(WithoutIDs(address))
}

// address is the request without its query, where polls keep their cursors and cache busters.
func (r Request) address() string { return r.Method + " " + withoutCursors(withoutQuery(r.URL)) }

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

var (
	counter = regexp.MustCompile(`^\d+$|^[\w-]*\d{3}[\w-]*$`)
	token   = regexp.MustCompile(`^\w{10,}$`)
)

// withoutCursors takes out the numbers and the generated words of a path, where some polls keep their cursors.
func withoutCursors(address string) string {
	parts := strings.Split(address, "/")
	for i, part := range parts {
		isHost := i == 0 || i == 2 && parts[1] == ""
		if !isHost && (counter.MatchString(part) || token.MatchString(part) && strings.ContainsAny(part, "0123456789")) {
			parts[i] = "<id>"
		}
	}
	return strings.Join(parts, "/")
}

func parse(address string) *url.URL {
	if u, err := url.Parse(address); err == nil {
		return u
	}
	return &url.URL{Path: withoutQuery(address)}
}

func originOf(address string) string {
	if u := parse(address); u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return ""
}

// siteOf returns an address's registrable domain, or its host if it has none, as with localhost or an IP address.
func siteOf(address string) string {
	host := parse(address).Hostname()
	site, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(site, host)
}

// ownSite returns the test for an address of the app's own site.
func (f Facts) ownSite() func(address string) bool {
	sites := []string{siteOf(f.BaseURL), siteOf(f.Document.URL)}
	return func(address string) bool { return slices.Contains(sites, siteOf(address)) }
}

const maxShownPath = 200

// shortAddress is a request's path, with its origin when the page has another.
func (f Facts) shortAddress(r Request) string {
	u := parse(r.URL)
	short := u.EscapedPath()
	if strings.Contains(r.URL, "<id>") {
		short = u.Path
	}
	if len(short) > maxShownPath {
		// The cut is at a slash, so that no half of a secret, which masking would not know, is left.
		short = short[:strings.LastIndex(short[:maxShownPath], "/")+1] + "…"
	}
	if u.Host != "" && u.Host != parse(f.Document.URL).Host {
		return u.Scheme + "://" + u.Host + short
	}
	return short
}

var (
	staticExtensions = []string{".json", ".js", ".mjs", ".css", ".map", ".html", ".svg", ".txt", ".xml", ".wasm", ".webmanifest", ".md", ".yaml", ".yml"}
	staticMediaTypes = []string{
		"image/", "font/", "audio/", "video/", "text/css", "text/javascript", "application/javascript", "application/wasm",
		"text/x-component", // a page that React prefetches
	}
)

// looksStatic reports whether a fetch asked for a file, such as a translation, and not for an API's answer.
func (r Request) looksStatic() bool {
	return r.Method == http.MethodGet && (slices.Contains(staticExtensions, path.Ext(parse(r.URL).Path)) ||
		slices.ContainsFunc(staticMediaTypes, func(prefix string) bool { return strings.HasPrefix(r.MediaType, prefix) }))
}

// isCallTo reports whether r is a call to the API at the other request's host. One that looks like a file is only if
// both are files of one kind in the same top folder, as in an API whose paths all end in .json.
func (r Request) isCallTo(other Request) bool {
	if r.Kind != API || r.host != other.host {
		return false
	}
	if !r.isFile || other.Kind != API || !other.isFile && other.Method == http.MethodGet {
		return !r.isFile
	}
	a, b := parse(r.URL).Path, parse(other.URL).Path
	topFolder := func(file string) string { return strings.Split(path.Dir(file)+"/", "/")[1] }
	return path.Ext(a) == ".json" && path.Ext(b) == ".json" && topFolder(a) == topFolder(b)
}

var (
	kindsByType = map[string]Kind{"fetch": API, "xhr": API, "script": Asset, "stylesheet": Asset, "websocket": Socket, "document": Frame}

	analyticsHosts = []string{
		"amplitude.com", "analytics.google.com", "bugsnag.com", "clarity.ms", "cloudflareinsights.com", "doubleclick.net", "facebook.net",
		"fullstory.com", "google-analytics.com", "googletagmanager.com", "heapanalytics.com", "hotjar.com", "hotjar.io", "logrocket.io",
		"mixpanel.com", "nr-data.net", "plausible.io", "posthog.com", "segment.com", "segment.io",
	}
	// regionalHosts are the collectors of Sentry and Datadog, which have a host for each region.
	regionalHosts = regexp.MustCompile(`\.(ingest(\.\w+)?\.sentry\.io|browser-intake-(\w+-)?(datadoghq\.(com|eu)|ddog-gov\.com))$`)
	// toolPaths belong to development servers and to analytics that a platform serves from the app's own host.
	toolPaths = []string{"/cdn-cgi/rum", "/__webpack_hmr", "/_next/webpack-hmr", "/_vercel/insights/", "/_vercel/speed-insights/"}
	// transportPaths are where libraries keep a long poll open in place of a socket.
	transportPaths = []string{"/socket.io/", "/sockjs"}
)

// KindOf returns the kind of a page's request, from the browser's resource type in lower case.
func KindOf(resourceType string) Kind { return kindsByType[resourceType] }

// IsBackground reports whether a request is of a kind that explains no failure: images, fonts, media, beacons,
// event streams, and well-known analytics. resourceType is the browser's, in lower case; mediaType is
// what the response declared or, before there is one, what the request accepts.
func IsBackground(resourceType, mediaType, address string) bool {
	kind, awaited := kindsByType[resourceType]
	u := parse(address)
	if !awaited || strings.HasPrefix(mediaType, "text/event-stream") || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return true
	}
	host, inPath := "."+u.Hostname(), func(part string) bool { return strings.Contains(u.Path, part) }
	return slices.ContainsFunc(analyticsHosts, func(h string) bool { return strings.HasSuffix(host, "."+h) }) || regionalHosts.MatchString(host) ||
		slices.ContainsFunc(toolPaths, inPath) || kind == API && slices.ContainsFunc(transportPaths, inPath)
}
