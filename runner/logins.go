package runner

import (
	"context"
	"sync"

	"retrial/runner/internal/driver"
)

// loggedIn is what a login flow left behind.
type loggedIn struct {
	state driver.State
	saved map[string]string
}

type loginKey struct {
	cell *cell
	flow string
}

// logins has each login flow pass once for each browser and device. The state stays in memory.
type logins struct {
	mu      sync.Mutex
	done    map[loginKey]*loggedIn
	running map[loginKey]chan struct{}
}

// known returns the job's login if it has been made. ready is false if the job needs one that has not.
func (l *logins) known(j *job) (login *loggedIn, ready bool) {
	if j.spec.Login == nil {
		return nil, true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	login = l.done[loginKey{j.cell, j.spec.Login.Key}]
	return login, login != nil
}

// claim returns the job's login, waiting while another job makes it. If it returns nil for a job that needs one,
// that job must make it, and pass the result to release: nil, and the next job tries. Only release's first
// call counts.
func (l *logins) claim(ctx context.Context, j *job) (login *loggedIn, release func(*loggedIn)) {
	for j.spec.Login != nil && ctx.Err() == nil {
		key := loginKey{j.cell, j.spec.Login.Key}
		l.mu.Lock()
		if l.done == nil {
			l.done, l.running = map[loginKey]*loggedIn{}, map[loginKey]chan struct{}{}
		}
		login = l.done[key]
		other := l.running[key]
		if login == nil && other == nil {
			l.running[key] = make(chan struct{})
			l.mu.Unlock()
			var once sync.Once
			return nil, func(made *loggedIn) { once.Do(func() { l.finish(key, made) }) }
		}
		l.mu.Unlock()
		if login != nil {
			break
		}
		select {
		case <-other:
		case <-ctx.Done():
		}
	}
	return login, func(*loggedIn) {}
}

func (l *logins) finish(key loginKey, made *loggedIn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.done[key] = made
	close(l.running[key])
	delete(l.running, key)
}
