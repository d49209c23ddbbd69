package inspector

import (
	"context"
	"time"
)

// Pause is a run that stands still, for a person to look at its page.
type Pause struct {
	Subject
	Failed bool   // at a failure, and not before a step
	About  string // the test, and its failure or its next step
	// Enter delivers each press of that key in the terminal, and is closed when there will be no more.
	Enter <-chan string
}

// Pause offers the picker until the person goes on. It reports whether they want to stop again before the next step.
func (t *Toolbar) Pause(ctx context.Context, pause Pause) (stepping bool) {
	p := newPicker(t, pause.Subject, "step")
	p.view.Status, p.view.About = "Paused", pause.About
	if pause.Failed {
		p.view.Mode, p.view.Status = "failure", "Failed"
	}
	if t.beside != pause.Session {
		t.standBeside(ctx, pause.Subject, false)
	}
	defer func() {
		// The test's own clicks must reach the page again, and its screenshots show no outline.
		p.pick("")
		p.look(ctx)
		t.show(ctx, view{Status: "Running"})
	}()
	ticks := time.NewTicker(lookInterval)
	defer ticks.Stop()
	for {
		p.look(ctx)
		t.show(ctx, p.view)
		select {
		case c, open := <-t.commands:
			if !open || c.Name == "continue" || c.Name == "next" {
				return c.Name == "next"
			}
			p.obey(ctx, c)
		case _, open := <-pause.Enter:
			return open
		case <-ticks.C:
		case <-ctx.Done():
			return false
		}
	}
}
