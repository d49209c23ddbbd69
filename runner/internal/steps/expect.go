package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/runner/internal/page"
	"retrial/specs"
)

func (a *attempt) expect(ctx context.Context, s *step) error {
	matchers := make([]page.Matcher, len(s.Matchers))
	for i, m := range s.Matchers {
		var err error
		if matchers[i], err = a.matcher(m); err != nil {
			return err
		}
	}
	err := a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		return page.Expect(ctx, a.page, a.locator(s.Target), matchers)
	})
	if err == nil {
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
	case cause.Kind == page.Missing && !cause.Frame:
		f.message = fmt.Sprintf("expected %s %s, but nothing matched it", subject(s.Target), f.shown)
	}
	return f
}

func (a *attempt) matcher(m specs.Matcher) (page.Matcher, error) {
	matcher := page.Matcher{Name: m.Name, Not: m.Not, List: m.List, Attribute: m.Attribute}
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

// checkDocument keeps an assertion from passing quietly on a page that is not the app.
func (a *attempt) checkDocument(ctx context.Context, s *step, matchers []page.Matcher) error {
	d := a.Recorder.Navigation(a.page.ID()).Document
	if f := errorPage(d); f != nil && slices.ContainsFunc(matchers, isAbsence) && !slices.ContainsFunc(matchers, needsContent) {
		return f
	}
	a.warnOfErrorPage("the assertion at %s passed on an error page: %s", s)
	if slices.ContainsFunc(matchers, needsContent) {
		return nil
	}
	if how := page.FrameError(ctx, a.page, a.locator(s.Target)); how != "" {
		a.warn(fmt.Sprintf("the assertion at %s passed in a frame that %s, so it may have checked nothing", s.record.Place, how))
	}
	if d.Challenge == "" {
		briefly, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		d.Challenge, _ = page.Challenge(briefly, a.page)
	}
	if d.Challenge != "" {
		return &failure{kind: "challenge", received: d.Challenge, message: "the assertion holds only because a bot challenge stands in place of the app"}
	}
	return nil
}

// errorPage refuses a document that is the browser's, a gateway's or a broken server's. The app's own pages for
// 401, 403, 404 and the like are left alone: a link may be meant to lead there.
func errorPage(d classify.Document) *failure {
	broken := d.Status >= http.StatusInternalServerError || d.Status == http.StatusTooManyRequests ||
		d.Status == http.StatusProxyAuthRequired || d.NetworkError != "" && d.Status < http.StatusBadRequest
	if !broken || d.Expected {
		return nil
	}
	return &failure{kind: "error-page", received: d.String(),
		message: "the assertion holds only because an error page stands in place of the app: " + d.String()}
}

// isAbsence reports whether a matcher says only what is not there.
func isAbsence(m page.Matcher) bool {
	absence := m.Name == "toBeHidden" || m.Name == "toHaveCount" && len(m.Expected) == 1 && m.Expected[0].Text == "0"
	return absence != m.Not
}

// needsContent reports whether a matcher can only hold if the page has something of the app's.
func needsContent(m page.Matcher) bool { return m.Name != "toHaveURL" && !isAbsence(m) }
