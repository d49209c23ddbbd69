package bridge

import (
	"cmp"
	"context"
	"encoding/json"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/heal"
)

// inspection is how things stood when a test failed or ended, with what the worker then saw on the page.
type inspection struct {
	state   *attempt.State
	target  *target
	matches []heal.Match         // of a locator that matched several
	closest []evidence.Candidate // to a locator that matched nothing
	// absentBefore is the failed assertion, if the page lacked its words before lastAction: see suspect.
	absentBefore json.RawMessage
	lastAction   string
}

// inspectionOf returns the inspection with this number, or how things stand now. It runs under the attempt's lock.
func (a *activeAttempt) inspectionOf(number int) *inspection {
	if a.inspections[number] != nil {
		return a.inspections[number]
	}
	return &inspection{state: a.recorder.State(a.page)}
}

// inspect takes what a worker saw, and gathers what can be had only while the page is open.
func (a *activeAttempt) inspect(m message, engine heal.Call) {
	a.mu.Lock()
	seen := *a.inspectionOf(m.Inspection)
	pageID := cmp.Or(m.Page, a.page)
	a.mu.Unlock()

	state := *seen.state
	if !m.Failing {
		state = *a.recorder.FinalState(a.run.ctx, pageID)
	}
	state.Frozen, state.Challenge, state.LoginPage, state.Screenshot = m.Frozen, m.Challenge, m.LoginPage, m.Screenshot
	seen.state, seen.target, seen.absentBefore = &state, m.Target, m.AbsentBefore
	a.recorder.NoteCutSockets(&state, m.CutSockets)
	if m.Failing {
		seen.matches = m.Matches
		a.recorder.SnapshotFailure(a.run.ctx, workerPage(engine), &state)
		if t := m.Target; t != nil && t.Count == 0 && t.Error == "" && a.healer != nil {
			seen.closest = heal.PlaywrightUse(m.Step.Locator).Closest(engine)
		}
		in := incident{message: m, step: *cmp.Or(m.Step, &step{}), target: m.Target, line: firstLine(m.Thrown.Message)}
		a.recorder.LookAgain(a.run.ctx, &state, in.failure(), milliseconds(m.NavigationTimeout), func(context.Context) classify.Look {
			var holds *bool
			switch err := engine("holds", nil, &holds); {
			case err != nil || holds == nil:
				return classify.CannotTell
			case *holds:
				return classify.Holds
			}
			return classify.DoesNotHold
		})
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.inspections[m.Inspection] = &seen
}
