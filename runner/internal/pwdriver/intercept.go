package pwdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

const maxRedirects = 20 // as in a browser

func (s *session) Intercept(ctx context.Context, intercept driver.Interceptor) error {
	first := s.interceptors.Add(intercept)
	_, err := ask(ctx, s, valueless(s.routeAll))
	if err == nil && first && s.browser.stock {
		_, err = ask(ctx, s, valueless(s.interceptInPages))
	}
	return err
}

// addsHeadersItself reports whether the browser's connection adds the extra headers. See node/headers.cjs.
func (b *browser) addsHeadersItself() bool { return b.stock && b.launch.Connect == "" }

// announceHeaders leaves the session's headers where node/headers.cjs looks when a context is made.
func (s *session) announceHeaders() (withdraw func(), err error) {
	if len(s.options.Headers) == 0 || !s.browser.addsHeadersItself() {
		return func() {}, nil
	}
	path := filepath.Join(s.browser.node.scratch, "headers.json")
	rule, _ := json.Marshal(map[string]any{"origins": s.options.OwnOrigins, "headers": s.options.Headers})
	return func() { _ = os.Remove(path) }, os.WriteFile(path, rule, 0o600)
}

// route decides on one request. Its calls fail only when the page no longer wants that request.
func (s *session) route(route pw.Route) {
	r := route.Request()
	request := &driver.Request{Method: r.Method(), URL: r.URL(), Type: r.ResourceType(), Headers: r.Headers()}
	reply := s.interceptors.Offer(s.life, request)
	// A stream never ends, so it cannot be relayed.
	lacksHeaders := len(s.options.HeadersFor(request.URL)) > 0 && !s.browser.addsHeadersItself() && request.Type != "eventsource"
	switch {
	case reply != nil:
		answer(route, reply)
	case lacksHeaders || request.WantsReply():
		s.relay(route, request)
	default:
		_ = route.Continue()
	}
}

func answer(route pw.Route, reply *driver.Reply) {
	if reply.Abort {
		_ = route.Abort()
	} else {
		_ = route.Fulfill(pw.RouteFulfillOptions{Status: optional(reply.Status), Headers: reply.Headers, Body: reply.Body})
	}
}

// relay makes a request on the browser's behalf, hop by hop. Playwright has no other way to hold a response, nor to
// keep a request's extra headers from following it through a redirect to another origin.
func (s *session) relay(route pw.Route, request *driver.Request) {
	hop := pw.RouteFetchOptions{URL: new(request.URL), Method: new(request.Method), MaxRedirects: new(0), Timeout: new(0.0)}
	for range maxRedirects {
		hop.Headers = driver.MergeHeaders(request.Headers, s.options.HeadersFor(*hop.URL))
		delete(hop.Headers, "cookie") // Playwright adds those that fit the hop
		delete(hop.Headers, "host")
		if driver.OriginOf(*hop.URL) != driver.OriginOf(request.URL) {
			delete(hop.Headers, "authorization")
		}
		response, err := route.Fetch(hop)
		if err != nil {
			break
		}
		defer func() { _ = response.Dispose() }()
		status, next := response.Status(), redirectTarget(response)
		keepsMethod := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
		switch {
		case next == "":
			if reply := request.OfferReply(s.life, status, response.Headers()); reply != nil {
				answer(route, reply)
			} else {
				_ = route.Fulfill(pw.RouteFulfillOptions{Response: response})
			}
			return
		case request.Type == "document" && (!keepsMethod || request.Method == http.MethodGet):
			// The page must end up at the new address, and a redirect that the browser follows is not routed.
			quoted, _ := json.Marshal(next)
			_ = route.Fulfill(pw.RouteFulfillOptions{ContentType: new("text/html"), Body: fmt.Sprintf("<script>location.replace(%s)</script>", quoted)})
			return
		case !keepsMethod:
			hop.Method, hop.PostData = new(http.MethodGet), []byte{}
		}
		hop.URL = &next
	}
	_ = route.Abort("connectionfailed")
}

// redirectTarget returns the web address that a response redirects to, or "".
func redirectTarget(response pw.APIResponse) string {
	from, err := url.Parse(response.URL())
	location := response.Headers()["location"]
	if err != nil || response.Status()/100 != 3 || location == "" {
		return ""
	}
	to, err := from.Parse(location)
	if err != nil || driver.OriginOf(to.String()) == "" {
		return ""
	}
	return to.String()
}
