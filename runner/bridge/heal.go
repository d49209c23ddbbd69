package bridge

import (
	"cmp"
	"fmt"
	"slices"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/heal"
)

// decide answers a worker's question. It runs beside the connection's goroutine.
func (a *activeAttempt) decide(m message, engine heal.Call) reply {
	answer := reply{Ask: m.Ask}
	switch m.Type {
	case "mayHeal":
		answer.MayHeal = a.healer.Knows(m.Locator) && a.permitted(m, false)
	case "heal":
		answer.Held, answer.Later = a.heal(m, engine)
	case "seen":
		a.inspect(m, engine)
	case "beforeAction":
		a.beforeAction(m, engine)
	}
	return answer
}

// permitted reports whether the test needs this action to succeed. One that is prepared for it to fail is asking
// whether the element is there, and the answer must stay no.
func (a *activeAttempt) permitted(m message, expires bool) bool {
	if slices.Contains(a.required, m.Locator) {
		return true
	}
	for _, place := range a.run.sources.frames(m.Stack) {
		if guard := a.run.sources.file(place.File).Guard(place.Line, place.Column, expires); guard != "" {
			a.refuse(m.Locator, &evidence.Refusal{
				Reason: fmt.Sprintf("the test is prepared for it to be missing (%s at %s)", guard, a.run.sources.relative(place)),
			})
			return false
		}
	}
	return true
}

func (a *activeAttempt) refuse(locator string, refusal *evidence.Refusal) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refusals[locator] = refusal
}

// heal returns the element that is to take a dead locator's place, or whether the page needs more time.
func (a *activeAttempt) heal(m message, engine heal.Call) (held *int, later bool) {
	a.mu.Lock()
	s, pageID := a.open[m.ID], a.page
	a.mu.Unlock()
	if s == nil || !a.healer.Knows(m.Locator) || !a.permitted(m, s.Timeout > 0) {
		return nil, false
	}
	// An answer that the page cannot give stays empty, and the search then says why.
	decision := a.recorder.Heal(attempt.MissingTarget{
		Page: pageID, Locator: m.Locator, Engine: engine,
		Challenge: func() (sign string) { _ = engine("challenge", nil, &sign); return sign },
		Search: func() (int, *evidence.Heal, *evidence.Refusal) {
			return a.healer.Heal(m.Locator, heal.Playwright, engine)
		},
		Presence:   func() (presence attempt.Presence) { _ = engine("presence", nil, &presence); return presence },
		Screenshot: func() (png []byte) { _ = engine("screenshot", nil, &png); return png },
	})
	repair := decision.Repair
	if repair == nil {
		a.refuse(m.Locator, decision.Refusal)
		return nil, decision.Settling
	}
	repair.To = m.Frames + repair.To
	// This is read only if the step fails after all.
	a.refuse(m.Locator, attempt.RefuseAfterAll(repair, repair.To+" took its place, but the action failed there too"))
	a.mu.Lock()
	defer a.mu.Unlock()
	repair.Place = cmp.Or(a.run.sources.placeOf(thrown{Stack: m.Made}), s.record.Place)
	s.repairs = append(s.repairs, *repair)
	return &decision.Held, false
}

// healingNote explains the locator of a failed step, which matched nothing.
func (a *activeAttempt) healingNote(s step, closest []evidence.Candidate) *evidence.Refusal {
	refusal, decided := a.refusals[s.Locator]
	if a.healer == nil || decided && refusal == nil {
		return nil
	}
	unhealed := attempt.Unhealed{Closest: func() []evidence.Candidate { return closest }}
	switch {
	case !s.Acts:
	case slices.Contains([]string{"dispatchEvent", "blur", "drop"}, s.Method):
		unhealed.Exempt = "the target of " + s.Method + " is never healed"
	case decided:
		unhealed.Refusal = refusal
	case !a.healer.Knows(s.Locator):
		unhealed.Exempt = "it has no fingerprint: those are taken when a test passes"
	}
	return unhealed.Note()
}
