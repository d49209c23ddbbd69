package steps

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/pattern"
	"retrial/specs"
)

// mocks are an attempt's mocked routes. The driver asks them from its own goroutines.
type mocks struct {
	mu        sync.Mutex
	routes    []route
	installed bool
}

type route struct {
	url    *regexp.Regexp
	method string
	reply  driver.Reply
}

func (m *mocks) answer(_ context.Context, request *driver.Request) *driver.Reply {
	method, url := request.Method, request.URL
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range slices.Backward(m.routes) {
		if (r.method == "" || strings.EqualFold(r.method, method)) && r.url.MatchString(url) {
			return &r.reply
		}
	}
	return nil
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
	reply := driver.Reply{Abort: m.Abort, Status: m.Status, Headers: a.headers(m.Headers, m.Body), Body: m.Body.Bytes(a.variables)}
	if _, set := reply.Headers["access-control-allow-origin"]; !set {
		reply.Headers["access-control-allow-origin"] = "*" // or a mock of another origin could not be read
	}
	if !a.mocks.add(route{url, m.Method, reply}) {
		return nil
	}
	return a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		return a.Stage.session.Intercept(ctx, func(ctx context.Context, request *driver.Request) *driver.Reply {
			reply := a.mocks.answer(ctx, request)
			if reply != nil {
				a.Recorder.Mocked(request.Method, request.URL)
			}
			return reply
		})
	})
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
