package steps

import (
	"cmp"
	"context"

	"retrial/runner/internal/snapshot"
)

// pageOf is the current tab, with the element that a step used or else the one that it names.
func (a *activeAttempt) pageOf(s *step) snapshot.Page {
	return snapshot.OnDriver(a.page, cmp.Or(s.used, a.inspected(s)))
}

// snapshotStep leaves out a tab that is waiting for its next document, since Chromium would hold every look back.
func (a *activeAttempt) snapshotStep(ctx context.Context, s *step) {
	if !a.Recorder.Navigation(a.page.ID()).Pending {
		s.record.TakeSnapshot(ctx, a.pageOf(s))
	}
}
