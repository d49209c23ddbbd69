package steps

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// healTimeout bounds the search for a dead locator's element.
const healTimeout = 15 * time.Second

// beginHealing starts on the fingerprints of a test, or of a login flow.
func (a *activeAttempt) beginHealing(test evidence.Test) {
	if a.Fingerprints == nil {
		return
	}
	a.healer = a.Fingerprints.Attempt(test, a.Redactor.Mask)
	// Told in advance, a value is known wherever the page shows it, also before the step that types it.
	var login []specs.Step
	if a.Spec.Login != nil {
		login = a.Spec.Login.Steps
	}
	own := slices.Concat(a.Spec.Before, a.Spec.Steps, a.Spec.After)
	if test.ID != a.Test.ID {
		own = nil
	}
	for _, s := range slices.Concat(login, own) {
		if value := a.expand(s.Value); (s.Verb == "fill" || s.Verb == "type") && !strings.Contains(value, "${") {
			a.healer.Typed(value)
		}
	}
}

// loginTest is the owner of a login flow's fingerprints, since any test may be the one that runs the flow.
func (a *activeAttempt) loginTest() evidence.Test {
	names := []string{"login"}
	for _, s := range a.Spec.Login.Steps {
		names = append(names, s.File)
	}
	names = slices.Compact(names)
	for i := 1; i < len(names); i++ {
		names[i] = Relative(a.Root, names[i])
	}
	test := a.Test
	test.ID = strings.Join(names, " › ")
	return test
}

// keepFingerprints stores what a passing attempt saw.
func (a *activeAttempt) keepFingerprints() {
	if a.healer == nil || !a.passing() || !a.Recorder.LeavesFingerprints() {
		return
	}
	if err := a.healer.Commit(); err != nil && a.Notice != nil {
		a.Notice(err.Error())
	}
}

// target is one of the elements that a step needs: its own, or where a drag ends.
type target struct {
	spec     *specs.Target
	use      heal.Use
	locator  *page.Locator
	snapshot []byte
	repair   *evidence.Heal
	broken   error // how its own locator failed
}

func (a *activeAttempt) targetOf(s *step, spec *specs.Target, locator *page.Locator) *target {
	t := &target{spec: spec, locator: locator}
	if spec != nil {
		t.use = heal.SpecUse(spec, a.variables)
		t.use.Wait = cmp.Or(s.Timeout, a.StepTimeout)
	}
	return t
}

// actOrHeal carries out an action on the step's target, or on the element that a broken locator used to find.
func (a *activeAttempt) actOrHeal(ctx context.Context, s *step, action page.Action) (page.ActionResult, error) {
	a.tellSupplied(s, action.Text)
	from, to := a.targetOf(s, s.Target, a.locator(s.Target)), a.targetOf(s, s.To, action.To)
	action.Snapshot = a.healer != nil && !s.NoHeal && s.Target != nil
	before := action.Before
	action.Before = func(found page.Found) {
		from.snapshot, to.snapshot = found.Snapshot, found.ToSnapshot
		s.used = from.locator
		before(found)
	}
	if action.Snapshot {
		action.Settled = a.healer.SettledPage(from.use)
		a.healEarly(ctx, s, from)
	}
	for {
		action.To = to.locator
		outcome, err := a.tryAction(ctx, s, from.locator, action)
		if err == nil && action.Snapshot {
			a.wentThrough(s, from, to)
		}
		cause, ok := errors.AsType[*page.Failure](err)
		if !action.Snapshot || !ok {
			return outcome, actionRefused(err, s)
		}
		failed := from
		if cause.To {
			failed = to
		}
		if failed.repair != nil {
			return outcome, actionRefused(failed.unusable(s, cause, err), s)
		}
		if failed.spec == nil || !a.heal(ctx, s, failed, cause, err) {
			return outcome, actionRefused(err, s)
		}
		s.waited = 0
	}
}

// tellSupplied passes on what the step types, and the values of the variables in its targets.
func (a *activeAttempt) tellSupplied(s *step, text string) {
	if a.healer == nil {
		return
	}
	if (s.Verb == "fill" || s.Verb == "type") && strings.Contains(s.Value.Typed, "${") {
		a.healer.Typed(text)
	}
	if title := s.record.Title; strings.Contains(title, "${") {
		for _, name := range slices.Sorted(maps.Keys(a.variables)) {
			if strings.Contains(title, "${"+name+"}") {
				a.healer.Typed(a.variables[name])
			}
		}
	}
}

func (a *activeAttempt) wentThrough(s *step, targets ...*target) {
	for _, t := range targets {
		switch {
		case t.repair != nil:
			s.record.Healed(*t.repair)
		case t.spec != nil:
			a.healer.Remember(t.use, t.snapshot)
		}
	}
}

// unusable takes a heal back: the element that was found is covered, or otherwise refused the action.
func (t *target) unusable(s *step, cause *page.Failure, err error) error {
	if cause.Kind == page.NoAnswer {
		return err
	}
	obstacle := "the element that matches it went away"
	if cause.Kind != page.Missing {
		obstacle = cmp.Or(attempt.Obstacle(cause.Kind, "the element that matches it"), obstacle)
	}
	s.healDecision = &attempt.HealDecision{Refusal: attempt.RefuseAfterAll(t.repair, strings.TrimSuffix(obstacle+": "+cause.Received, ": "))}
	if t.broken != nil {
		return t.broken
	}
	// It was healed early, and fails as it would have after its whole wait.
	dead := &page.Failure{Kind: page.Missing, Waited: true, NeverSeen: true}
	if e, ok := errors.AsType[*expired](err); ok {
		return &expired{error: dead, wait: e.wait}
	}
	return dead
}

// healEarly heals a locator that this run has found dead already, as soon as its page is as it was then.
// The time that this takes is part of the step's wait.
func (a *activeAttempt) healEarly(ctx context.Context, s *step, t *target) {
	began := time.Now()
	t.use.Early = true
	for _, pause := range a.healer.EarlyLooks(t.use) {
		briefly, cancel := context.WithTimeout(ctx, min(pause, time.Until(a.deadline)))
		cause, absent := errors.AsType[*page.Failure](page.Expect(briefly, a.page, t.locator, hasCount("0", true)))
		cancel()
		// An element that has shown itself, however briefly, is late and not dead.
		s.sawTarget = !absent || !cause.NeverSeen && !cause.Frame
		if s.sawTarget || a.askForHeal(ctx, t, attempt.BrokenTarget{}).Repair != nil {
			break
		}
	}
	t.use.Early, s.waited = false, min(time.Since(began), t.use.Wait/2)
}

// heal points the target at the element that its locator used to find, or else notes on the step why not.
func (a *activeAttempt) heal(ctx context.Context, s *step, t *target, cause *page.Failure, err error) bool {
	if cause.Kind != page.Missing && (cause.Kind != page.Ambiguous || cause.Frame) {
		return false
	}
	began := time.Now()
	var wait classify.Wait
	if e, ok := errors.AsType[*expired](err); ok {
		wait = e.wait
	}
	t.use.Ambiguous = cause.Kind == page.Ambiguous
	decision := attempt.HealDecision{Refusal: &evidence.Refusal{Reason: "its frame is missing, and the locator of a frame is not healed"}}
	if !cause.Frame {
		decision = a.askForHeal(ctx, t, attempt.BrokenTarget{Seen: !cause.NeverSeen || s.sawTarget, CutShort: !cause.Waited || wait.TestBudget > 0})
	}
	if decision.Repair == nil {
		s.healDecision = &decision
		return false
	}
	t.broken = err
	// Otherwise a redesign that kills a dozen locators would end as a timeout.
	a.deadline = a.deadline.Add(wait.Waited + time.Since(began))
	return true
}

// askForHeal completes the question with the ways to the page, and points the target at the answer.
func (a *activeAttempt) askForHeal(ctx context.Context, t *target, question attempt.BrokenTarget) attempt.HealDecision {
	ctx, cancel := context.WithTimeout(ctx, healTimeout)
	defer cancel()
	frame := a.frameNow(ctx, *t.locator)
	if frame == nil {
		return attempt.HealDecision{}
	}
	question.Use, question.Healer, question.Page, question.Place = t.use, a.healer, a.page.ID(), a.place(t.spec.Position)
	question.Engine = a.engineOf(ctx, frame)
	question.Challenge = func() string { return a.challenge(ctx) }
	question.Screenshot = func() []byte { return a.lastScreenshot(ctx) }
	question.Presence = func() attempt.Presence {
		var count int
		if t.use.Ambiguous && question.Engine("noteMatches", t.locator, &count) == nil && count > 1 {
			return attempt.Several
		}
		return a.presence(ctx, *t.locator)
	}
	decision := a.Recorder.Heal(ctx, question)
	if decision.Repair != nil {
		t.repair, t.locator = decision.Repair, heldLocator(decision.Held, frameLocator(t.locator))
	}
	return decision
}

func heldLocator(id int, frame *page.Locator) *page.Locator {
	return &page.Locator{Kind: "held", Value: page.Pattern{Text: strconv.Itoa(id)}, Frame: frame}
}

func hasCount(count string, not bool) []page.Matcher {
	return []page.Matcher{{Name: "toHaveCount", Not: not, Expected: []page.Pattern{{Text: count}}}}
}

func (a *activeAttempt) presence(ctx context.Context, locator page.Locator) attempt.Presence {
	if !a.matchesNothing(ctx, locator) {
		return attempt.Present
	}
	for part := &locator; part != nil; part = part.Within {
		unnumbered := *part
		unnumbered.Nth, unnumbered.Frame = nil, frameLocator(&locator)
		if part.Nth != nil && a.matchesNothing(ctx, withFrame(*part, unnumbered.Frame)) && !a.matchesNothing(ctx, unnumbered) {
			return attempt.TooFew
		}
	}
	return attempt.Absent
}

func withFrame(locator page.Locator, frame *page.Locator) page.Locator {
	locator.Frame = frame
	return locator
}

func (a *activeAttempt) matchesNothing(ctx context.Context, locator page.Locator) bool {
	once, cancel := context.WithTimeout(ctx, 0) // a wait always has one whole look
	defer cancel()
	return page.Expect(once, a.page, &locator, hasCount("0", false)) == nil
}

// frameNow returns the frame in which a locator is looked for, or nil if that is not there just now.
func (a *activeAttempt) frameNow(ctx context.Context, locator page.Locator) driver.Frame {
	once, cancel := context.WithTimeout(ctx, 0)
	defer cancel()
	frame, err := page.FrameOf(once, a.page, locator)
	if err != nil {
		return nil
	}
	return frame
}

// frameLocator also finds a frame that is written on the locator's Within.
func frameLocator(locator *page.Locator) *page.Locator {
	for ; locator != nil; locator = locator.Within {
		if locator.Frame != nil {
			return locator.Frame
		}
	}
	return nil
}

func (a *activeAttempt) engineOf(ctx context.Context, frame driver.Frame) heal.Call {
	if a.TestIDAttribute != "" {
		_ = frame.Call(ctx, "useTestId", a.TestIDAttribute, nil) // if the frame cannot answer, the next call says so
	}
	return func(method string, argument, result any) error { return frame.Call(ctx, method, argument, result) }
}

// healingNote explains a target that matched nothing, or that is ambiguous and was not healed.
func (a *activeAttempt) healingNote(ctx context.Context, s *step, f *failure) *evidence.Refusal {
	var unhealed attempt.Unhealed
	if s.healDecision != nil {
		// An assertion's missing element is worth a list of the closest even so.
		if unhealed.Refusal = s.healDecision.Refusal; unhealed.Refusal == nil && s.Verb != "expect" {
			return nil
		}
	}
	if a.healer == nil || f.kind != page.Missing || s.Target == nil {
		return unhealed.Refusal
	}
	unhealed.Closest = func() []evidence.Candidate {
		if a.Recorder.Navigation(a.page.ID()).Pending || f.locator != s.Target.String() {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		frame := a.frameNow(ctx, *a.locator(s.Target))
		if frame == nil {
			return nil
		}
		return heal.SpecUse(s.Target, a.variables).Closest(a.engineOf(ctx, frame))
	}
	if s.NoHeal {
		unhealed.Exempt = "healing is off for this step"
	}
	return unhealed.Note()
}
