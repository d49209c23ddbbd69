package chromium

import (
	"context"
	"encoding/base64"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

const (
	// bufferedBytes is how much of a page's replies the browser holds for us. Each is taken as soon as it has ended.
	bufferedBytes = 16 * driver.MaxBodyRead
	// quietBeforeRead is how long an error reply that reports no end must be silent to count as whole.
	quietBeforeRead = 50 * time.Millisecond
)

func watchNetwork() proto.Request {
	return proto.NetworkEnable{
		MaxTotalBufferSize: new(bufferedBytes), MaxResourceBufferSize: new(driver.MaxBodyRead), MaxPostDataSize: new(driver.MaxBodyRead),
	}
}

// keepReplies has the browser hold replies outside the page. Otherwise one is lost when the page navigates as soon as
// it comes, as after a sign-in, and when the page never reads it. An older browser refuses the command, harmlessly.
type keepReplies struct {
	MaxTotalBufferSize    int `json:"maxTotalBufferSize"`
	MaxResourceBufferSize int `json:"maxResourceBufferSize"`
}

func (keepReplies) ProtoReq() string { return "Network.configureDurableMessages" }

// sentBody is the part of a request's description that tells of its body.
type sentBody struct {
	HasPostData     bool
	PostDataEntries []struct{ Bytes []byte }
}

// readRequestBody reports what a request sends. The browser includes it in its event, unless a Blob or a stream holds it.
func (t *target) readRequestBody(r *request, requestID string, sent sentBody, headers map[string]string) {
	if !sent.HasPostData || !driver.RecordsRequest(r.kind, r.method) {
		return
	}
	var data []byte
	for _, entry := range sent.PostDataEntries {
		data = append(data, entry.Bytes...)
	}
	if len(data) > 0 || !mayHoldText(headers["content-type"]) {
		t.emit(driver.BodyRead{ID: r.id, Data: data, Failed: len(data) == 0})
		return
	}
	go t.readBody(driver.BodyRead{ID: r.id}, proto.NetworkGetRequestPostData{RequestID: proto.NetworkRequestID(requestID)})
}

// mayHoldText keeps the upload of a file, whose size is not known, from being asked for.
func mayHoldText(contentType string) bool {
	for _, part := range []string{"json", "text/", "xml", "form", "graphql"} {
		if strings.Contains(contentType, part) {
			return true
		}
	}
	return false
}

func (t *target) readReply(r *request, requestID string) {
	t.readBody(driver.BodyRead{ID: r.id, Reply: true}, proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(requestID)})
}

// readReplyWhenQuiet is for the error reply of a fetch. If it must not be cached and the page does not read it, the
// browser never reports its end.
func (t *target) readReplyWhenQuiet(r *request, requestID string) {
	if r.quiet == nil {
		r.quiet = time.AfterFunc(quietBeforeRead, func() { t.readReply(r, requestID) })
	}
	r.quiet.Reset(quietBeforeRead)
}

func (t *target) readBody(event driver.BodyRead, command proto.Request) {
	ctx, cancel := context.WithTimeout(t.session.life, driver.BodyDeadline)
	defer cancel()
	var result struct {
		Body, PostData string
		Base64Encoded  bool
	}
	err := t.call(ctx, command, &result)
	if event.Data = []byte(result.Body + result.PostData); err == nil && result.Base64Encoded {
		event.Data, err = base64.StdEncoding.DecodeString(string(event.Data))
	}
	event.Failed = err != nil
	t.emit(event)
}

// cookiesSeen takes the headers as they were on the wire.
func (t *target) cookiesSeen(e struct{ Headers map[string]string }) {
	for name, value := range e.Headers {
		if strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie") {
			t.emit(driver.CookiesSeen{Header: value})
		}
	}
}

type frameEvent struct {
	RequestID string
	Response  struct {
		Opcode      int
		PayloadData string
	}
}

func (t *target) frameSent(e frameEvent)     { t.emitFrame(e, true) }
func (t *target) frameReceived(e frameEvent) { t.emitFrame(e, false) }

func (t *target) emitFrame(e frameEvent, sent bool) {
	const textOpcode = 1
	data := []byte(e.Response.PayloadData)
	if e.Response.Opcode != textOpcode {
		data, _ = base64.StdEncoding.DecodeString(e.Response.PayloadData) // the browser encoded it
	}
	t.emit(driver.SocketFrame{ID: e.RequestID, Sent: sent, Data: data})
}
