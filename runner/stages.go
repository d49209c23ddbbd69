package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/steps"
)

// prepareTimeout is how long a browser gets to open a context before it counts as hung.
func prepareTimeout(browser string) time.Duration {
	if browser == "firefox" {
		return 2 * time.Minute // it may have to start another process
	}
	return 30 * time.Second
}

// setting is what a stage is made for.
type setting struct {
	cell  *cell
	login *loggedIn
}

// spare is a stage that is being made, or has been, before any attempt has asked for it.
type spare struct {
	setting
	ready chan struct{}
	stage *steps.Stage
}

// stages hands out a fresh context for each attempt. Making one is most of a short test's cost, so the next
// ones are made while the tests run, and used ones are closed behind them.
type stages struct {
	run     *run
	ctx     context.Context
	cancel  context.CancelFunc
	hosts   map[string]*host
	ahead   int // how many spares there may be
	pending sync.WaitGroup

	mu     sync.Mutex
	spares []*spare
}

func newStages(ctx context.Context, r *run, workers int) *stages {
	s := &stages{run: r, hosts: map[string]*host{}, ahead: workers}
	s.ctx, s.cancel = context.WithCancel(ctx)
	if r.Headed {
		s.ahead = 0 // each would open a window
	}
	for _, name := range r.Browsers {
		s.hosts[name] = newHost(r.Options, name, r.session.Notice)
	}
	return s
}

func (s *stages) take(ctx context.Context, want setting) (*steps.Stage, error) {
	defer s.restock()
	s.mu.Lock()
	var found *spare
	if i := slices.IndexFunc(s.spares, func(p *spare) bool { return p.setting == want }); i >= 0 {
		found = s.spares[i]
		s.spares = slices.Delete(s.spares, i, i+1)
	}
	s.mu.Unlock()
	if found != nil {
		<-found.ready
		if found.stage != nil && found.stage.Fresh() {
			return found.stage, nil
		}
		s.drop(found)
	}
	return s.prepare(ctx, want)
}

// restock makes the spares match the jobs at the head of the queue.
func (s *stages) restock() {
	s.mu.Lock()
	defer s.mu.Unlock()
	unclaimed := s.spares
	s.spares = nil
	for _, j := range s.run.queue.peek(s.ahead) {
		if j.cell.browser == "firefox" {
			continue // a stock one holds a single context, so a spare would cost a whole browser
		}
		login, ready := s.run.logins.known(j)
		want := setting{j.cell, login}
		if i := slices.IndexFunc(unclaimed, func(p *spare) bool { return p.setting == want }); i >= 0 {
			s.spares = append(s.spares, unclaimed[i])
			unclaimed = slices.Delete(unclaimed, i, i+1)
		} else if ready && s.ctx.Err() == nil {
			p := &spare{setting: want, ready: make(chan struct{})}
			s.spares = append(s.spares, p)
			s.pending.Go(func() {
				defer close(p.ready)
				p.stage, _ = s.prepare(s.ctx, want) // whoever takes it tries again, and gets the error
			})
		}
	}
	// A worker may have taken its job and not yet its stage, so some that no queued job wants are kept.
	for _, p := range unclaimed {
		if len(s.spares) < s.ahead+1 {
			s.spares = append(s.spares, p)
		} else {
			s.drop(p)
		}
	}
}

func (s *stages) drop(p *spare) {
	s.pending.Go(func() {
		if <-p.ready; p.stage != nil {
			p.stage.Close()
		}
	})
}

func (s *stages) discard(stage *steps.Stage) { s.pending.Go(stage.Close) }

// prepare opens a stage. A browser that has died or hangs is replaced, and costs no test an attempt.
func (s *stages) prepare(ctx context.Context, want setting) (stage *steps.Stage, err error) {
	options := want.cell.options
	options.OwnOrigins = ownOrigins(s.run.Options)
	options.DownloadDir = filepath.Join(os.TempDir(), "retrial-downloads-"+rand.Text())
	if want.login != nil {
		options.State = &want.login.state
	}
	var browser, hung driver.Browser
	for range 3 {
		if browser, err = s.hosts[want.cell.browser].get(ctx, hung); err != nil {
			return nil, err
		}
		if ignored := browser.Ignores(options); len(ignored) > 0 {
			s.run.session.Notice(fmt.Sprintf("%s cannot emulate these on %s, and runs without them: %s",
				want.cell.browser, want.cell.device, strings.Join(ignored, ", ")))
		}
		limited, cancel := context.WithTimeout(ctx, prepareTimeout(want.cell.browser))
		stage, err = steps.Prepare(limited, browser, options)
		cancel()
		switch {
		case err == nil || ctx.Err() != nil:
			return stage, err
		case errors.Is(err, context.DeadlineExceeded):
			hung = browser
		}
		s.run.Log.Warn().Err(err).Str("browser", want.cell.browser).Msg("a context did not open")
	}
	return nil, fmt.Errorf("%s did not open a page: %w", want.cell.browser, err)
}

// close ends the browsers, and with them whatever context is still open or closing.
func (s *stages) close() {
	s.cancel()
	var closing sync.WaitGroup
	for _, h := range s.hosts {
		closing.Go(h.close)
	}
	closing.Wait()
	s.pending.Wait()
}
