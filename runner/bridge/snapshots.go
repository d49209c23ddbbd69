package bridge

import (
	"context"
	"errors"
	"time"

	"retrial/runner/internal/heal"
)

// snapshotStep records a step at the moment that a worker names: before its input, or after it has passed.
func (a *activeAttempt) snapshotStep(m message, engine heal.Call) {
	a.mu.Lock()
	s := a.open[m.ID]
	healed := s != nil && len(s.repairs) > 0
	a.mu.Unlock()
	if s == nil {
		return
	}
	// The step's call waits for this, so nothing else uses its record meanwhile.
	if m.Type == "beforeInput" {
		s.record.SnapshotBeforeInput(a.run.ctx, workerPage(engine), s.Method)
		return
	}
	if !healed { // the worker read what the dead locator matches
		s.record.SawValue(m.Text)
	}
	s.record.TakeSnapshot(a.run.ctx, workerPage(engine))
}

// workerPage is a snapshot.Page that node/snapshots.cjs serves.
type workerPage heal.Call

func (p workerPage) ask(ctx context.Context, request map[string]any, result any) error {
	if deadline, limited := ctx.Deadline(); limited {
		request["ms"] = time.Until(deadline).Milliseconds()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return p("snapshot page", request, result)
}

func (p workerPage) Call(ctx context.Context, frames []int, method string, argument, result any) error {
	return p.ask(ctx, map[string]any{"frames": frames, "method": method, "argument": argument}, result)
}

func (p workerPage) MarkTarget(ctx context.Context, verb string) string {
	var answer struct{ Value string }
	_ = p.ask(ctx, map[string]any{"mark": verb}, &answer) // a target that is gone is not marked
	return answer.Value
}

func (p workerPage) Screenshot(ctx context.Context, fullPage bool) (png []byte, err error) {
	if err = p.ask(ctx, map[string]any{"screenshot": true, "fullPage": fullPage}, &png); err == nil && png == nil {
		err = errors.New("the page gave no screenshot")
	}
	return png, err
}
