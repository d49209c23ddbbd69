package runner

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/steps"
)

// stageKey is what a stage is made for.
type stageKey struct {
	cell  *cell
	login *loggedIn
}

// spare is a stage that is being made, or has been, before any attempt has asked for it.
type spare struct {
	stageKey
	hurry context.CancelFunc // ends its wait for spareDelay
	ready chan struct{}
	stage *steps.Stage
}

// spareDelay lets the test that has just begun load its page first. Later it mostly waits for frames, and leaves a core free.
const spareDelay = 50 * time.Millisecond

// stages hands out a fresh context for each attempt of one lane. Making one is most of a short test's cost, so the
// next ones are made while the tests run, and used ones are closed behind them.
type stages struct {
	run   *run
	lane  int
	ctx   context.Context // of the spares
	ahead int             // how many spares there may be

	mu     sync.Mutex
	spares []*spare
}

func newStages(ctx context.Context, r *run, lane, workers int) *stages {
	s := &stages{run: r, lane: lane, ctx: ctx, ahead: workers}
	if r.Headed {
		s.ahead = 0 // each would open a window
	}
	return s
}

func (s *stages) take(ctx context.Context, want stageKey) (*steps.Stage, error) {
	defer s.restock()
	s.mu.Lock()
	var found *spare
	if i := slices.IndexFunc(s.spares, func(p *spare) bool { return p.stageKey == want }); i >= 0 {
		found = s.spares[i]
		s.spares = slices.Delete(s.spares, i, i+1)
	}
	s.mu.Unlock()
	if found != nil {
		found.hurry()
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
		if !s.run.pools[j.cell.browser].ContextsAreCheap() {
			continue
		}
		login, ready := s.run.logins.known(j)
		want := stageKey{j.cell, login}
		if i := slices.IndexFunc(unclaimed, func(p *spare) bool { return p.stageKey == want }); i >= 0 {
			s.spares = append(s.spares, unclaimed[i])
			unclaimed = slices.Delete(unclaimed, i, i+1)
		} else if ready && s.ctx.Err() == nil {
			delay, hurry := context.WithTimeout(s.ctx, spareDelay)
			p := &spare{stageKey: want, hurry: hurry, ready: make(chan struct{})}
			s.spares = append(s.spares, p)
			s.run.stageWork.Go(func() {
				defer close(p.ready)
				defer hurry()
				<-delay.Done()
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
	s.run.stageWork.Go(func() {
		if <-p.ready; p.stage != nil {
			p.stage.Close()
		}
	})
}

func (s *stages) discard(stage *steps.Stage) { s.run.stageWork.Go(stage.Close) }

func (s *stages) prepare(ctx context.Context, want stageKey) (stage *steps.Stage, err error) {
	options := want.cell.options
	if s.run.downloads != "" {
		options.DownloadDir = filepath.Join(s.run.downloads, rand.Text())
	}
	if want.login != nil {
		options.State = &want.login.state
	}
	err = s.run.pools[want.cell.browser].Open(ctx, s.lane, func(ctx context.Context, browser driver.Browser) (err error) {
		if ignored := browser.Ignores(options); len(ignored) > 0 {
			s.run.session.Notice(fmt.Sprintf("%s cannot emulate these on %s, and runs without them: %s",
				want.cell.browser, want.cell.device, strings.Join(ignored, ", ")))
		}
		stage, err = steps.Prepare(ctx, browser, options)
		return err
	})
	return stage, err
}
