package steps

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
	"retrial/specs"
)

func (a *activeAttempt) pattern(text *specs.Text) *page.Pattern {
	if text == nil {
		return nil
	}
	return &page.Pattern{Text: a.expand(*text), Regex: text.Regex, Flags: text.Flags}
}

func (a *activeAttempt) locator(t *specs.Target) *page.Locator {
	if t == nil {
		return nil
	}
	states := map[string]string{}
	for _, state := range t.States {
		states[state.Name] = state.Value
	}
	return &page.Locator{
		States: states, HasNotText: a.pattern(t.HasNotText), Has: a.locator(t.Has), HasNot: a.locator(t.HasNot), Visible: t.Visible,
		Kind: t.Kind, Value: *a.pattern(&t.Value), Name: a.pattern(t.Name), Exact: t.Exact, HasText: a.pattern(t.HasText),
		Nth: t.Nth, Within: a.locator(t.Within), Frame: a.locator(t.Frame), Attribute: a.TestIDAttribute,
	}
}

// subject names a target in a sentence.
func subject(t *specs.Target) string {
	switch {
	case t == nil:
		return "the page"
	case t.Kind == "testId" && !t.Value.Regex && t.HasText == nil && t.Nth == nil && t.Within == nil && t.Frame == nil && !t.IsFiltered():
		return t.Value.Typed
	}
	return t.String()
}

// refused words a step that the page did not allow. Any other error stays as it is.
func refused(err error, target *specs.Target) error {
	var cause *page.Failure
	if !errors.As(err, &cause) {
		return err
	}
	f := &failure{kind: cause.Kind, received: cause.Received, acted: cause.Acted}
	if target != nil {
		f.locator = target.String()
	}
	name, limit := subject(target), ""
	if cause.Frame {
		name = "the frame of " + name
	}
	if errors.As(err, &f.expired) {
		limit = " for " + f.expired.limit()
	}
	switch cause.Kind {
	case page.Invalid:
		f.harness, f.received, f.message = true, "", cause.Received
	case page.Missing:
		f.message = attempt.Obstacle(cause.Kind, name) + limit
	case page.Ambiguous:
		f.message = fmt.Sprintf("%s matches %s; narrow it with exact, hasText, within or nth", name, cause.Received)
		f.detail = strings.Join(cause.Matches, "\n")
	case page.NoAnswer:
		f.silent, f.message = true, "the page did not answer"+limit
	default:
		f.message = strings.TrimSuffix(fmt.Sprintf("%s%s: %s", cmp.Or(attempt.Obstacle(cause.Kind, name), name), limit, cause.Received), ": ")
	}
	return f
}
