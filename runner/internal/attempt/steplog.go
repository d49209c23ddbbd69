package attempt

import (
	"fmt"
	"time"

	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/conditions"
)

// maxTypedText is how much of a typed value a step shows.
const maxTypedText = 200

// Step is one entry of the step log. Until it ends it counts as interrupted. One goroutine at a time may use it.
type Step struct {
	*evidence.Step
	Conditions *conditions.Step // nil outside an experiment
	recorder   *Recorder
	began      time.Duration
	healed     bool
}

// BeginStep adds a step to the log. The title must not hold a typed value.
func (r *Recorder) BeginStep(place evidence.Place, title string) *Step {
	now := r.Now()
	s := &Step{Step: &evidence.Step{Place: place, Title: title, Status: "interrupted", AtMS: now.Milliseconds()}, recorder: r, began: now}
	s.Conditions = r.Conditions().BeginStep(title)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps.add(s.Step)
	return s
}

// UnloggedStep stands in for a step that the suite does not show.
func (r *Recorder) UnloggedStep() *Step { return &Step{Step: &evidence.Step{}, recorder: r} }

// Began is when the step began.
func (s *Step) Began() time.Duration { return s.began }

// End notes how long the step took, and whether it went through.
func (s *Step) End(passed bool) {
	s.Conditions.End()
	s.DurationMS = (s.recorder.Now() - s.began).Milliseconds()
	switch {
	case !passed:
		s.Status = "failed"
	case s.healed:
		s.Status = "healed"
	default:
		s.Status = "passed"
	}
	s.recorder.Log().Debug().Str("step", s.Title).Str("status", s.Status).Int64("ms", s.DurationMS).Msg("step ended")
}

// Fail marks the step as the one that failed the attempt, also if it had seemed to go through.
func (s *Step) Fail(message string) {
	if s.Status == "interrupted" {
		s.End(false)
	}
	s.Status, s.Error = "failed", message
}

// Interrupt marks the step as cut short by the run's end.
func (s *Step) Interrupt() { s.Status = "interrupted" }

// Typed notes what the step enters into a field. A secret is masked from now on, everywhere.
func (s *Step) Typed(text string, secret bool) {
	s.Value = Shorten(text, maxTypedText)
	if secret || mask.IsCardNumber(text) {
		s.recorder.settings.Redactor.Add(text)
		s.Value = mask.Masked
	}
}

// AttachNext numbers a file, so that names are unique and sort in the order of the steps, and returns its name.
func (r *Recorder) AttachNext(name string, file evidence.Attachment) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.numbered++
	file.Name = evidence.SafeName(fmt.Sprintf("%03d-%s", r.numbered, r.settings.Redactor.Mask(name)), 100)
	r.files = append(r.files, file)
	return file.Name
}
