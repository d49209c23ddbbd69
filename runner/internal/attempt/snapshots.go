package attempt

import (
	"context"

	"retrial/evidence"
	"retrial/runner/internal/snapshot"
)

// recordsEveryStep reports whether the page is copied at each step. An experiment's timing must not be disturbed by that.
func (s Settings) recordsEveryStep() bool { return (s.KeepAll || s.Retry) && s.Conditions == nil }

// KeepsAll reports whether each step gets a picture, and each check says what it saw.
func (r *Recorder) KeepsAll() bool { return r.settings.KeepAll }

// SnapshotBeforeInput is called when an action's target is there. It records the page now if the action may take the
// target away.
func (s *Step) SnapshotBeforeInput(ctx context.Context, page snapshot.Page, verb string) {
	if snapshot.MayLeave(verb) {
		s.TakeSnapshot(ctx, page)
	}
}

// TakeSnapshot records the page as a step that passed left it, unless SnapshotBeforeInput has recorded the step.
func (s *Step) TakeSnapshot(ctx context.Context, page snapshot.Page) {
	if png := s.recorder.snapshots.Step(ctx, page, s.Step); png != nil {
		s.Screenshot = s.recorder.AttachNext("step.png", evidence.Attachment{Data: png})
	}
}

// SawValue notes what a check that passed found.
func (s *Step) SawValue(text string) { s.Saw = Shorten(text, maxTypedText) }

// SnapshotFailure records the page on which the attempt failed.
func (r *Recorder) SnapshotFailure(ctx context.Context, page snapshot.Page, state *State) {
	if !state.Frozen {
		r.snapshots.AtFailure(ctx, page)
	}
}
