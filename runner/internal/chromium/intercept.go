package chromium

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// pausedRequest is a request that waits for the driver's word, before it is sent or when its response has come.
type pausedRequest struct {
	RequestID    proto.FetchRequestID
	ResourceType string
	Request      struct {
		URL, Method string
		Headers     map[string]string
	}
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []proto.FetchHeaderEntry
}

// interception lists the commands that pause the requests which the session has to see; none if there are none.
func (t *target) interception() []proto.Request {
	s := t.session
	enable := proto.FetchEnable{HandleAuthRequests: s.options.BasicAuth != nil}
	switch {
	case t.page.own || s.restoring.Load() || !s.interceptors.Empty() || s.options.BasicAuth != nil:
		enable.Patterns = []*proto.FetchRequestPattern{{URLPattern: "*"}}
	case len(s.options.Headers) > 0 && len(s.options.OwnOrigins) > 0:
		for _, origin := range s.options.OwnOrigins {
			enable.Patterns = append(enable.Patterns, &proto.FetchRequestPattern{URLPattern: origin + "/*"})
		}
	default:
		return nil
	}
	return []proto.Request{enable}
}

func (s *session) Intercept(ctx context.Context, intercept driver.Interceptor) error {
	s.interceptors.Add(intercept)
	for _, t := range s.fetchingTargets() {
		if err := t.call(ctx, t.interception()[0], nil); err != nil && t.life.Err() == nil {
			return err
		}
	}
	return nil
}

// fetchingTargets are those whose requests are paused apart. A dedicated worker's are paused with its page's.
func (s *session) fetchingTargets() (targets []*target) {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	for _, t := range s.browser.targets {
		if t.session == s && (t.frameID != "" || t.shared) {
			targets = append(targets, t)
		}
	}
	return targets
}

func (t *target) requestPaused(e pausedRequest) {
	switch {
	case t.page.own || t.session.restoring.Load():
		t.reply(e.RequestID, &driver.Reply{Headers: map[string]string{"content-type": "text/html"}})
	case e.ResponseStatusCode != 0 || e.ResponseErrorReason != "":
		go t.offerReply(e)
	case t.session.interceptors.Empty():
		t.sendOn(e, false)
	default:
		go t.offerRequest(e)
	}
}

func (t *target) offerRequest(e pausedRequest) {
	s := t.session
	request := &driver.Request{Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.ResourceType),
		Headers: driver.MergeHeaders(e.Request.Headers)}
	if reply := s.interceptors.Offer(s.life, request); reply != nil {
		t.reply(e.RequestID, reply)
		return
	}
	if request.WantsReply() {
		s.awaitingReply.Store(e.RequestID, request)
	}
	t.sendOn(e, request.WantsReply())
}

// sendOn lets a request go. Headers that are given here hold for one hop, and the next is paused anew.
func (t *target) sendOn(e pausedRequest, pauseAtReply bool) {
	resume := proto.FetchContinueRequest{RequestID: e.RequestID, InterceptResponse: pauseAtReply}
	if extra := t.session.options.HeadersFor(e.Request.URL); len(extra) > 0 {
		replaced := driver.MergeHeaders(extra)
		maps.DeleteFunc(e.Request.Headers, func(name, _ string) bool {
			_, found := replaced[strings.ToLower(name)]
			return found
		})
		resume.Headers = append(headerEntries(e.Request.Headers), headerEntries(extra)...)
	}
	t.send(resume)
}

func (t *target) offerReply(e pausedRequest) {
	headers := map[string]string{}
	for _, header := range e.ResponseHeaders {
		headers[strings.ToLower(header.Name)] = header.Value
	}
	request, wanted := t.session.awaitingReply.LoadAndDelete(e.RequestID)
	isRedirect := e.ResponseStatusCode/100 == 3 && headers["location"] != ""
	if wanted && e.ResponseStatusCode != 0 && !isRedirect {
		if reply := request.(*driver.Request).OfferReply(t.session.life, e.ResponseStatusCode, headers); reply != nil {
			t.reply(e.RequestID, reply)
			return
		}
	}
	t.send(proto.FetchContinueRequest{RequestID: e.RequestID})
}

func (t *target) reply(id proto.FetchRequestID, reply *driver.Reply) {
	if reply.Abort {
		t.send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonFailed})
		return
	}
	status := cmp.Or(reply.Status, http.StatusOK)
	t.send(proto.FetchFulfillRequest{RequestID: id, ResponseCode: status, ResponseHeaders: headerEntries(reply.Headers),
		ResponsePhrase: cmp.Or(http.StatusText(status), "Unknown"), Body: append([]byte{}, reply.Body...)})
}

func headerEntries(headers map[string]string) (entries []*proto.FetchHeaderEntry) {
	for name, value := range headers {
		entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: value})
	}
	return entries
}

func (t *target) authRequired(e pausedRequest) {
	s, p := t.session, t.page
	s.mu.Lock()
	again := p.authTried[e.RequestID] // wrong credentials would be asked for without end
	if p.authTried == nil {
		p.authTried = map[proto.FetchRequestID]bool{}
	}
	p.authTried[e.RequestID] = true
	s.mu.Unlock()
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	if auth := s.options.BasicAuth; auth != nil && !again && (auth.Origin == "" || auth.Origin == driver.OriginOf(e.Request.URL)) {
		answer.Response = proto.FetchAuthChallengeResponseResponseProvideCredentials
		answer.Username, answer.Password = auth.Username, auth.Password
	}
	t.send(proto.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: answer})
}

// adoptSharedWorker has the requests of a service worker or a shared worker paused like a page's, and lets it run.
func (s *session) adoptSharedWorker(sessionID string) {
	t := &target{session: s, page: &page{}, id: sessionID, shared: true}
	t.life, t.end = context.WithCancel(s.life)
	s.browser.mu.Lock()
	s.browser.targets[sessionID] = t
	s.browser.mu.Unlock()
	t.resumeSharedWorker()
}

func (t *target) resumeSharedWorker() {
	t.send(append(t.interception(), proto.RuntimeRunIfWaitingForDebugger{})...)
}
