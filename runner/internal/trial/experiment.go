package trial

import (
	"context"
	"encoding/json"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/conditions"
)

// AwaitTurn returns when the run's experiment, if it has one, lets a test start.
func (s *Session) AwaitTurn(ctx context.Context, t evidence.Test) { s.conditions.AwaitTurn(ctx, t) }

// planExperiment stops a run that lacks a test of its experiment.
func (s *Session) planExperiment(trials []*Trial, tests []evidence.Test) {
	if s.conditions == nil {
		return
	}
	for _, t := range trials {
		t.Reproduce = "" // it would run the test without the conditions
	}
	if err := s.conditions.Plan(tests); err != nil {
		s.Error(evidence.RunError{Message: err.Error(), ExitCode: classify.ExitUsage})
		s.stop(Stop{err.Error(), classify.ExitUsage})
	}
}

// underExperiment completes an attempt of a run that has an experiment. No such attempt is retried, and one whose
// conditions were not applied has shown nothing, so it is no pass.
func (s *Session) underExperiment(recorder *attempt.Recorder, o attempt.Outcome) attempt.Outcome {
	if s.conditions == nil {
		return o
	}
	if trace := recorder.Conditions().End(); trace != nil {
		data, _ := json.MarshalIndent(trace, "", "  ") // it has only plain fields
		recorder.Attach(evidence.Attachment{Name: conditions.TraceFile, Data: data, Always: true})
		message := "the experiment's conditions could not be applied: " + strings.Join(trace.Unapplied, "; ")
		switch {
		case len(trace.Unapplied) == 0:
		case o.Status == classify.StatusFailed:
			recorder.Warn(message)
		case o.Status != classify.StatusInterrupted:
			const step = "apply the experiment"
			o = attempt.Outcome{
				Status: classify.StatusFailed, Screenshot: o.Screenshot, BrowserVersion: o.BrowserVersion,
				Judgement: classify.FindCause(classify.Facts{Harness: message}), Signature: classify.Signature(step, conditions.UnappliedKind, "", ""),
				Failure: &evidence.Failure{Step: step, Kind: conditions.UnappliedKind, Message: message},
			}
		}
	}
	o.Permanent = true
	return o
}

// finishInExperiment lets the tests go on that waited for this one. A test under study that was skipped has shown nothing.
func (t *Trial) finishInExperiment() {
	s := t.session
	if s.conditions.Finished(t.Test); s.conditions != nil && t.Skip && conditions.Names(s.conditions.Test, t.Test) {
		s.Error(evidence.RunError{Message: "the experiment's conditions could not be applied: its test is skipped", ExitCode: classify.ExitEnvironment})
	}
}
