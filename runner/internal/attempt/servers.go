package attempt

import (
	"context"
	"strings"
	"sync"
	"time"

	"retrial/classify"
)

// deathNews is how long after a web server's last word its exit may become known.
const deathNews = time.Second

// Servers follows the lives of the web servers that a run has started. The zero value is ready, and it is safe for
// concurrent use.
type Servers struct {
	Output ServerLog

	mu     sync.Mutex
	alive  int
	deaths []death
	next   chan struct{} // closed at the next death
}

type death struct {
	at  time.Time
	how string
}

// Started notes a server that is running.
func (s *Servers) Started() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.alive++; s.next == nil {
		s.next = make(chan struct{})
	}
}

// Died notes that one of them has ended without being asked to, such as with "exit status 1".
func (s *Servers) Died(how string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alive--
	s.deaths = append(s.deaths, death{time.Now(), how})
	if s.next != nil {
		close(s.next)
	}
	s.next = make(chan struct{})
}

// diedSince returns how the first server that has died since a time ended, or "".
func (s *Servers) diedSince(since time.Time) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.deaths {
		if d.at.After(since) {
			return d.how
		}
	}
	return ""
}

// nextDeath returns a channel that is closed when a server dies, or nil if none is alive.
func (s *Servers) nextDeath() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.alive <= 0 {
		return nil
	}
	return s.next
}

// deadServer says that a web server died after it had taken a request of this attempt, or returns "".
func (r *Recorder) deadServer() string {
	if r.settings.Servers == nil {
		return ""
	}
	for _, q := range r.requests.list() {
		refused := strings.Contains(strings.ToUpper(q.Error), "REFUSED")
		if !refused && !q.Background && !r.fact(q).IsGatewayError() {
			if how := r.settings.Servers.diedSince(r.start.Add(q.Start)); how != "" {
				return "a web server of the run died while it served this test (" + how + ")"
			}
			break
		}
	}
	return ""
}

// awaitServerNews gives a server that may just have died the time to be seen dead.
func (r *Recorder) awaitServerNews(ctx context.Context, s *State) {
	if r.settings.Servers == nil {
		return
	}
	next := r.settings.Servers.nextDeath()
	if next != nil && r.Facts(s.page).DeadServer == "" {
		select {
		case <-next:
		case <-time.After(deathNews):
		case <-ctx.Done():
		}
	}
	s.facts.DeadServer = r.Facts(s.page).DeadServer
}

func isUnreachable(f classify.Facts) bool { return classify.FindCause(f).Cause == classify.Unreachable }
