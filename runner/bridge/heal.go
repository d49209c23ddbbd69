package bridge

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/heal"
)

// decide answers a worker's question. It runs beside the connection's goroutine.
func (a *attempt) decide(m message, engine heal.Call) reply {
	answer := reply{Ask: m.Ask}
	switch m.Type {
	case "mayHeal":
		answer.MayHeal = a.healer.Knows(m.Locator) && a.permitted(m, false)
	case "heal":
		answer.Held, answer.Later = a.heal(m, engine)
	case "seen":
		a.lookFurther(m, engine)
	}
	return answer
}

// permitted reports whether the test needs this action to succeed. One that is prepared for it to fail is asking
// whether the element is there, and the answer must stay no.
func (a *attempt) permitted(m message, expires bool) bool {
	a.test.mu.Lock()
	escaped := slices.Contains(a.test.escaped, m.Locator)
	a.test.mu.Unlock()
	if escaped {
		return true
	}
	for _, place := range a.run.sources.frames(m.Stack) {
		source, code := a.run.sources.text(place.File), a.run.sources.code(place.File)
		if guard := guardAt(source, code, place.Line, place.Column, expires); guard != "" {
			a.refuse(m.Locator, &evidence.Refusal{
				Reason: fmt.Sprintf("the test is prepared for it to be missing (%s at %s)", guard, a.run.sources.relative(place)),
			})
			return false
		}
	}
	return true
}

func (a *attempt) refuse(locator string, refusal *evidence.Refusal) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refusals[locator] = refusal
}

// heal returns the element that is to take a dead locator's place, or whether the page needs more time.
func (a *attempt) heal(m message, engine heal.Call) (held *int, later bool) {
	a.mu.Lock()
	s, facts := a.open[m.ID], a.now("").facts
	a.mu.Unlock()
	if s == nil || !a.healer.Knows(m.Locator) || !a.permitted(m, s.Timeout > 0) {
		return nil, false
	}
	facts.Wait = &classify.Wait{}
	if facts.Navigation == "" && facts.Document.Challenge == "" {
		_ = engine("challenge", nil, &facts.Document.Challenge) // a page that cannot answer this cannot be searched either
	}
	if d := classify.FindCause(facts); d.Cause != classify.Finding {
		a.refuse(m.Locator, &evidence.Refusal{Reason: "the page was not sound and settled: " + d.Event})
		return nil, d.Cause == classify.Timeout
	}
	if facts.Document.Status >= http.StatusBadRequest {
		a.refuse(m.Locator, &evidence.Refusal{Reason: "this is an error page: " + facts.Document.String()})
		return nil, false
	}
	id, repair, refusal := a.healer.Heal(m.Locator, heal.Playwright, engine)
	if repair == nil {
		a.refuse(m.Locator, refusal)
		return nil, false
	}
	var screenshot []byte
	if engine("outline", id, nil) == nil {
		_ = engine("screenshot", nil, &screenshot)
		_ = engine("outline", nil, nil)
	}
	a.healed(s, m, *repair, screenshot)
	return &id, false
}

func (a *attempt) healed(s *openStep, m message, repair evidence.Heal, screenshot []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	repair.Step, repair.To = s.record.Title, m.Frames+repair.To
	repair.Place = cmp.Or(a.run.sources.placeOf(thrown{Stack: m.Made}), s.record.Place)
	if screenshot != nil {
		repair.Screenshot = fmt.Sprintf("heal-%d.png", len(a.heals)+1)
		a.recorder.Attach(evidence.Attachment{Name: repair.Screenshot, Data: screenshot})
	}
	s.record.Status = "healed"
	a.heals = append(a.heals, repair)
	// This is read only if the step fails after all.
	a.refusals[m.Locator] = &evidence.Refusal{Reason: repair.To + " took its place, but the action failed there too"}
}

// lookFurther gathers what can be had only while the page is open.
func (a *attempt) lookFurther(m message, engine heal.Call) {
	if !m.Failing {
		a.test.mu.Lock()
		pending := a.test.trial.LeftPending(a.recorder)
		a.test.mu.Unlock()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.pending = pending
		return
	}
	if m.Target == nil || m.Target.Count > 0 || m.Target.Error != "" || a.healer == nil {
		return
	}
	a.mu.Lock()
	refusal := *cmp.Or(a.refusals[m.Locator], &evidence.Refusal{})
	a.mu.Unlock()
	if refusal.Closest == nil {
		refusal.Closest = heal.Closest(m.Locator, engine)
	}
	a.refuse(m.Locator, &refusal)
}

// refusal says why the locator of a failed step, which matched nothing, was not healed.
func (a *attempt) refusal(s step) *evidence.Refusal {
	if a.healer == nil {
		return nil
	}
	refusal := *cmp.Or(a.refusals[s.Locator], &evidence.Refusal{})
	switch {
	case !s.Acts:
		refusal.Reason = "only the target of an action is healed, never that of an assertion, a wait or a read"
	case slices.Contains([]string{"dispatchEvent", "blur", "drop"}, s.Method):
		refusal.Reason = "the target of " + s.Method + " is never healed"
	case refusal.Reason != "":
	case a.healer.Knows(s.Locator):
		refusal.Reason = "it was there for part of the wait, or the page could not be searched"
	default:
		refusal.Reason = "it has no fingerprint: those are taken when a test passes"
	}
	return &refusal
}
