// Package browsers starts the browsers of a run, and replaces those that die or hang.
package browsers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"retrial/runner/internal/driver"
)

// How long a browser gets to open a context before it counts as hung.
const (
	openTimeout        = 30 * time.Second
	openProcessTimeout = 2 * time.Minute
)

// NeverStarted is the error of a browser that has not come up once, so that trying again is pointless.
type NeverStarted struct{ error }

// Pool keeps the processes of one browser running, one for each lane of workers. It starts each when it is first
// needed. A lane whose process cannot be started shares that of another lane. It is safe for concurrent use.
type Pool struct {
	launch driver.Launch
	start  func(context.Context, driver.Launch) (driver.Browser, error)
	lanes  []lane

	// These are the health of the browser as a whole. They are the same for every lane.
	started           atomic.Bool
	failure           atomic.Pointer[NeverStarted]
	processPerContext atomic.Bool
}

type lane struct {
	mu      sync.Mutex // held while the process starts
	browser driver.Browser
	failure error // of the last start
}

// NewPool starts nothing yet.
func NewPool(launch driver.Launch, lanes int) *Pool {
	return &Pool{launch: launch, start: Start, lanes: make([]lane, lanes)}
}

// ContextsAreCheap reports whether the browser is known to hold many contexts in one process.
func (p *Pool) ContextsAreCheap() bool { return p.started.Load() && !p.processPerContext.Load() }

// Open has open make a context on a lane's browser. If that browser has died or hangs, it is replaced and open is
// called again, so that it costs no test an attempt.
func (p *Pool) Open(ctx context.Context, lane int, open func(context.Context, driver.Browser) error) (err error) {
	var browser, hung driver.Browser
	for range 3 {
		if browser, err = p.get(ctx, lane, hung); err != nil {
			return err
		}
		timeout := openTimeout
		if p.processPerContext.Load() {
			timeout = openProcessTimeout
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		err = open(limited, browser)
		cancel()
		switch {
		case err == nil || ctx.Err() != nil:
			return err
		case errors.Is(err, context.DeadlineExceeded):
			hung = browser
		}
		p.launch.Log.Warn().Err(err).Str("browser", p.launch.Name).Int("lane", lane).Msg("a context did not open")
	}
	return fmt.Errorf("%s did not open a page: %w", p.launch.Name, err)
}

// get returns a live browser other than hung, which may be nil: the lane's own, or else that of another lane.
func (p *Pool) get(ctx context.Context, own int, hung driver.Browser) (browser driver.Browser, err error) {
	if failure := p.failure.Load(); failure != nil {
		return nil, failure
	}
	for i := range p.lanes {
		if browser, err = p.use(ctx, &p.lanes[(own+i)%len(p.lanes)], hung); err == nil || ctx.Err() != nil {
			return browser, err
		}
	}
	// A remote browser may only be out of reach for a moment.
	if !p.started.Load() && p.launch.Connect == "" {
		p.failure.CompareAndSwap(nil, &NeverStarted{err})
		return nil, p.failure.Load()
	}
	for i := range p.lanes { // no lane works, so each gets another try at the next attempt
		p.lanes[i].mu.Lock()
		p.lanes[i].failure = nil
		p.lanes[i].mu.Unlock()
	}
	return nil, err
}

func (p *Pool) use(ctx context.Context, l *lane, hung driver.Browser) (driver.Browser, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.browser != nil && l.browser != hung && l.browser.Alive():
		return l.browser, nil
	case l.failure != nil || ctx.Err() != nil:
		return nil, cmp.Or(ctx.Err(), l.failure)
	case l.browser != nil:
		l.browser.Close()
		l.browser = nil
	}
	browser, err := p.start(ctx, p.launch)
	if err != nil {
		p.launch.Log.Warn().Err(err).Str("browser", p.launch.Name).Msg("a browser did not start")
		if ctx.Err() == nil {
			l.failure = err
		}
		return nil, err
	}
	_, perContext := browser.(driver.ProcessPerSession)
	p.processPerContext.Store(perContext)
	p.started.Store(true)
	l.browser = browser
	return browser, nil
}

// Close ends the browsers, and with them whatever context is still open or closing.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	for i := range p.lanes {
		closing.Go(func() {
			l := &p.lanes[i]
			l.mu.Lock()
			defer l.mu.Unlock()
			if l.browser != nil {
				l.browser.Close()
			}
		})
	}
	closing.Wait()
}
