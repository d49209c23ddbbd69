package chromium

import (
	_ "embed" // a script
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// A WebSocket's handshake cannot be paused like other requests. It gets only the extra headers that the page has for
// every origin. So the page is stopped in the debugger just before and after it opens a socket to the app, and has
// those headers only in between, when it can make no other request.

//go:embed scripts/socket-headers.js
var socketHeadersScript string

// socketHeaders lists the commands that have a target stop around its sockets; none if there are no headers to add.
func socketHeaders(o driver.Options) []proto.Request {
	if len(o.Headers) == 0 || len(o.OwnOrigins) == 0 {
		return nil
	}
	origins, _ := json.Marshal(o.OwnOrigins)
	return []proto.Request{
		proto.DebuggerEnable{}, proto.PageAddScriptToEvaluateOnNewDocument{Source: fmt.Sprintf("(%s)(%s)", socketHeadersScript, origins)},
	}
}

type debuggerPause struct {
	CallFrames []struct{ FunctionName string }
}

// stopped also lets the page go on from a debugger statement of its own.
func (t *target) stopped(e debuggerPause) {
	headers := map[string]string{}
	if len(e.CallFrames) > 0 && e.CallFrames[0].FunctionName == "retrialBeforeSocket" {
		headers = t.session.options.Headers
	}
	t.send(command{"Network.setExtraHTTPHeaders", map[string]any{"headers": headers}}, proto.DebuggerResume{})
}
