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

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// healTimeout bounds the search for a dead locator's element.
const healTimeout = 10 * time.Second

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

// end is one of the elements that an action needs: its target, or where a drag ends.
type end struct {
	target   *specs.Target
	locator  *page.Locator
	snapshot []byte
	repair   *evidence.Heal
	dead     *failure // how its own locator failed
}

// actOrHeal carries out an action on the step's target, or on the element that a dead locator used to find.
func (a *activeAttempt) actOrHeal(ctx context.Context, s *step, action page.Action) (page.Outcome, error) {
	a.tellSupplied(s, action.Text)
	from, to := &end{target: s.Target, locator: a.locator(s.Target)}, &end{target: s.To, locator: action.To}
	action.Snapshot = a.healer != nil && !s.NoHeal && s.Target != nil
	before := action.Before
	action.Before = func(found page.Found) {
		from.snapshot, to.snapshot = found.Snapshot, found.ToSnapshot
		before(found)
	}
	for {
		action.To = to.locator
		outcome, err := a.tryAction(ctx, s, from.locator, action)
		if err == nil && action.Snapshot {
			a.wentThrough(s, from, to)
		}
		var cause *page.Failure
		var f *failure
		if !action.Snapshot || !errors.As(err, &cause) || !errors.As(actionRefused(err, s), &f) {
			return outcome, actionRefused(err, s)
		}
		failed := from
		if cause.To {
			failed = to
		}
		if failed.repair != nil {
			return outcome, failed.unusable(cause, f)
		}
		if cause.Kind != page.Missing || !a.heal(ctx, failed, cause, f) {
			return outcome, f
		}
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

func (a *activeAttempt) wentThrough(s *step, ends ...*end) {
	for _, e := range ends {
		switch {
		case e.repair != nil:
			s.record.Healed(*e.repair)
		case e.target != nil:
			a.healer.Remember(e.target.String(), e.snapshot)
		}
	}
}

// unusable takes a heal back: the element that was found is covered, or otherwise refused the action.
func (e *end) unusable(cause *page.Failure, f *failure) *failure {
	if f.silent {
		return f
	}
	obstacle := "the element that matches it went away"
	if cause.Kind != page.Missing {
		obstacle = cmp.Or(attempt.Obstacle(cause.Kind, "the element that matches it"), obstacle)
	}
	e.dead.refusal = attempt.RefuseAfterAll(e.repair, strings.TrimSuffix(obstacle+": "+cause.Received, ": "))
	return e.dead
}

// heal points the end at the element that its dead locator used to find, or else notes on f why not.
func (a *activeAttempt) heal(ctx context.Context, e *end, cause *page.Failure, f *failure) bool {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, healTimeout)
	defer cancel()
	var frame driver.Frame
	if !cause.Frame {
		frame, _ = a.frameNow(ctx, *e.locator)
	}
	if frame == nil {
		f.refusal = &evidence.Refusal{Reason: "its frame is missing, and the locator of a frame is not healed"}
		return false
	}
	call := a.engineOf(ctx, frame)
	decision := a.Recorder.Heal(attempt.MissingTarget{
		Page: a.page.ID(), Locator: e.target.String(), Engine: call,
		Seen: !cause.NeverSeen, CutShort: f.expired == nil || f.expired.wait.TestBudget > 0,
		Challenge: func() string { return a.challenge(ctx) },
		Search: func() (int, *evidence.Heal, *evidence.Refusal) {
			return a.healer.HealTarget(*e.target, a.variables, call)
		},
		Presence:   func() attempt.Presence { return a.presence(ctx, *e.locator) },
		Screenshot: func() []byte { return a.lastScreenshot(ctx) },
	})
	if decision.Repair == nil {
		f.refusal, f.notDead = decision.Refusal, decision.Refusal == nil
		return false
	}
	e.repair, e.dead = decision.Repair, f
	e.repair.Place = a.place(e.target.Position)
	e.locator = &page.Locator{Kind: "held", Value: page.Pattern{Text: strconv.Itoa(decision.Held)}, Frame: frameLocator(e.locator)}
	// Otherwise a redesign that kills a dozen locators would end as a timeout.
	a.deadline = a.deadline.Add(f.expired.wait.Waited + time.Since(began))
	return true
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
	return page.Expect(once, a.page, &locator, []page.Matcher{{Name: "toHaveCount", Expected: []page.Pattern{{Text: "0"}}}}) == nil
}

func (a *activeAttempt) frameNow(ctx context.Context, locator page.Locator) (driver.Frame, error) {
	briefly, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return page.FrameOf(briefly, a.page, locator)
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

// healingNote explains a target that matched nothing.
func (a *activeAttempt) healingNote(ctx context.Context, s *step, f *failure) *evidence.Refusal {
	if a.healer == nil || f.kind != page.Missing || s.Target == nil || f.notDead {
		return f.refusal
	}
	unhealed := attempt.Unhealed{Refusal: f.refusal, Closest: func() []evidence.Candidate {
		if a.Recorder.Navigation(a.page.ID()).Pending || f.locator != s.Target.String() {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		once, stop := context.WithTimeout(ctx, 0)
		defer stop()
		frame, err := page.FrameOf(once, a.page, *a.locator(s.Target))
		if err != nil {
			return nil
		}
		return heal.ClosestTo(*s.Target, a.variables, a.engineOf(ctx, frame))
	}}
	if s.NoHeal {
		unhealed.Exempt = "healing is off for this step"
	}
	return unhealed.Note()
}
