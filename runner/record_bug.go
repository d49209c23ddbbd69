package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/inspector"
	"retrial/runner/internal/steps"
)

// reportedFolder is where, in the state folder, bugs that a person has met are kept. They are no runs of the tests.
const reportedFolder = "reported"

const bugScreenshotTimeout = 10 * time.Second

// reportBug saves the session so far as the evidence of a failed test, and returns what to tell the person.
func (r *run) reportBug(ctx context.Context, stateDir string, at steps.Pause, bug inspector.Bug) string {
	redactor := r.session.Redactor()
	for _, secret := range bug.Secrets {
		redactor.Add(secret)
	}
	for _, secret := range bug.Variables {
		redactor.Add(secret)
	}
	briefly, cancel := context.WithTimeout(ctx, bugScreenshotTimeout)
	defer cancel()
	screenshot, _ := bug.Page.Screenshot(briefly, false) // without one, the video's last frame stands in
	capture := at.Recorder.CaptureSoFar()
	capture.Screenshot = screenshot
	for _, s := range bug.Steps {
		step := evidence.Step{Title: s.Title(), Status: "passed", AtMS: s.At.Sub(at.Recorder.Start()).Milliseconds()}
		if s.Verb == "fill" || s.Verb == "type" {
			step.Value = s.Value.Expand(nil)
		}
		capture.Raw.Steps = append(capture.Raw.Steps, step)
	}

	const reason = "a person met it by hand, and reported it"
	test := at.Test
	test.Name = redactor.Mask(cmp.Or(bug.Note, bug.Name, "a bug met by hand"))
	test.ID, test.Line = evidence.TestID(test.File, nil, test.Name), 0
	attempt := evidence.Attempt{
		Attempt:   classify.Attempt{Status: classify.StatusFailed, Judgement: classify.Judgement{Cause: classify.Finding, Event: reason}},
		StartedAt: at.Recorder.Start(), DurationMS: at.Recorder.Now().Milliseconds(), BrowserVersion: at.Browser.Version(),
		Failure: &evidence.Failure{Kind: "reported", Message: cmp.Or(bug.Note, "The screenshot shows the page when it was reported.")},
	}
	run := evidence.NewRun(r.Run.Kind, r.Run.Version, r.Run.Root)
	run.AppURL = r.BaseURL
	store := evidence.Open(filepath.Join(stateDir, reportedFolder), run, r.Evidence, redactor, r.session.Notice)
	store.SaveAttempt(test, &attempt, capture)
	decision := classify.Decision{Verdict: classify.Breached, Reason: reason, Attempts: []classify.Attempt{attempt.Attempt}}
	result := evidence.NewResult(test, []evidence.Attempt{attempt}, decision, classify.FailOn{})
	store.SaveResult(&result)
	report := evidence.Report{Run: run, Results: []evidence.Result{result}}
	report.Tally()
	store.Close(&report)
	if result.Evidence == "" {
		return "the report could not be written in " + store.Dir()
	}
	return "saved the bug report " + steps.Relative(r.Config.Root, filepath.Join(result.Evidence, "report.md"))
}
