package bridge

import (
	"bufio"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"retrial/runner/internal/trial"
)

const (
	maxLine = 64 << 20 // room for the plan of a huge suite, or a screenshot
	// drainFor is how long connections may stay open after Playwright has exited.
	drainFor = 500 * time.Millisecond
)

// peer is the connection of one Node process or thread.
type peer struct {
	conn net.Conn
	gone chan struct{}

	mu      sync.Mutex
	answers map[int]chan message // by the question during which the engine was called
}

func (p *peer) send(r reply) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = json.NewEncoder(p.conn).Encode(r) // a process that has died needs no reply
}

// engine returns the way to the page that a script's question is about. It works until the question is answered.
func (p *peer) engine(ask int) func(method string, argument, result any) error {
	return func(method string, argument, result any) error {
		answer := make(chan message, 1)
		p.mu.Lock()
		p.answers[ask] = answer
		p.mu.Unlock()
		p.send(reply{Ask: ask, Method: method, Argument: argument})
		select {
		case m := <-answer:
			if m.Error != "" {
				return errors.New(firstLine(m.Error))
			}
			if result == nil || m.Result == nil {
				return nil
			}
			return json.Unmarshal(m.Result, result)
		case <-p.gone:
			return errors.New("the worker is gone")
		}
	}
}

func (p *peer) answered(m message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer := p.answers[m.Ask]; answer != nil {
		delete(p.answers, m.Ask)
		answer <- m
	}
}

// serve takes connections until hangUp is called, which returns when all that was sent has been dealt with.
func (r *run) serve(listener net.Listener) (hangUp func()) {
	over, end := context.WithCancel(context.Background())
	r.peers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			r.peers.Go(func() {
				// Shutting the reading half lets what has arrived be read, however long that takes.
				defer context.AfterFunc(over, func() { _ = conn.(*net.TCPConn).CloseRead() })()
				r.listen(&peer{conn: conn, gone: make(chan struct{}), answers: map[int]chan message{}}, over.Done())
			})
		}
	})
	return func() {
		_ = listener.Close()
		defer time.AfterFunc(drainFor, end).Stop()
		r.peers.Wait()
		end()
	}
}

func (r *run) listen(p *peer, over <-chan struct{}) {
	defer p.conn.Close()
	defer close(p.gone)
	lines := bufio.NewScanner(p.conn)
	lines.Buffer(nil, maxLine)
	if !lines.Scan() || subtle.ConstantTimeCompare(lines.Bytes(), []byte(r.token)) != 1 {
		return
	}
	for lines.Scan() {
		var m message
		// A field of an unexpected type, from an unknown version of Playwright, leaves the others usable.
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			r.settings.Log.Debug().Err(err).Str("type", m.Type).Msg("a message from Playwright was not understood")
		}
		r.settings.Log.Trace().Str("type", m.Type).Str("attempt", m.Attempt).Int("bytes", len(lines.Bytes())).Msg("from Playwright")
		switch {
		case m.Type == "answer":
			p.answered(m)
		case m.Attempt == "":
			r.fromProcess(p, m)
		default:
			// A worker's first words can overtake the reporter's plan.
			select {
			case <-r.planned:
			case <-over:
			}
			r.fromWorker(p, m)
		}
	}
}

// fromProcess handles a message that belongs to no attempt.
func (r *run) fromProcess(p *peer, m message) {
	answer := reply{Ask: m.Ask}
	switch m.Type {
	case "reporter":
		if !r.admit(p) {
			return
		}
	case "plan":
		r.begin(m.Plan)
	case "result":
		var res result
		_ = json.Unmarshal(m.Result, &res)
		answer.Retry = r.ended(res)
	case "error":
		r.outsideTests(m)
	case "notice":
		r.notice(m.Text)
	case "serverStarted":
		r.withSession(func(s *trial.Session) { s.Servers().Started() })
	case "serverDied":
		r.withSession(func(s *trial.Session) { s.Servers().Died(m.Text) })
	case "serverPrinted":
		r.withSession(func(s *trial.Session) { _, _ = io.WriteString(s.Servers().Output.Writer(m.Source), m.Text) })
	case "variables":
		r.withSession(func(s *trial.Session) {
			for name, value := range m.Variables {
				s.SawVariable(name, value)
			}
		})
	case "mayHoldSecrets":
		r.withSession(func(s *trial.Session) { s.Redactor().Learn(m.Text) })
	case "secret":
		r.withSession(func(s *trial.Session) { s.Redactor().Add(m.Text) })
	case "fault":
		r.settings.Log.Warn().Str("stack", m.Text).Msg("a script of the bridge failed")
		r.notice("some evidence may be missing, because retrial failed to follow Playwright: " + firstLine(m.Text))
	default:
		r.note(m)
	}
	if m.Ask != 0 {
		p.send(answer)
	}
}

// admit accepts the reporter, unless the run has been stopped. Left unanswered, it starts nothing before it is killed.
func (r *run) admit(reporter *peer) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if closed(r.stopping) {
		return false
	}
	r.reporter = reporter
	return true
}

// note remembers what is needed only when the run stops or ends.
func (r *run) note(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch m.Type {
	case "end":
		r.status = m.Text
	case "missing":
		r.missing[m.Hook] = true
	case "child":
		if r.children[m.PID] = true; !m.Alive {
			delete(r.children, m.PID)
		}
	}
}
