package pwdriver

import (
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// onSocket follows a WebSocket in the browsers for which Playwright reports them.
func (p *page) onSocket(socket pw.WebSocket) {
	s := p.session
	s.mu.Lock()
	id := s.newID()
	s.mu.Unlock()
	s.emit(driver.SocketStarted(id, p.id, socket.URL()))
	s.emit(driver.SocketOpened(id))
	socket.OnFrameSent(func(data []byte) { s.emit(driver.SocketFrame{ID: id, Sent: true, Data: data}) })
	socket.OnFrameReceived(func(data []byte) { s.emit(driver.SocketFrame{ID: id, Data: data}) })
	socket.OnSocketError(func(message string) {
		for _, event := range driver.SocketFailed(id, message) {
			s.emit(event)
		}
	})
	socket.OnClose(func(pw.WebSocket) { s.emit(driver.RequestEnded{ID: id}) })
}

// AsSocket corrects a WebSocket's handshake that stock Firefox reports as a request for a document.
func AsSocket(e driver.RequestStarted) driver.RequestStarted {
	if e.Headers["sec-websocket-version"] != "" {
		e.Type, e.Main, e.HandshakeOnly = "websocket", false, true
		e.URL = "ws" + strings.TrimPrefix(strings.TrimPrefix(e.URL, "http"), "ws")
	}
	return e
}
