package steps

import (
	"context"
	"fmt"
	"slices"

	"retrial/runner/internal/page"
)

// dialog is an answer that waits for its dialog.
type dialog struct {
	step    *step
	answer  string
	opened  bool
	message string
}

// Dialog answers as the oldest waiting step says. With none, it dismisses the dialog, or lets the page be left.
func (l *listener) Dialog(kind, message string) (accept bool, answer string) {
	l.mu.Lock()
	accept = kind == "beforeunload"
	if i := slices.IndexFunc(l.dialogs, func(d *dialog) bool { return !d.opened }); i >= 0 {
		d := l.dialogs[i]
		d.opened, d.message, accept, answer = true, message, d.step.Dialog.Accept, d.answer
	}
	recorder := l.recorder
	l.mu.Unlock()
	if recorder != nil {
		how := map[bool]string{true: "accepted", false: "dismissed"}[accept]
		recorder.Note("dialog", fmt.Sprintf("%s %s: %s", kind, how, message))
	}
	return accept, answer
}

func (a *activeAttempt) armDialog(_ context.Context, s *step) error {
	d := &dialog{step: s}
	if s.Dialog.Answer != nil {
		d.answer = a.expand(*s.Dialog.Answer)
	}
	a.Stage.mu.Lock()
	defer a.Stage.mu.Unlock()
	a.Stage.dialogs = append(a.Stage.dialogs, d)
	return nil
}

// oldestDialog returns the first answer that has not been checked, as it stands, and drops it if it was given.
func (s *Stage) oldestDialog(drop bool) (dialog, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.dialogs) == 0 {
		return dialog{}, false
	}
	d := *s.dialogs[0]
	if drop && d.opened {
		s.dialogs = s.dialogs[1:]
	}
	return d, true
}

func (s *Stage) forgetDialogs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dialogs = nil
}

// checkDialogs checks the dialogs that have opened, and at the end waits for those that have not. A failure
// belongs to the dialog's step, which it returns in place of the current one.
func (a *activeAttempt) checkDialogs(ctx context.Context, current *step, atEnd bool) (*step, error) {
	for {
		d, waiting := a.Stage.oldestDialog(true)
		switch {
		case !waiting, !d.opened && !atEnd:
			return current, nil
		case !d.opened:
			err := a.await(ctx, d.step, a.StepTimeout, func(ctx context.Context) error {
				return a.Recorder.Await(ctx, func() bool {
					d, _ := a.Stage.oldestDialog(false)
					return d.opened
				})
			})
			if err != nil {
				return d.step, orTimeout(err, page.Missing, "no dialog opened")
			}
		case d.step.Dialog.Message != nil:
			if err := a.contains("the dialog", d.message, *d.step.Dialog.Message); err != nil {
				return d.step, err
			}
		}
	}
}
