package attempt

import "retrial/runner/internal/conditions"

// Conditions are those of the run's experiment. They are nil in an ordinary run, and do nothing then.
func (r *Recorder) Conditions() *conditions.Attempt { return r.settings.Conditions }

// LeavesFingerprints reports whether what a passing attempt saw is kept for healing. In an experiment it is not.
func (r *Recorder) LeavesFingerprints() bool { return r.settings.Conditions == nil }

// BeginAgain moves a step's start to now, after an experiment has made it wait.
func (s *Step) BeginAgain() {
	s.began = s.recorder.Now()
	s.AtMS = s.began.Milliseconds()
}
