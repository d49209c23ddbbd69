package attempt

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"retrial/evidence"
)

const (
	// maxLogLines is how many of the web servers' latest lines a run remembers at least.
	maxLogLines = 5000
	// maxServerLines is how many of them one attempt keeps, from its end.
	maxServerLines = 500
	maxServerName  = 60
)

// ServerLog holds what the run's web servers have printed lately. The zero value is ready, and it is safe for concurrent use.
type ServerLog struct {
	mu    sync.Mutex
	lines []*serverLine
	open  map[string]*serverLine // by server: the line that has no end yet
}

type serverLine struct {
	at     time.Time
	server string
	text   []byte
}

// Writer returns where the server with this command prints.
func (l *ServerLog) Writer(command string) io.Writer { return serverWriter{l, command} }

type serverWriter struct {
	log     *ServerLog
	command string
}

func (w serverWriter) Write(data []byte) (int, error) {
	l := w.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[string]*serverLine{}
	}
	for piece := range bytes.Lines(data) {
		line := l.open[w.command]
		if line == nil {
			line = &serverLine{server: w.command}
			l.lines, l.open[w.command] = append(l.lines, line), line
		}
		if line.at = time.Now(); len(line.text) <= maxText {
			line.text = append(line.text, piece...)
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			delete(l.open, w.command)
		}
	}
	if len(l.lines) > 2*maxLogLines {
		l.lines = slices.Clone(l.lines[len(l.lines)-maxLogLines:])
	}
	return len(data), nil
}

// since returns the lines that were printed after start, and a note if the first of them are left out.
func (l *ServerLog) since(start time.Time) (messages []evidence.Message, caps []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range slices.Backward(l.lines) {
		text := string(bytes.TrimRight(line.text, " \r\n"))
		if line.at.Before(start) || text == "" {
			continue
		}
		if len(messages) == maxServerLines {
			caps = []string{fmt.Sprintf("only the last %d lines of the web servers' output are kept", maxServerLines)}
			break
		}
		messages = append(messages, message(line.at.Sub(start), "server", text, Shorten(line.server, maxServerName)))
	}
	slices.Reverse(messages)
	return messages, caps
}
