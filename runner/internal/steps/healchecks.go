package steps

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// standIn returns what has taken the place of a read's or an assertion's target earlier in this attempt, or nil.
func (a *activeAttempt) standIn(s *step) *heal.StandIn {
	if a.healer == nil || s.NoHeal || s.Target == nil {
		return nil
	}
	return a.healer.StandIn(heal.SpecUse(s.Target, a.variables))
}

// inspected returns the locator that a read or an assertion looks at: its own or, if that has been healed and still
// matches nothing, the element that took its place.
func (a *activeAttempt) inspected(s *step) *page.Locator {
	own, standIn := a.locator(s.Target), a.standIn(s)
	if standIn == nil {
		return own
	}
	choices := []*page.Locator{own, heldLocator(standIn.Held, nil), a.locator(standIn.Target())}
	if standIn.Ambiguous {
		choices = choices[1:]
	}
	text, _ := json.Marshal(choices) // plain data cannot fail
	return &page.Locator{Kind: "firstOf", Value: page.Pattern{Text: string(text)}, Frame: frameLocator(own)}
}

// inspectOrHeal waits for a read or an assertion. One that checks a value is healed, if the element is all that is
// wrong with it.
func (a *activeAttempt) inspectOrHeal(ctx context.Context, s *step, holds func(context.Context) error) error {
	if standIn := a.standIn(s); standIn != nil {
		err := a.await(ctx, s, a.StepTimeout, holds)
		if own := a.locator(s.Target); standIn.Ambiguous || a.matchesNothing(ctx, *own) {
			repair := standIn.Heal
			checksText := slices.ContainsFunc(s.Matchers, func(m specs.Matcher) bool { return strings.HasSuffix(m.Name, "Text") })
			briefly, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			if frame := a.frameNow(briefly, *own); frame != nil {
				repair = standIn.RepairFor(heal.SpecUse(s.Target, a.variables), checksText, a.engineOf(briefly, frame))
			}
			repair.Place = a.place(s.Target.Position)
			a.noteInspection(s, repair, err)
		}
		return err
	}
	t := a.checkedTarget(s)
	if t == nil {
		return a.await(ctx, s, a.StepTimeout, holds)
	}
	a.healEarly(ctx, s, t)
	err := a.await(ctx, s, a.StepTimeout, holds)
	if cause, ok := errors.AsType[*page.Failure](err); ok && t.repair == nil && a.heal(ctx, s, t, cause, err) {
		// The value has had the step's whole wait, if the locator was dead, and gets no second one.
		if cause.Waited {
			s.waited = max(0, t.use.Wait-attempt.RenderTime)
		}
		err = a.await(ctx, s, a.StepTimeout, holds)
	}
	switch {
	case t.repair != nil:
		a.noteInspection(s, *t.repair, err)
	case err == nil:
		a.healer.Remember(t.use, a.snapshotOf(ctx, t))
	}
	return err
}

func (a *activeAttempt) noteInspection(s *step, repair evidence.Heal, err error) {
	if err == nil {
		s.record.Healed(repair)
	} else {
		s.healNote = attempt.CheckedInstead(repair)
	}
}

// checkedTarget returns the step's target if its assertion is one that may be healed, or else nil.
func (a *activeAttempt) checkedTarget(s *step) *target {
	if a.healer == nil || s.NoHeal || s.Target == nil {
		return nil
	}
	t := a.targetOf(s, s.Target, a.locator(s.Target))
	if t.use.Checks = checkedAspects(s.Matchers); t.use.Checks == "" || !t.use.FindsByCode() {
		return nil
	}
	a.tellSupplied(s, "")
	return t
}

// checkedAspects says what the matchers check of one element. It is empty if any of them rules out a heal.
func checkedAspects(matchers []specs.Matcher) string {
	var all []string
	for _, m := range matchers {
		checks := heal.Checks(m.Name, m.Not, m.List, m.Attribute)
		if checks == "" && (m.Name != "toBeVisible" || m.Not) {
			return ""
		}
		all = append(all, checks)
	}
	return strings.TrimSpace(strings.Join(all, " "))
}

// snapshotTimeout bounds the look at an element whose assertion has passed.
const snapshotTimeout = 3 * time.Second

// snapshotOf is best effort: without a new snapshot, the old fingerprint stays.
func (a *activeAttempt) snapshotOf(ctx context.Context, t *target) (snapshot json.RawMessage) {
	a.excludeFromTestTimeout(func() {
		ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
		defer cancel()
		if frame := a.frameNow(ctx, *t.locator); frame != nil {
			_ = frame.Call(ctx, "snapshotOfMatch", map[string]any{"locator": t.locator, "checks": t.use.Checks, "settled": a.healer.SettledPage(t.use)}, &snapshot)
		}
	})
	return snapshot
}
