package driver

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// Interceptor is offered a request before it is sent. It runs on a goroutine of its own, so it holds the request
// for as long as it does not return; ctx ends with the session. It returns nil to let the request go on, or a Reply
// to answer in place of the server.
type Interceptor func(ctx context.Context, request *Request) *Reply

// ReplyInterceptor is offered the head of a response before the page sees it. Like an Interceptor, it may hold the
// response, and returns nil to let it through or a Reply to replace it.
type ReplyInterceptor func(ctx context.Context, status int, headers map[string]string) *Reply

// Request is a request that has not been sent yet. Header names are in lower case.
type Request struct {
	Method, URL string
	Type        string // as in RequestStarted
	Headers     map[string]string

	atReply []ReplyInterceptor
}

// Reply is a mocked response.
type Reply struct {
	Abort   bool
	Status  int
	Headers map[string]string
	Body    []byte
}

// AtReply has the response to this request offered to intercept, whether the server or a later Interceptor gives
// it. A redirect and a failure in the network are not offered.
func (r *Request) AtReply(intercept ReplyInterceptor) { r.atReply = append(r.atReply, intercept) }

// WantsReply reports whether AtReply was called. It is for drivers.
func (r *Request) WantsReply() bool { return len(r.atReply) > 0 }

// OfferReply asks all who called AtReply, the last one first, and returns the replacement, if any. It is for drivers.
func (r *Request) OfferReply(ctx context.Context, status int, headers map[string]string) (replacement *Reply) {
	for _, intercept := range slices.Backward(r.atReply) {
		if reply := intercept(ctx, status, headers); reply != nil {
			replacement, status, headers = reply, reply.Status, reply.Headers
		}
	}
	return replacement
}

// Interceptors is the list behind Session.Intercept. It is for drivers, and safe for concurrent use.
type Interceptors struct {
	mu   sync.Mutex
	list []Interceptor
}

// Add appends an interceptor, and reports whether it is the first.
func (c *Interceptors) Add(intercept Interceptor) (first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = append(c.list, intercept)
	return len(c.list) == 1
}

// Empty reports whether none has been added.
func (c *Interceptors) Empty() bool { return len(c.snapshot()) == 0 }

func (c *Interceptors) snapshot() []Interceptor {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.list
}

// Offer asks each interceptor in the order in which they were added, until one answers.
func (c *Interceptors) Offer(ctx context.Context, request *Request) *Reply {
	for _, intercept := range c.snapshot() {
		reply := intercept(ctx, request)
		if reply == nil {
			continue
		}
		if !reply.Abort {
			if replacement := request.OfferReply(ctx, reply.Status, reply.Headers); replacement != nil {
				return replacement
			}
		}
		return reply
	}
	return nil
}

// HeadersFor returns the extra headers of a request to this address, which are none unless its origin is the app's own.
func (o Options) HeadersFor(address string) map[string]string {
	if !slices.Contains(o.OwnOrigins, OriginOf(address)) {
		return nil
	}
	return o.Headers
}

// MergeHeaders joins sets of headers under lower-case names. A later set overrides an earlier one.
func MergeHeaders(sets ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, headers := range sets {
		for name, value := range headers {
			merged[strings.ToLower(name)] = value
		}
	}
	return merged
}
