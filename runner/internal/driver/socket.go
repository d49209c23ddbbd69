package driver

import (
	_ "embed"
	"net/http"
	"regexp"
	"strconv"
)

// A WebSocket is reported as a request of the type "websocket", which is answered by its handshake and ends when it closes.

//go:embed scripts/sockets.js
var socketScript string

// SocketScript is run first in each document, so that CutSockets can be asked.
func SocketScript() string { return "(" + socketScript + ")()" }

// CutSockets is an expression for Frame.Evaluate that gives a list of CutSocket.
const CutSockets = `globalThis[Symbol.for("retrial.cutSockets")]?.() ?? []`

// CutSocket is a WebSocket that ended without a close frame.
type CutSocket struct {
	URL   string
	AgoMS int64
}

// SocketStarted is the event for a new WebSocket.
func SocketStarted(id, page, url string) RequestStarted {
	return RequestStarted{ID: id, Page: page, Method: http.MethodGet, URL: url, Type: "websocket"}
}

// SocketOpened is the event for a handshake that has succeeded. Playwright does not report that, so there it is
// sent at once, and taken back by SocketFailed.
func SocketOpened(id string) RequestAnswered {
	return RequestAnswered{ID: id, Status: http.StatusSwitchingProtocols}
}

var (
	handshakeStatus = regexp.MustCompile(`(?:Unexpected response code)?: (\d{3})$`)
	handshakeError  = regexp.MustCompile(`net::ERR_\w+`)
	handshakeCutOff = regexp.MustCompile(`Connection closed before receiving a handshake response`)
	closedEarly     = regexp.MustCompile(`WebSocket is closed before the connection is established`)
)

// SocketFailed returns the events for a WebSocket that failed with this message of the browser's.
func SocketFailed(id, message string) []Event {
	answer, end := RequestAnswered{ID: id}, RequestEnded{ID: id, Error: message, Cancelled: closedEarly.MatchString(message)}
	if match := handshakeStatus.FindStringSubmatch(message); match != nil {
		answer.Status, _ = strconv.Atoi(match[1])
		end.Error = ""
	} else if code := handshakeError.FindString(message); code != "" {
		end.Error = code
	} else if handshakeCutOff.MatchString(message) {
		end.Error = "net::ERR_CONNECTION_CLOSED"
	}
	return []Event{answer, end}
}
