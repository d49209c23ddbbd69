package bridge

import (
	"cmp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
)

// outcome joins Playwright's result with what the worker saw.
func (a *activeAttempt) outcome(res result) attempt.Outcome {
	a.finish()
	a.mu.Lock()
	defer a.mu.Unlock()
	var o attempt.Outcome
	switch {
	case res.Status == passed:
		state := a.inspectionOf(a.lastInspection).state
		a.recorder.WarnUnlessApp("the test ended", state.Document())
		o = a.recorder.Passed(state)
	case res.Status == skipped:
		o.Status = classify.StatusSkipped
	case res.Status == interrupted && len(a.failures) == 0:
		o.Status = classify.StatusInterrupted
	default:
		o = a.failed(res)
	}
	o.BrowserVersion, o.Missing = a.version, a.attach(res.Attachments)
	o.PlaywrightTrace = a.run.sources.relative(evidence.Place{File: res.Trace}).File
	if o.Status == classify.StatusFailed && a.page == "" && len(a.failures) > 0 {
		for _, name := range []string{"screenshot.png", "video.webm"} {
			o.Missing = append(o.Missing, evidence.Missing{File: name, Reason: "the test was not seen to use a page"})
		}
	}
	return o
}

// attach adds the suite's own attachments to the evidence, and returns those that it cannot.
func (a *activeAttempt) attach(files []attachment) (missing []evidence.Missing) {
	for _, file := range files {
		name := evidence.SafeName(a.run.session.Redactor().Mask(file.Name), 100)
		if file.TooLarge {
			missing = append(missing, evidence.Missing{File: name, Reason: "its body has over 2 MB: attach it by path"})
		} else {
			a.recorder.Attach(evidence.Attachment{Name: name, Path: file.Path, Data: file.Data})
		}
	}
	return missing
}

func (a *activeAttempt) failed(res result) attempt.Outcome {
	failures := a.failures
	if len(failures) == 0 {
		// No worker saw it: the worker died, or this Playwright lacks a hook.
		failures = []message{{Thrown: thrown{Message: "the test failed without an error"}}}
		if len(res.Errors) > 0 {
			failures[0].Thrown = res.Errors[0]
		}
	}
	mark := attempt.Unmarked
	if res.Expected == failed && res.Status == failed { // to Playwright, test.fail does not excuse a test that hangs
		mark = attempt.TestMarked
	}
	outcomes := make([]attempt.Outcome, len(failures))
	for i, m := range failures {
		outcomes[i] = a.failure(m, mark)
	}
	return attempt.Decisive(outcomes)
}

func (a *activeAttempt) failure(m message, mark attempt.Mark) attempt.Outcome {
	seen := a.inspectionOf(m.Inspection)
	in := incident{message: m, step: *cmp.Or(m.Step, &step{}), target: seen.target}
	// What was typed into a field that never showed may be a password, and Playwright's log quotes it.
	var unsure mask.Redactor
	for _, text := range a.unsure {
		unsure.Add(text)
	}
	in.Thrown.Message = unsure.Mask(plain(m.Thrown.Message))
	in.line = firstLine(in.Thrown.Message)

	f, sources := in.failure(), a.run.sources
	f.Mark, f.Place, f.Locator, f.Received = mark, sources.relative(in.step.Place), in.step.Locator, in.Thrown.Received
	if f.Step = a.title(in.step); in.step.Place.File == "" {
		f.Place = sources.placeOf(in.Thrown)
		f.Step = cmp.Or(f.Step, sources.line(sources.absolute(f.Place)), "the test")
	}
	if f.File == "" {
		f.Place = sources.relative(a.test.Place)
	}
	if in.step.Assertion {
		f.Expected = strings.TrimSpace(in.step.Matcher + " " + in.step.Expected)
	}
	f.Message = in.summary(&f.Failure)
	f.Detail = strings.TrimLeft(strings.TrimPrefix(sources.detail(in.Thrown), f.Message), "\n")
	f.Identity = a.identity(in, &f.Failure)
	if f.Kind == page.Ambiguous && len(seen.matches) > 1 {
		f.Detail = heal.PlaywrightUse(f.Locator).ListMatches(seen.matches)
	}
	a.explainHealing(&f.Failure, in, seen.closest)
	if s := a.open[in.step.ID]; s != nil {
		s.record.Fail(f.Message)
		s.record.DurationMS = int64(in.Waited)
	}
	if seen.absentBefore != nil {
		a.recorder.BeforeAction(f.Identity.Step, false)
	}
	o := a.recorder.Failed(seen.state, f)
	if o.Leftover != nil {
		a.suspects = append(slices.Clip(a.suspects), suspect{f.Identity.Step, f.Step, seen.lastAction, seen.absentBefore})
	}
	return o
}
