package attempt

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/driver"
)

const (
	// maxBodyBytes is how much text the bodies and frames of one attempt hold. Beyond it the oldest keep only their hash.
	maxBodyBytes = 8 << 20
	// bodyOverhead is what a body counts for beside its text, so that very many small ones are bounded too.
	bodyOverhead = 100
	maxFrames    = 1000
	// bodyWait is how long an attempt that is kept waits for the bodies that the browser is still handing over.
	bodyWait = time.Second
)

// bodies gives an attempt's requests their bodies and frames. The recorder's lock guards it.
type bodies struct {
	redactor *mask.Redactor
	requests map[string]*request // those that may still get one, by id
	due      map[string]bool     // replies that have ended, and whose bodies are on their way
	frames   capped[frame]
	held     []*evidence.Body // with their text, oldest first
	bytes    int
	dropped  int
}

type frame struct {
	socket *request
	at     time.Duration
	sent   bool
	body   *evidence.Body
}

func newBodies(redactor *mask.Redactor) bodies {
	return bodies{redactor: redactor, requests: map[string]*request{}, due: map[string]bool{}, frames: capped[frame]{limit: maxFrames}}
}

// follow takes any event, before the recorder does. open holds the requests that have not ended.
func (b *bodies) follow(event driver.Event, open map[string]*request) {
	switch e := event.(type) {
	case driver.RequestAnswered:
		if q := open[e.ID]; q != nil && driver.RecordsReply(q.Type, q.Method, e.Status) {
			if q.ResponseBody = (&evidence.Body{Note: driver.WhyUnread(e.Headers)}); q.ResponseBody.Note == "" {
				q.ResponseBody.Note = notEnded
			}
		}
	case driver.RequestEnded:
		if q := open[e.ID]; q != nil && q.ResponseBody != nil && q.ResponseBody.Note == notEnded {
			if q.ResponseBody.Note = "it was cut off"; e.Error == "" {
				q.ResponseBody.Note, b.due[e.ID] = notGiven, true
			}
		}
	}
}

const (
	notEnded = "it had not been seen to end"
	notGiven = "it could not be read"
)

// expect notes a request that has started, so that its bodies find it after it has ended.
func (b *bodies) expect(id string, q *request) {
	if q == nil || !keepsHeaders(q.Type) {
		return
	}
	if len(b.requests) >= 2*maxRequests {
		for old, request := range b.requests {
			if request.done && request.Type != "websocket" && !b.due[old] {
				delete(b.requests, old)
			}
		}
	}
	b.requests[id] = q
}

func (b *bodies) read(e driver.BodyRead, body *evidence.Body) {
	q := b.requests[e.ID]
	switch {
	case q == nil:
	case !e.Reply && e.Failed:
		q.RequestBody = &evidence.Body{Note: notGiven}
	case !e.Reply:
		q.RequestBody = b.hold(body)
	case !e.Failed && q.ResponseBody != nil:
		q.ResponseBody = b.hold(body)
	}
	if e.Reply {
		delete(b.due, e.ID)
	}
}

func (b *bodies) addFrame(at time.Duration, e driver.SocketFrame, body *evidence.Body) {
	if socket := b.requests[e.ID]; socket != nil {
		b.frames.add(frame{socket, at, e.Sent, b.hold(body)})
	}
}

// hold counts a body against the attempt's cap, and makes room for it.
func (b *bodies) hold(body *evidence.Body) *evidence.Body {
	if body == nil || body.Text == "" {
		return body
	}
	b.held, b.bytes = append(b.held, body), b.bytes+len(body.Text)+bodyOverhead
	for ; b.bytes > maxBodyBytes; b.held = b.held[1:] {
		oldest := b.held[0]
		if oldest.SHA256 == "" {
			// The hash of a short body as it was sent would let a password in it be guessed.
			oldest.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(b.redactor.Mask(oldest.Text))))
		}
		b.bytes -= len(oldest.Text) + bodyOverhead
		oldest.Text, oldest.Note = "", "it made room for later ones"
		b.dropped++
	}
	return body
}

// finish hands the frames to their sockets, and says what was left out.
func (b *bodies) finish() (caps []string) {
	for _, f := range b.frames.list() {
		recorded := evidence.SocketFrame{AtMS: f.at.Milliseconds(), Sent: f.sent}
		if f.body != nil {
			recorded.Body = *f.body
		}
		f.socket.Frames = append(f.socket.Frames, recorded)
	}
	if b.frames.dropped > 0 {
		caps = append(caps, fmt.Sprintf("%d WebSocket frames were left out: the cap is %d, from the start and the end", b.frames.dropped, maxFrames))
	}
	if b.dropped > 0 {
		caps = append(caps, fmt.Sprintf("the first %d bodies and frames keep only their hash: the cap is %s", b.dropped, humanize.IBytes(maxBodyBytes)))
	}
	*b = newBodies(b.redactor)
	return caps
}

// bodyOf prepares the body that an event carries, if any. That takes time, so it is done outside the recorder's lock.
func bodyOf(event driver.Event) *evidence.Body {
	switch e := event.(type) {
	case driver.BodyRead:
		return evidence.NewBody(e.Data)
	case driver.SocketFrame:
		return evidence.NewBody(e.Data)
	}
	return nil
}

// AwaitBodies briefly waits for the bodies of the replies that have ended. Call it before the pages of an attempt
// that is likely to be kept are closed.
func (r *Recorder) AwaitBodies(ctx context.Context) {
	briefly, cancel := context.WithTimeout(ctx, bodyWait)
	defer cancel()
	_ = r.Await(briefly, func() bool { // one that is late has its note
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.bodies.due) == 0
	})
}
