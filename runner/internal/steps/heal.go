package steps

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"retrial/classify"
	"retrial/evidence"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/heal"
	"retrial/runner/internal/page"
	"retrial/specs"
)

// healTimeout bounds the search for a dead locator's element.
const healTimeout = 10 * time.Second

// beginHealing starts on the fingerprints of a test, or of a login flow.
func (a *attempt) beginHealing(test evidence.Test) {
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
func (a *attempt) loginTest() evidence.Test {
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
func (a *attempt) keepFingerprints() {
	if a.healer == nil || !a.passing() {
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
func (a *attempt) actOrHeal(ctx context.Context, s *step, action page.Action) (page.Outcome, error) {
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
		if cause.Kind != page.Missing || !a.heal(ctx, s, failed, cause, f) {
			return outcome, f
		}
	}
}

// tellSupplied passes on what the step types, and the values of the variables in its targets.
func (a *attempt) tellSupplied(s *step, text string) {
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

func (a *attempt) wentThrough(s *step, ends ...*end) {
	for _, e := range ends {
		switch {
		case e.repair != nil:
			s.record.Status = "healed"
			a.outcome.Heals = append(a.outcome.Heals, *e.repair)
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
	e.dead.refusal = &evidence.Refusal{
		Reason:  strings.TrimSuffix("the element that matches it "+cmp.Or(states[cause.Kind], "went away")+": "+cause.Received, ": "),
		Closest: []evidence.Candidate{{Element: e.repair.Element, Locator: e.repair.To, Score: e.repair.Score}},
	}
	return e.dead
}

// heal points the end at the element that its dead locator used to find, or else notes on f why not.
func (a *attempt) heal(ctx context.Context, s *step, e *end, cause *page.Failure, f *failure) bool {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, healTimeout)
	defer cancel()
	frame, reason := a.mayHeal(ctx, e, cause, f)
	if reason != "" {
		f.refusal = &evidence.Refusal{Reason: reason}
		return false
	}
	call := a.engineOf(ctx, frame)
	held, repair, refusal := a.healer.HealTarget(*e.target, a.variables, call)
	if repair != nil {
		refusal = a.stillDead(ctx, *e.locator, repair)
	}
	if f.refusal = refusal; refusal != nil {
		return false
	}
	repair.Place, repair.Step = a.place(e.target.Position), s.record.Title
	if call("outline", held, nil) == nil {
		if png, err := a.tryScreenshot(ctx); err == nil {
			repair.Screenshot = a.attach("heal.png", evidence.Attachment{Data: png})
		}
		_ = call("outline", nil, nil)
	}
	e.repair, e.dead = repair, f
	e.locator = &page.Locator{Kind: "held", Value: page.Pattern{Text: strconv.Itoa(held)}, Frame: frameLocator(e.locator)}
	// Otherwise a redesign that kills a dozen locators would end as a timeout.
	a.deadline = a.deadline.Add(f.wait.Waited + time.Since(began))
	return true
}

// mayHeal gives the frame to search, or the reason for which the locator does not count as dead.
func (a *attempt) mayHeal(ctx context.Context, e *end, cause *page.Failure, f *failure) (driver.Frame, string) {
	switch {
	case cause.Frame:
		return nil, "its frame is missing, and the locator of a frame is not healed"
	case !cause.NeverSeen:
		return nil, "it was there for part of the wait, so the locator is not dead"
	case f.wait == nil || f.wait.TestBudget > 0:
		return nil, "the test's time ran out before the locator had had its whole wait"
	}
	facts := a.facts(ctx, f)
	facts.Wait = &classify.Wait{}
	if d := classify.FindCause(facts); d.Cause != classify.Finding {
		return nil, "the page was not sound and settled: " + d.Event
	}
	if facts.Document.Status >= http.StatusBadRequest {
		return nil, "this is an error page: " + facts.Document.String()
	}
	frame, err := a.frameNow(ctx, *e.locator)
	if err != nil {
		return nil, "its frame has gone"
	}
	return frame, ""
}

// stillDead refuses a heal if the locator finds something after all: late, or in another place of a list.
func (a *attempt) stillDead(ctx context.Context, locator page.Locator, repair *evidence.Heal) *evidence.Refusal {
	refuse := func(reason string) *evidence.Refusal {
		return &evidence.Refusal{Reason: reason, Closest: []evidence.Candidate{{Element: repair.Element, Locator: repair.To, Score: repair.Score}}}
	}
	if !a.matchesNothing(ctx, locator) {
		return refuse("it appeared after the wait had ended, so the locator is not dead")
	}
	for part := &locator; part != nil; part = part.Within {
		unnumbered := *part
		unnumbered.Nth, unnumbered.Frame = nil, frameLocator(&locator)
		if part.Nth != nil && a.matchesNothing(ctx, withFrame(*part, unnumbered.Frame)) && !a.matchesNothing(ctx, unnumbered) {
			return refuse("the locator still matches, but fewer elements than its nth needs")
		}
	}
	return nil
}

func withFrame(locator page.Locator, frame *page.Locator) page.Locator {
	locator.Frame = frame
	return locator
}

func (a *attempt) matchesNothing(ctx context.Context, locator page.Locator) bool {
	once, cancel := context.WithTimeout(ctx, 0) // a wait always has one whole look
	defer cancel()
	return page.Expect(once, a.page, &locator, []page.Matcher{{Name: "toHaveCount", Expected: []page.Pattern{{Text: "0"}}}}) == nil
}

func (a *attempt) frameNow(ctx context.Context, locator page.Locator) (driver.Frame, error) {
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

func (a *attempt) engineOf(ctx context.Context, frame driver.Frame) heal.Call {
	if a.TestIDAttribute != "" {
		_ = frame.Call(ctx, "useTestId", a.TestIDAttribute, nil) // if the frame cannot answer, the next call says so
	}
	return func(method string, argument, result any) error { return frame.Call(ctx, method, argument, result) }
}

// refusal explains a target that matched nothing, and adds the closest elements where no search has found any.
func (a *attempt) refusal(ctx context.Context, s *step, f *failure) *evidence.Refusal {
	if f.refusal != nil && len(f.refusal.Closest) > 0 || a.healer == nil || f.kind != page.Missing || s.Target == nil {
		return f.refusal
	}
	refusal := cmp.Or(f.refusal, &evidence.Refusal{Reason: "only the target of an action is healed, never that of an assertion or a read"})
	if s.NoHeal {
		refusal.Reason = "healing is off for this step"
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	once, stop := context.WithTimeout(ctx, 0)
	defer stop()
	if a.Recorder.Navigation(a.page.ID()).Pending || f.locator != s.Target.String() {
		return refusal
	}
	if frame, err := page.FrameOf(once, a.page, *a.locator(s.Target)); err == nil {
		refusal.Closest = heal.ClosestTo(*s.Target, a.variables, a.engineOf(ctx, frame))
	}
	return refusal
}
