package attempt

import (
	"slices"
	"time"

	"retrial/classify"
	"retrial/runner/internal/driver"
)

// HasSockets reports whether the attempt has opened a WebSocket, so that driver.CutSockets is worth asking.
func (s *State) HasSockets() bool {
	return slices.ContainsFunc(s.facts.Requests, func(q classify.Request) bool { return q.Kind == classify.Socket })
}

// NoteCutSockets takes what driver.CutSockets gave on the state's page.
func (r *Recorder) NoteCutSockets(s *State, sockets []driver.CutSocket) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.facts.Requests = slices.Clone(s.facts.Requests)
	for _, socket := range sockets {
		at := r.Now() - time.Duration(socket.AgoMS)*time.Millisecond
		for _, q := range slices.Backward(r.requests.list()) {
			// A socket that the page opens on hearing of the cut seems to begin a little before it, and has not ended.
			reopened := q.Start > at-messageDelay && (r.isOpen(q) || q.Error != "" || classify.IsErrorStatus(q.Status))
			if q.Type != "websocket" || q.URL != Shorten(socket.URL, maxText) || q.Start > at || q.Status == 0 || reopened {
				continue
			}
			q.Error, q.inNetwork, q.cancelled, q.End = "cut off with no close frame", true, false, max(at, q.Start)
			if i := slices.IndexFunc(s.facts.Requests, func(f classify.Request) bool { return f.Start == q.Start && f.URL == q.URL }); i >= 0 {
				fact := r.fact(q)
				fact.Stale = s.facts.Requests[i].Stale
				s.facts.Requests[i] = fact
			}
			break
		}
	}
}

func (r *Recorder) isOpen(q *request) bool {
	for _, open := range r.open {
		if open == q {
			return true
		}
	}
	return false
}
