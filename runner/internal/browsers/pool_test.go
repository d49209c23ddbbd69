package browsers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"retrial/runner/internal/driver"
)

type fakeBrowser struct {
	driver.Browser
	closed atomic.Bool
}

func (b *fakeBrowser) Alive() bool { return !b.closed.Load() }
func (b *fakeBrowser) Close()      { b.closed.Store(true) }

// newFakePool fails the starts, counted from 1, of which fails says so.
func newFakePool(lanes int, fails func(start int32) bool) (*Pool, *atomic.Int32) {
	p, starts := NewPool(driver.Launch{Name: "fake"}, lanes), new(atomic.Int32)
	p.start = func(context.Context, driver.Launch) (driver.Browser, error) {
		if fails(starts.Add(1)) {
			return nil, errors.New("out of memory")
		}
		return &fakeBrowser{}, nil
	}
	return p, starts
}

func openOn(p *Pool, lane int) (used driver.Browser, err error) {
	err = p.Open(context.Background(), lane, func(_ context.Context, b driver.Browser) error {
		used = b
		return nil
	})
	return used, err
}

// fromEveryLane opens ten contexts on each lane, all at once.
func fromEveryLane(p *Pool, check func(error)) {
	var opening sync.WaitGroup
	for i := range 10 * len(p.lanes) {
		opening.Go(func() {
			_, err := openOn(p, i%len(p.lanes))
			check(err)
		})
	}
	opening.Wait()
}

func TestALaneWhoseBrowserDoesNotStartSharesAnother(t *testing.T) {
	for failing := range int32(3) {
		p, starts := newFakePool(3, func(start int32) bool { return start == failing+1 })
		fromEveryLane(p, func(err error) {
			if err != nil {
				t.Errorf("start %d failed, and cost a test: %v", failing+1, err)
			}
		})
		if starts.Load() != 3 {
			t.Errorf("%d starts for 3 lanes", starts.Load())
		}
	}
}

func TestABrowserThatNeverStartsIsTriedOnceForEachLane(t *testing.T) {
	p, starts := newFakePool(2, func(int32) bool { return true })
	fromEveryLane(p, func(err error) {
		if !errors.As(err, new(*NeverStarted)) {
			t.Errorf("got %v", err)
		}
	})
	if starts.Load() != 2 || p.ContextsAreCheap() {
		t.Errorf("%d starts", starts.Load())
	}
}

func TestABrowserThatHasRunIsTriedAgainAfterAFailedStart(t *testing.T) {
	p, _ := newFakePool(1, func(start int32) bool { return start == 2 })
	first, _ := openOn(p, 0)
	first.Close()
	if _, err := openOn(p, 0); err == nil || errors.As(err, new(*NeverStarted)) {
		t.Errorf("got %v", err)
	}
	if next, err := openOn(p, 0); err != nil || next == first {
		t.Errorf("got %v", err)
	}
}

func TestAHungBrowserIsReplacedWithinTheSameAttempt(t *testing.T) {
	p, _ := newFakePool(1, func(int32) bool { return false })
	var used []driver.Browser
	err := p.Open(t.Context(), 0, func(_ context.Context, b driver.Browser) error {
		if used = append(used, b); len(used) == 1 {
			return context.DeadlineExceeded
		}
		return nil
	})
	if err != nil || len(used) != 2 || used[0].Alive() || !used[1].Alive() {
		t.Fatalf("used %v: %v", used, err)
	}
	if p.Close(); used[1].Alive() {
		t.Error("Close left a browser running")
	}
}
