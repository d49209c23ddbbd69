package page

import (
	"context"
	"time"

	"retrial/runner/internal/driver"
)

// MarkTarget runs the engine's markTarget on what a locator matches now, and returns its value. It does not wait, and a
// target that is not there is not marked.
func MarkTarget(ctx context.Context, page driver.Page, locator *Locator, verb string) string {
	w := newWait(ctx, page, locator)
	w.deadline = time.Now()
	a, _, _ := w.look("markTarget", request{Verb: verb})
	return a.Value
}
