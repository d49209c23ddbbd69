package bridge

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/page"
	"retrial/runner/internal/trial"
)

// outcome joins Playwright's result with what the worker saw.
func (a *attempt) outcome(res result) trial.Outcome {
	a.finish()
	a.mu.Lock()
	defer a.mu.Unlock()
	var o trial.Outcome
	switch {
	case res.Status == passed:
		o = a.pass()
	case res.Status == skipped:
		o.Status = classify.StatusSkipped
	case res.Status == interrupted && len(a.failures) == 0:
		o.Status = classify.StatusInterrupted
	default:
		o = a.decisive(res)
		o.UnderKnownIssue = res.Expected == failed
	}
	o.Heals, o.BrowserVersion = slices.Clone(a.heals), a.version
	o.Missing = a.attach(res.Attachments)
	if o.Status == classify.StatusFailed && a.page == "" && len(a.failures) > 0 {
		for _, name := range []string{"screenshot.png", "video.webm"} {
			o.Missing = append(o.Missing, evidence.Missing{File: name, Reason: "the test was not seen to use a page"})
		}
	}
	return o
}

// attach adds the suite's own attachments to the evidence, and returns those that it cannot.
func (a *attempt) attach(files []attachment) (missing []evidence.Missing) {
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

func (a *attempt) pass() trial.Outcome {
	o := trial.Outcome{Status: classify.StatusPassed, LeftPending: a.pending}
	at := cmp.Or(a.latest, a.now(""))
	o.Screenshot = at.seen.Screenshot
	document := at.facts.Document
	if sign := cmp.Or(document.Challenge, at.seen.Challenge); sign != "" {
		o.Warnings = []string{fmt.Sprintf("it passed on a bot challenge (%s), so it may have checked nothing", sign)}
	} else if document.Status >= http.StatusInternalServerError && !document.Expected ||
		classify.FindCause(classify.Facts{Document: document}).Cause == classify.Block {
		o.Warnings = []string{fmt.Sprintf("it passed although %s, so it may have checked nothing", document)}
	}
	return o
}

// decisive picks among an attempt's failures, of which soft assertions allow several. A finding outranks the rest.
func (a *attempt) decisive(res result) trial.Outcome {
	failures := a.failures
	if len(failures) == 0 {
		// No worker saw it: the worker died, or this Playwright lacks a hook.
		failures = []message{{Thrown: thrown{Message: "the test failed without an error"}}}
		if len(res.Errors) > 0 {
			failures[0].Thrown = res.Errors[0]
		}
	}
	outcomes := make([]trial.Outcome, len(failures))
	for i, m := range failures {
		outcomes[i] = a.failure(m)
	}
	o := outcomes[max(0, slices.IndexFunc(outcomes, func(o trial.Outcome) bool {
		return classify.FindCause(o.Facts).Cause == classify.Finding
	}))]
	a.escaped = o.Failure.Kind == page.Missing
	return o
}

func (a *attempt) failure(m message) trial.Outcome {
	in := incident{message: m, step: *cmp.Or(m.Step, &step{}), at: cmp.Or(a.moments[m.Moment], a.now(""))}
	// What was typed into a field that never showed may be a password, and Playwright's log quotes it.
	var unsure evidence.Redactor
	for _, text := range a.unsure {
		unsure.Add(text)
	}
	in.Thrown.Message = unsure.Mask(plain(m.Thrown.Message))
	in.line = firstLine(in.Thrown.Message)

	sources := a.run.sources
	f := &evidence.Failure{
		Place: sources.relative(in.step.Place), Kind: in.kind(), Locator: in.step.Locator,
		Received: in.Thrown.Received, Detail: sources.detail(in.Thrown), JustBefore: in.at.justBefore,
	}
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
	f.Message = in.summary(f)
	f.Detail = strings.TrimLeft(strings.TrimPrefix(f.Detail, f.Message), "\n")
	if f.Kind == page.Missing {
		f.Refusal = a.refusal(in.step)
	}
	if s := a.open[in.step.ID]; s != nil {
		s.record.Status, s.record.Error, s.record.DurationMS = failed, f.Message, int64(in.Waited)
	}
	// Steps that read the same are told apart by their order, which stays when lines move.
	nth := fmt.Sprintf("%s#%d", f.Step, max(0, slices.Index(a.places[f.Step], in.step.Place)))
	return trial.Outcome{
		Status: classify.StatusFailed, Failure: f, Facts: in.facts(f.Kind), Screenshot: in.at.seen.Screenshot,
		Signature: classify.Signature(nth, f.Kind, f.Locator, f.Expected),
		Permanent: f.Kind == page.Invalid,
	}
}
