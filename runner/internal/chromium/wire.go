package chromium

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/coder/websocket"
	"github.com/rs/zerolog"

	"retrial/runner/internal/driver"
)

// wire carries protocol messages to and from a browser.
type wire interface {
	read() ([]byte, error)
	write([]byte) error
	close()
}

// pipe is Chromium's NUL-framed debugging pipe.
type pipe struct {
	in, out *os.File
	reader  *bufio.Reader
}

func newPipe(in, out *os.File) *pipe { return &pipe{in, out, bufio.NewReaderSize(in, 64<<10)} }

func (p *pipe) read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p *pipe) close() { _, _ = p.in.Close(), p.out.Close() }

type socket struct{ conn *websocket.Conn }

// dial connects to a browser's WebSocket, or to the one that its HTTP endpoint names.
func dial(ctx context.Context, address string) (wire, error) {
	if strings.HasPrefix(address, "http") {
		var err error
		if address, err = socketAddress(ctx, address); err != nil {
			return nil, err
		}
	}
	conn, _, err := websocket.Dial(ctx, address, nil)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(256 << 20)
	return socket{conn}, nil
}

func socketAddress(ctx context.Context, endpoint string) (string, error) {
	u, err := url.Parse(endpoint)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(response.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("it is no CDP endpoint: /json/version answered %d and named no WebSocket", response.StatusCode)
	}
	return version.WebSocketDebuggerURL, nil
}

func (s socket) read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) close() { _ = s.conn.CloseNow() }

// transport adapts a wire to rod's client. Sending only queues, so a browser that has stopped reading blocks
// no caller.
type transport struct {
	wire    wire
	log     zerolog.Logger
	mu      sync.Mutex
	queue   [][]byte
	writing bool
}

func (t *transport) Send(message []byte) error {
	driver.Trace(t.log, "send", message)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = append(t.queue, message)
	if !t.writing {
		t.writing = true
		go t.flush()
	}
	return nil
}

func (t *transport) flush() {
	for {
		t.mu.Lock()
		messages := t.queue
		t.queue, t.writing = nil, len(messages) > 0
		t.mu.Unlock()
		if len(messages) == 0 {
			return
		}
		for _, message := range messages {
			if t.wire.write(message) != nil {
				t.wire.close()
			}
		}
	}
}

func (t *transport) Read() ([]byte, error) {
	message, err := t.wire.read()
	if err == nil && (len(message) == 0 || message[0] != '{' || !json.Valid(message)) {
		return nil, errors.New("the other end does not speak the DevTools protocol") // rod would panic
	}
	if err == nil {
		driver.Trace(t.log, "receive", message)
	}
	return message, err
}
