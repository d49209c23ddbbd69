package pwdriver

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"retrial/runner/internal/driver"
)

// fleet gives each open session a stock Firefox of its own, and reuses it for later ones. Sessions cannot share
// one: it has a single focus, so that one test's click would blur another's field, and it exits whole when one
// of its renderers dies.
type fleet struct {
	first *browser // for what all members have in common

	mu       sync.Mutex
	members  []*member
	starting int
	ended    bool
	released chan struct{}   // closed and replaced whenever a member becomes idle
	life     context.Context // of members that are starting
	end      context.CancelFunc
	work     sync.WaitGroup // members that are starting or being stopped
}

type member struct {
	*browser
	busy    bool
	closing bool
}

func newFleet(first *browser) *fleet {
	f := &fleet{first: first, members: []*member{{browser: first}}, released: make(chan struct{})}
	f.life, f.end = context.WithCancel(context.Background())
	return f
}

func (f *fleet) StartsAProcessPerSession() {}

func (f *fleet) NewSession(ctx context.Context, options driver.Options, listener driver.Listener) (driver.Session, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m, err := f.acquire(ctx, options.ColorScheme)
	if err != nil {
		return nil, err
	}
	s, err := m.NewSession(ctx, options, listener)
	if err != nil {
		if ctx.Err() != nil {
			m.unusable.Store(true) // the session may yet open
		}
		f.release(m, func() {})
		return nil, err
	}
	return &lease{Session: s, close: sync.OnceFunc(func() { f.release(m, s.Close) })}, nil
}

type lease struct {
	driver.Session
	close func()
}

func (l *lease) Close() { l.close() }

// acquire takes an idle member, or waits for one whose session is closing, or else starts another. A session
// is often closed just as the next is asked for, so it looks twice before it pays for a start.
func (f *fleet) acquire(ctx context.Context, colorScheme string) (*member, error) {
	for looked := false; f.Alive(); looked = true {
		f.mu.Lock()
		m, closing := f.take(colorScheme)
		grow := m == nil && !closing && looked && !f.ended
		if grow {
			f.starting++
			f.work.Add(1)
		}
		released := f.released
		f.mu.Unlock()
		if m != nil {
			return m, nil
		} else if grow {
			return f.grow(ctx, colorScheme)
		}
		select {
		case <-released:
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, driver.ErrGone
}

// take must be called with f.mu held.
func (f *fleet) take(colorScheme string) (idle *member, closing bool) {
	for _, m := range f.members {
		if cmp.Or(m.launch.ColorScheme, "light") != cmp.Or(colorScheme, "light") {
			continue
		}
		if !m.busy {
			m.busy = true
			return m, false
		}
		closing = closing || m.closing
	}
	return nil, closing
}

func (f *fleet) grow(ctx context.Context, colorScheme string) (*member, error) {
	defer f.work.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.life, cancel)()
	l := f.first.launch
	l.ColorScheme = colorScheme
	b, err := startBrowser(ctx, f.first.installation, l)

	f.mu.Lock()
	defer f.mu.Unlock()
	f.starting--
	if f.ended {
		if err == nil {
			f.work.Go(b.Close)
		}
		return nil, driver.ErrGone
	}
	if err != nil {
		return nil, err
	}
	m := &member{browser: b, busy: true}
	f.members = append(f.members, m)
	return m, nil
}

func (f *fleet) release(m *member, closeSession func()) {
	f.mu.Lock()
	m.closing = true
	f.mu.Unlock()
	closeSession()

	f.mu.Lock()
	defer f.mu.Unlock()
	m.busy, m.closing = false, false
	close(f.released)
	f.released = make(chan struct{})
	if m.unusable.Load() && !f.ended {
		f.members = slices.DeleteFunc(f.members, func(other *member) bool { return other == m })
		f.work.Go(m.Close)
	}
}

// Alive is false, for good, once the last member has died.
func (f *fleet) Alive() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended {
		return false
	}
	died := false
	f.members = slices.DeleteFunc(f.members, func(m *member) bool {
		if m.Alive() {
			return false
		}
		died = true
		f.work.Go(m.Close)
		return true
	})
	f.ended = died && len(f.members) == 0 && f.starting == 0
	return !f.ended
}

func (f *fleet) Version() string                   { return f.first.Version() }
func (f *fleet) Ignores(o driver.Options) []string { return f.first.Ignores(o) }

func (f *fleet) Close() {
	f.mu.Lock()
	for _, m := range f.members {
		f.work.Go(m.Close)
	}
	f.members, f.ended = nil, true
	f.mu.Unlock()
	f.end()
	f.work.Wait()
}
