package steps

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"retrial/classify"
	"retrial/runner/internal/page"
)

func (a *activeAttempt) act(ctx context.Context, s *step) error {
	_, err := a.input(ctx, s)
	return err
}

// input carries out a verb that sends input, and follows the navigation that it may begin.
func (a *activeAttempt) input(ctx context.Context, s *step) (page.ActionResult, error) {
	action := page.Action{Verb: s.Verb, Text: a.expand(s.Value), Button: s.Button, Modifiers: s.Modifiers, To: a.locator(s.To)}
	action.Position, action.ToPosition = (*page.Point)(s.At), (*page.Point)(s.ToAt)
	if s.Verb == "download" {
		action.Verb = "click"
	}
	for _, text := range s.Values {
		value := a.expand(text)
		if s.Verb == "upload" {
			value, _ = filepath.Abs(value)
		}
		action.Values = append(action.Values, value)
	}
	a.settleIfSuspect(ctx, s)
	inputAt := a.Recorder.Now()
	action.Before = func(found page.Found) {
		a.excludeFromTestTimeout(func() { s.record.SnapshotBeforeInput(ctx, a.pageOf(s), s.Verb) })
		a.lookBeforeAction(ctx, s)
		inputAt = a.Recorder.Now()
		if s.Verb == "fill" || s.Verb == "type" {
			s.record.Typed(action.Text, found.Password)
		}
	}
	navigations, downloads := a.Recorder.Navigation(a.page.ID()).Started, a.Stage.downloadCount()
	outcome, err := a.actOrHeal(ctx, s, action)
	if f, ok := errors.AsType[*failure](err); ok && f.acted {
		a.Recorder.Acted(inputAt, inputAt)
	}
	if err != nil {
		return outcome, err
	}
	a.Recorder.Acted(inputAt, a.Recorder.Now())
	if isTyping(s.Verb, action.Text) {
		a.debounced = a.Recorder.Now() + classify.Reaction
	}
	if outcome.Navigating {
		briefly, cancel := context.WithTimeout(ctx, navigationStart)
		_ = a.Recorder.Await(briefly, func() bool {
			return a.Recorder.Navigation(a.page.ID()).Started > navigations || a.Stage.downloadCount() > downloads
		})
		cancel()
	}
	if a.Recorder.Navigation(a.page.ID()).Started > navigations {
		err = a.follow(ctx, s)
	}
	return outcome, err
}

// navigationStart is how long the browser gets to send the request of a navigation that the page announced.
const navigationStart = time.Second

// tryAction waits for an element and acts on it. Its error is the page's own, unworded.
func (a *activeAttempt) tryAction(ctx context.Context, s *step, locator *page.Locator, action page.Action) (outcome page.ActionResult, err error) {
	navigations := a.Recorder.Navigation(a.page.ID()).Started
	err = a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		outcome, err = page.Act(ctx, a.page, locator, action)
		if outcome.Silent && a.Recorder.Navigation(a.page.ID()).Started == navigations {
			return &page.Failure{Kind: page.NoAnswer, Waited: true}
		}
		return err
	})
	if cause, ok := errors.AsType[*page.Failure](err); ok && !cause.Acted && s.Verb != "drag" {
		err = withSecondLook(err, func(ctx context.Context) error { return page.Ready(ctx, a.page, locator, action) })
	} else if ok && (s.Verb == "check" || s.Verb == "uncheck") {
		checked := []page.Matcher{{Name: "toBeChecked", Not: s.Verb == "uncheck"}}
		err = withSecondLook(err, func(ctx context.Context) error { return page.Expect(ctx, a.page, locator, checked) })
	}
	return outcome, err
}

// actionRefused words a failed action, which for a drag may be about either end.
func actionRefused(err error, s *step) error {
	var cause *page.Failure
	if errors.As(err, &cause) && cause.To {
		return refused(err, s.To)
	}
	return refused(err, s.Target)
}
