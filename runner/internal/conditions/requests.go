package conditions

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"retrial/specs"
)

// bodyGrace is how long after its head a reply counts as ended. Chromium reports no end for a body that is never read.
const bodyGrace = 500 * time.Millisecond

// request is a request that has not ended.
type request struct {
	sent     time.Time
	answered bool
	held     bool
	watches  []*watch
}

// RequestText is the text by which an experiment names a request: its method, path and query.
func RequestText(method, address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		address = u.RequestURI()
	}
	return method + " " + address
}

// interception has the browser stop at the requests that a condition may be about, and at no others.
func (p *page) interception() []command {
	var patterns []params
	for e := range p.watches {
		if _, address, _ := strings.Cut(e.Text, " "); e.Kind == specs.RequestEvent {
			patterns = append(patterns, params{"urlPattern": "*" + strings.ReplaceAll(address, `\`, `?`)})
		}
	}
	if len(patterns) == 0 {
		return nil
	}
	// What the cache or a service worker answers is never offered.
	return []command{
		{"Network.setCacheDisabled", params{"cacheDisabled": true}},
		{"Network.setBypassServiceWorker", params{"bypass": true}},
		{"Fetch.enable", params{"patterns": patterns}},
	}
}

type networkEvent struct{ RequestID string }

// request returns an open request. The Fetch domain and the Network domain may each be the first to name it.
// It runs under the attempt's lock.
func (p *page) request(id string) *request {
	if p.requests[id] == nil {
		p.requests[id] = &request{sent: time.Now()}
	}
	return p.requests[id]
}

func (p *page) requestSent(e networkEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.request(e.RequestID)
}

func (p *page) requestAnswered(e networkEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.request(e.RequestID).answered = true
	time.AfterFunc(bodyGrace, func() { p.requestEnded(e) })
}

func (p *page) requestEnded(e networkEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	finishAll(p.request(e.RequestID).watches)
	delete(p.requests, e.RequestID)
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type pausedRequest struct {
	RequestID, NetworkID string
	Request              struct {
		Method, URL string
		Headers     map[string]string
	}
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []header
}

// requestPaused is called before a request is sent, and again at its reply if a condition is about it.
func (p *page) requestPaused(e pausedRequest) {
	beforeSending := e.ResponseStatusCode == 0 && e.ResponseErrorReason == ""
	var watches []*watch
	if beforeSending {
		watches = p.happened(specs.RequestEvent, RequestText(e.Request.Method, e.Request.URL), time.Now())
	}
	p.mu.Lock()
	r := p.request(cmp.Or(e.NetworkID, e.RequestID))
	r.watches = append(r.watches, watches...)
	watches, r.held = r.watches, true
	p.mu.Unlock()

	go func() {
		p.hold(watches, func(h specs.Hold) bool { return h.BeforeSending == beforeSending })
		p.mu.Lock()
		r.held = false
		p.mu.Unlock()
		for _, reply := range p.run.Replies {
			if includes(watches, reply.Request) && reply.BeforeSending == beforeSending {
				p.replace(e, reply)
				return
			}
		}
		next := params{"requestId": e.RequestID}
		if beforeSending && len(watches) > 0 {
			next["interceptResponse"] = true
		}
		p.send("Fetch.continueRequest", next)
	}()
}

// replace keeps the server's own headers where there are any, since they hold its cookies and its CORS policy.
func (p *page) replace(e pausedRequest, reply specs.Reply) {
	if reply.Abort {
		p.send("Fetch.failRequest", params{"requestId": e.RequestID, "errorReason": "ConnectionReset"})
		return
	}
	stale := []string{"content-length", "content-encoding"}
	var added []header
	if reply.ContentType != "" {
		stale, added = append(stale, "content-type"), []header{{"Content-Type", reply.ContentType}}
	}
	if origin := e.Request.Headers["Origin"]; origin != "" && e.ResponseStatusCode == 0 {
		added = append(added, header{"Access-Control-Allow-Origin", origin}, header{"Access-Control-Allow-Credentials", "true"})
	}
	kept := slices.DeleteFunc(e.ResponseHeaders, func(h header) bool { return slices.Contains(stale, strings.ToLower(h.Name)) })
	p.send("Fetch.fulfillRequest", params{
		"requestId": e.RequestID, "responseCode": reply.Status, "responsePhrase": cmp.Or(http.StatusText(reply.Status), "Unknown"),
		"responseHeaders": append(append([]header{}, kept...), added...), "body": append([]byte{}, reply.Body...),
	})
}
