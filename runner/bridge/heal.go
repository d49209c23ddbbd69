package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
)

// locatorUse is a locator as one step uses it. It mirrors `use` in node/target.cjs.
type locatorUse struct {
	Locator  string
	Frames   string // the locator's part that leads to its frame, with its final dot
	Computed []string
	Wait     float64
	Matcher  *struct {
		Name, Attribute string
		Not, List       bool
	}
	Early, Ambiguous bool
}

func (l locatorUse) forHealing() heal.Use {
	use := heal.PlaywrightUse(l.Locator)
	use.Frames, use.Computed, use.Wait, use.Early, use.Ambiguous = l.Frames, l.Computed, milliseconds(l.Wait), l.Early, l.Ambiguous
	if m := l.Matcher; m != nil && use.FindsByCode() {
		use.Checks = heal.Checks(m.Name, m.Not, m.List, m.Attribute)
	}
	return use
}

// healReply is the part of a reply that is about healing.
type healReply struct {
	MayHeal    bool            `json:"mayHeal,omitempty"`
	Pauses     []int64         `json:"pauses,omitempty"` // heal.EarlyLooks, in milliseconds
	Checks     string          `json:"checks,omitempty"`
	Settled    string          `json:"settled,omitempty"` // heal.SettledPage
	Later      bool            `json:"later,omitempty"`   // the page needs more time
	Held       *int            `json:"held,omitempty"`    // the element that takes the locator's place
	Suggestion json.RawMessage `json:"suggestion,omitempty"`
}

// decide answers a worker's question. It runs beside the connection's goroutine.
func (a *activeAttempt) decide(m message, engine heal.Call) reply {
	answer := reply{Ask: m.Ask}
	switch use := m.Use.forHealing(); m.Type {
	case "checks":
		answer.Checks = use.Checks
	case "absent":
		if !a.healer.Knows(use) {
			a.refuse(use.Locator, &evidence.Refusal{Reason: a.healer.WhyUnknown()})
		}
		answer.MayHeal = a.healer.Knows(use) && a.permitted(m)
		answer.Pauses = a.earlyLooks(use)
	case "earlyLooks":
		answer.Pauses, answer.Settled = a.earlyLooks(use), a.healer.SettledPage(use)
	case "settled":
		answer.Settled = a.healer.SettledPage(use)
	case "followed":
		a.followed(m, use, engine)
	case "heal":
		answer.healReply = a.heal(m, use, engine)
	case "seen":
		a.inspect(m, engine)
	case "beforeInput", "stepPassed":
		a.snapshotStep(m, engine)
	case "beforeAction":
		a.beforeAction(m, engine)
	}
	return answer
}

func (a *activeAttempt) earlyLooks(use heal.Use) []int64 {
	var pauses []int64
	for _, pause := range a.healer.EarlyLooks(use) {
		pauses = append(pauses, pause.Milliseconds())
	}
	return pauses
}

// takeTarget notes what a worker says about a step's element. It runs under the attempt's lock.
func (a *activeAttempt) takeTarget(m message) {
	if a.healer == nil {
		return
	}
	switch s := a.open[m.ID]; {
	case m.Type == "target":
		a.healer.Remember(m.Use.forHealing(), m.Snapshot)
	case s != nil:
		s.unmatched = m.Type == "absent"
	}
}

// followed notes that a read or an assertion looks at the element of an earlier heal.
func (a *activeAttempt) followed(m message, use heal.Use, engine heal.Call) {
	standIn := a.healer.StandIn(use)
	if standIn == nil {
		return
	}
	repair := standIn.RepairFor(use, m.Use.Matcher != nil && strings.HasSuffix(m.Use.Matcher.Name, "Text"), engine)
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.open[m.ID]; s != nil {
		repair.Place = a.placeOfLocator(m, s)
		s.repairs = append(s.repairs, repair)
	}
}

func (a *activeAttempt) placeOfLocator(m message, s *openStep) evidence.Place {
	return cmp.Or(a.run.sources.placeOf(thrown{Stack: m.Made}), s.record.Place)
}

// permitted reports whether the test needs this step to succeed. One that is prepared for it to fail is asking
// whether the element is there, and the answer must stay no.
func (a *activeAttempt) permitted(m message) bool {
	a.mu.Lock()
	s := a.open[m.ID]
	a.mu.Unlock()
	// A plain try has nothing to catch from a call that waits for ever.
	expires := m.Use.Ambiguous || s != nil && s.Timeout > 0
	if slices.Contains(a.required, m.Use.Locator) {
		return true
	}
	for _, place := range a.run.sources.frames(m.Stack) {
		if guard := a.run.sources.file(place.File).Guard(place.Line, place.Column, expires); guard != "" {
			a.refuse(m.Use.Locator, &evidence.Refusal{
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

// heal finds the element that is to take a broken locator's place.
func (a *activeAttempt) heal(m message, use heal.Use, engine heal.Call) healReply {
	a.mu.Lock()
	s, pageID := a.open[m.ID], a.page
	a.mu.Unlock()
	if s == nil || !a.healer.Knows(use) || !a.permitted(m) {
		return healReply{}
	}
	// An answer that the page cannot give stays empty, and the search then says why.
	decision := a.recorder.Heal(a.run.ctx, attempt.BrokenTarget{
		Use: use, Healer: a.healer, Page: pageID, Place: a.placeOfLocator(m, s), Engine: engine,
		Challenge:  func() (sign string) { _ = engine("challenge", nil, &sign); return sign },
		Presence:   func() (presence attempt.Presence) { _ = engine("presence", use.Ambiguous, &presence); return presence },
		Screenshot: func() (png []byte) { _ = engine("screenshot", nil, &png); return png },
	})
	repair := decision.Repair
	if repair == nil {
		a.refuse(use.Locator, decision.Refusal)
		return healReply{Later: decision.Settling}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	s.repairs, s.unmatched = append(s.repairs, *repair), false
	return healReply{Held: &decision.Held, Suggestion: a.healer.StandIn(use).Suggestion()}
}

// explainHealing adds to a failure what healing knows of it. It runs under the attempt's lock.
func (a *activeAttempt) explainHealing(f *evidence.Failure, in incident, closest []evidence.Candidate) {
	failed := in.step
	if a.healer == nil {
		return
	}
	switch s := a.open[failed.ID]; {
	case s != nil && len(s.repairs) > 0 && failed.Acts:
		f.Refusal = attempt.RefuseAfterAll(&s.repairs[0], s.repairs[0].To+" took its place, but the action failed there too")
	case s != nil && len(s.repairs) > 0:
		f.Detail = strings.TrimSpace(attempt.CheckedInstead(s.repairs[0]) + "\n" + f.Detail)
	case f.Kind == page.Missing:
		// Of the stacks at which the locator and its parts were made, its own is the last.
		own := in.Made[strings.LastIndex(in.Made, "\nError")+1:]
		f.Refusal, f.LocatorAt = a.noteOnMissing(failed, closest), &evidence.SourcePlace{Place: cmp.Or(a.run.sources.placeOf(thrown{Stack: own}), f.Place)}
	case f.Kind == page.Ambiguous:
		f.Refusal = a.refusals[failed.Locator]
	}
	overlapsFailure := func(s *openStep) bool {
		at := a.open[failed.ID]
		return s.record.Status == "interrupted" || at != nil && s.record.AtMS+s.record.DurationMS > at.record.AtMS+1
	}
	// An action that is not awaited is still waiting when another step fails for lack of it.
	for _, id := range slices.Sorted(maps.Keys(a.open)) {
		if s := a.open[id]; s.unmatched && id != failed.ID && overlapsFailure(s) {
			f.Message += fmt.Sprintf("; meanwhile nothing matched %s, for which the %s at %s was waiting", s.Locator, s.Method, s.record.Place)
		}
	}
}

// noteOnMissing explains the locator of a failed step, which matched nothing.
func (a *activeAttempt) noteOnMissing(s step, closest []evidence.Candidate) *evidence.Refusal {
	refusal, decided := a.refusals[s.Locator]
	if decided && refusal == nil {
		return nil
	}
	unhealed := attempt.Unhealed{Closest: func() []evidence.Candidate { return closest }}
	switch {
	case slices.Contains([]string{"dispatchEvent", "blur", "drop"}, s.Method):
		unhealed.Exempt = "the target of " + s.Method + " is never healed"
	case decided:
		unhealed.Refusal = refusal
	}
	return unhealed.Note()
}
