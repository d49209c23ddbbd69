package driver

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"retrial/classify"
)

const (
	// MaxBodyRead is the size of the largest body that is taken from a browser.
	MaxBodyRead = 2 << 20
	// BodyDeadline is how long a browser is given to hand over a body that it has already.
	BodyDeadline = 10 * time.Second
)

// BodyRead is the body of a request or of its reply. It may come after the request's end. One comes for each request
// that has a body and that RecordsRequest, and for each reply that has arrived whole and that ReadsReply.
type BodyRead struct {
	ID    string
	Reply bool
	Data  []byte
	// Failed means that there is a body, and that the browser did not give it.
	Failed bool
}

// SocketFrame is a message of the WebSocket whose handshake is the request with this ID.
type SocketFrame struct {
	ID   string
	Sent bool // by the page
	Data []byte
}

// CookiesSeen is a Cookie or a Set-Cookie header that the browser leaves out of a request's other headers.
type CookiesSeen struct{ Header string }

func (BodyRead) event()    {}
func (SocketFrame) event() {}
func (CookiesSeen) event() {}

// RecordsRequest reports whether a request is a fetch, an XHR or a form post, whose bodies are recorded.
func RecordsRequest(resourceType, method string) bool {
	return resourceType == "fetch" || resourceType == "xhr" || resourceType == "document" && method != http.MethodGet
}

// RecordsReply reports whether a reply may have a body that is recorded. That of an error page is, too.
func RecordsReply(resourceType, method string, status int) bool {
	isError := classify.IsErrorStatus(status)
	hasBody := method != http.MethodHead && (isError || classify.IsSuccess(status) && status != http.StatusNoContent)
	return hasBody && (RecordsRequest(resourceType, method) || resourceType == "document" && isError)
}

// WhyUnread says why the body of a reply with these headers is left alone. It is empty for one that is read.
func WhyUnread(headers map[string]string) string {
	for _, stream := range []string{"text/event-stream", "multipart/x-mixed-replace", "audio/", "video/"} {
		if strings.HasPrefix(strings.ToLower(headers["content-type"]), stream) {
			return "it is a stream, or audio or video"
		}
	}
	if size, _ := strconv.ParseUint(headers["content-length"], 10, 64); size > MaxBodyRead {
		return fmt.Sprintf("it has %s, and no body above %s is read", humanize.IBytes(size), humanize.IBytes(MaxBodyRead))
	}
	return ""
}

// ReadsReply reports whether a driver takes the body of a reply from its browser.
func ReadsReply(resourceType, method string, status int, headers map[string]string) bool {
	return RecordsReply(resourceType, method, status) && WhyUnread(headers) == ""
}
