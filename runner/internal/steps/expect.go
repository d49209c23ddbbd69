package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"retrial/runner/internal/page"
	"retrial/specs"
)

// assertion returns the wait for an expect step's condition, and its matchers. Screenshots are no part of it.
func (a *activeAttempt) assertion(s *step) (holds func(context.Context) error, matchers []page.Matcher, err error) {
	for _, m := range s.Matchers[:firstPicture(s)] {
		matcher, err := a.matcher(m)
		if err != nil {
			return nil, nil, err
		}
		matchers = append(matchers, matcher)
	}
	return func(ctx context.Context) error { return page.Expect(ctx, a.page, a.inspected(s), matchers) }, matchers, nil
}

func (a *activeAttempt) expect(ctx context.Context, s *step) (err error) {
	if firstPicture(s) > 0 {
		err = a.expectMatchers(ctx, s)
	}
	for i := firstPicture(s); i < len(s.Matchers) && err == nil; i++ {
		err = a.expectPicture(ctx, s, s.Matchers[i])
	}
	return err
}

func (a *activeAttempt) expectMatchers(ctx context.Context, s *step) error {
	holds, matchers, err := a.assertion(s)
	if err != nil {
		return err
	}
	if onlyAbsence(matchers) {
		a.settle(ctx, s)
	}
	var saw string
	if a.Recorder.KeepsAll() {
		holds = func(ctx context.Context) (err error) {
			saw, err = page.ExpectAndTell(ctx, a.page, a.inspected(s), matchers)
			return err
		}
	}
	if err = a.inspectOrHeal(ctx, s, holds); err == nil {
		s.record.SawValue(saw)
		return a.checkDocument(ctx, s, matchers)
	}
	var cause *page.Failure
	var f *failure
	if !errors.As(err, &cause) || !errors.As(refused(err, s.Target), &f) {
		return err
	}
	authored := s.Matchers[cause.Matcher]
	filled := authored
	filled.Expected = slices.Clone(authored.Expected)
	for i, text := range filled.Expected {
		filled.Expected[i].Typed = a.expand(text)
	}
	f.expected, f.shown = authored.String(), filled.String()
	switch {
	case cause.Kind == page.Mismatch:
		if len(authored.Expected) > 0 && !authored.List && authored.Name != "toHaveCount" {
			f.received = quote(f.received)
		}
		f.message = fmt.Sprintf("expected %s %s, got %s", subject(s.Target), f.shown, f.received)
		if authored.Outline != nil {
			f.detail = strings.Join(cause.Matches, "\n")
		}
	case cause.Kind == page.Missing && !cause.Frame:
		f.message = fmt.Sprintf("expected %s %s, but nothing matched it", subject(s.Target), f.shown)
	}
	return f
}

func (a *activeAttempt) matcher(m specs.Matcher) (page.Matcher, error) {
	matcher := page.Matcher{Name: m.Name, Not: m.Not, List: m.List, Attribute: m.Attribute}
	if m.Outline != nil {
		matcher.Outline = m.Outline.JSON(a.variables)
	}
	for _, text := range m.Expected {
		expected := *a.pattern(&text)
		switch {
		case expected.Regex:
		case m.Name == "toHaveURL":
			address, err := Resolve(cmp.Or(a.BaseURL, a.Recorder.Navigation(a.page.ID()).Document.URL), expected.Text)
			if err != nil {
				return matcher, invalid("%v", err)
			}
			expected.Text = address
		case m.Name == "toContainText" && strings.TrimSpace(expected.Text) == "":
			return matcher, &failure{kind: "empty", expected: m.String(),
				message: fmt.Sprintf("%s is empty, and any text contains that", text.Typed)}
		}
		matcher.Expected = append(matcher.Expected, expected)
	}
	return matcher, nil
}
