package steps

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/pattern"
	"retrial/runner/internal/pause"
	"retrial/specs"
)

// mocks are an attempt's mocked routes. The driver asks them from its own goroutines.
type mocks struct {
	mu        sync.Mutex
	routes    []route
	installed bool
}

type route struct {
	url    pattern.Matcher
	method string
	delay  time.Duration
	reply  *driver.Reply // nil leaves the answer to an earlier mock, or else to the server
}

// find returns the latest reply for such a request, the delay of the routes down to it, and whether any route matches.
func (m *mocks) find(method, url string) (found route, matched bool) {
	m.mu.Lock()
	routes := m.routes
	m.mu.Unlock()
	for _, r := range slices.Backward(routes) {
		if (r.method == "" || strings.EqualFold(r.method, method)) && r.url.MatchString(url) {
			r.delay = cmp.Or(found.delay, r.delay)
			if found, matched = r, true; r.reply != nil {
				break
			}
		}
	}
	return found, matched
}

// add reports whether the route is the session's first.
func (m *mocks) add(r route) (first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	first, m.installed, m.routes = !m.installed, true, append(m.routes, r)
	return first
}

func (m *mocks) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.routes = nil
}

func (a *activeAttempt) mock(ctx context.Context, s *step) error {
	m := s.Mock
	url, err := pattern.URL(a.expand(m.URL), m.URL.Regex, m.URL.Flags, a.BaseURL)
	if err != nil {
		return invalid("%v", err)
	}
	r := route{url: url, method: m.Method, delay: m.Delay}
	if m.Abort || m.Status != 0 {
		r.reply = &driver.Reply{Abort: m.Abort, Status: m.Status, Headers: a.headers(m.Headers, m.Body), Body: m.Body.Bytes(a.variables)}
	}
	if !a.mocks.add(r) {
		return nil
	}
	return a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error { return a.Stage.session.Intercept(ctx, a.answerMocked) })
}

func (a *activeAttempt) answerMocked(ctx context.Context, request *driver.Request) *driver.Reply {
	r, matched := a.mocks.find(request.Method, request.URL)
	// A preflight asks on behalf of another request, and gets a yes if that one is mocked, unless it is mocked by name.
	if method := request.Headers["access-control-request-method"]; method != "" && r.method != http.MethodOptions {
		if r, _ = a.mocks.find(method, request.URL); r.reply == nil {
			return nil
		}
		return readableBy(request, driver.Reply{Status: http.StatusNoContent, Headers: map[string]string{
			"access-control-allow-methods": method, "access-control-allow-headers": request.Headers["access-control-request-headers"],
		}})
	}
	if !matched {
		return nil
	}
	if r.reply != nil {
		a.Recorder.Mocked(request.Method, request.URL)
	}
	if r.delay > 0 {
		pause.For(ctx, r.delay)
	}
	if r.reply == nil {
		return nil
	}
	return readableBy(request, *r.reply)
}

// readableBy lets the page of another origin read a mocked reply, with credentials too, unless the mock says who may.
func readableBy(request *driver.Request, reply driver.Reply) *driver.Reply {
	if _, set := reply.Headers["access-control-allow-origin"]; !set {
		allowed := map[string]string{"access-control-allow-origin": cmp.Or(request.Headers["origin"], "*"), "access-control-allow-credentials": "true"}
		if len(reply.Headers) > 0 {
			allowed["access-control-expose-headers"] = strings.Join(slices.Sorted(maps.Keys(reply.Headers)), ", ")
		}
		reply.Headers = driver.MergeHeaders(allowed, reply.Headers)
	}
	return &reply
}

// headers fills in a step's headers, with lower-case names and the body's content type.
func (a *activeAttempt) headers(authored map[string]specs.Text, body specs.Body) map[string]string {
	headers := map[string]string{}
	if body.ContentType != "" {
		headers["content-type"] = body.ContentType
	}
	for name, value := range authored {
		headers[strings.ToLower(name)] = a.expand(value)
	}
	return headers
}
