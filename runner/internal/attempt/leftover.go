package attempt

import (
	"fmt"
	"slices"

	"retrial/classify"
	"retrial/evidence"
)

// A retry must earn its pass. Suppose that an action writes something, the page fails to show it, and the assertion
// fails. The retry loads a page that already has the first attempt's data, so the assertion holds whatever the action
// does. That is told from three things: the assertion was false before and after the action, the action's write was
// accepted, and in the retry it is true before the action.

// Leftover is a failed assertion whose action left data on a server.
type Leftover struct {
	Assertion string // its Identity.Step
	write     string
	failure   evidence.Failure
	judgement classify.Judgement
	signature string
	covered   bool
}

// Suspects reports whether an earlier attempt may have left what makes this assertion hold. If so, the suite should
// let the page settle before the assertion's action, and look.
func (r *Recorder) Suspects(assertion string) bool {
	return slices.ContainsFunc(r.settings.Leftovers, func(l Leftover) bool { return l.Assertion == assertion })
}

// BeforeAction notes whether an assertion held just before the action that it checks.
func (r *Recorder) BeforeAction(assertion string, held bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heldBefore[assertion] = held
}

func (r *Recorder) leftover(facts classify.Facts, f Failure, o Outcome) *Leftover {
	r.mu.Lock()
	held, known := r.heldBefore[f.Identity.Step]
	r.mu.Unlock()
	write := facts.AcceptedWrite()
	if !known || held || write == "" || facts.SecondLook.Result == classify.Holds {
		return nil
	}
	return &Leftover{f.Identity.Step, write, f.Failure, o.Judgement, o.Signature, o.UnderKnownIssue}
}

// unearned returns the earlier attempt's failure as this one's, if its assertion already held before the action.
func (r *Recorder) unearned() (Outcome, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range r.settings.Leftovers {
		if !r.heldBefore[l.Assertion] {
			continue
		}
		failure, judgement := l.failure, l.judgement
		failure.Received, failure.Detail, failure.JustBefore, failure.Refusal = "", "", nil, nil
		failure.Message = fmt.Sprintf("this retry is no pass: the assertion held even before its action, on what an earlier attempt left (%s). There: %s",
			l.write, l.failure.Message)
		judgement.Awaited = nil
		for _, step := range r.steps.list() {
			if step.Place == failure.Place && step.Title == failure.Step {
				step.Status, step.Error = "failed", failure.Message
			}
		}
		return Outcome{
			Status: classify.StatusFailed, Failure: &failure, Judgement: judgement, Signature: l.signature, UnderKnownIssue: l.covered, Permanent: true,
		}, true
	}
	return Outcome{}, false
}
