package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"retrial/runner/internal/page"
	"retrial/runner/internal/pause"
)

// isAbsence reports whether a matcher says only what is not there.
func isAbsence(m page.Matcher) bool {
	absence := m.Name == "toBeHidden" || m.Name == "toHaveCount" && cmp.Or(m.Expected[0].Text, "0") == "0"
	return absence != m.Not
}

// needsContent reports whether a matcher can only hold if the page has something of the app's.
func needsContent(m page.Matcher) bool { return m.Name != "toHaveURL" && !isAbsence(m) }

// onlyAbsence reports whether an assertion would hold just as well on a page that has not drawn anything yet.
func onlyAbsence(matchers []page.Matcher) bool {
	return slices.ContainsFunc(matchers, isAbsence) && !slices.ContainsFunc(matchers, needsContent)
}

// isTyping reports whether a step sends input that a page may react to only after a pause.
func isTyping(verb, key string) bool {
	return verb == "fill" || verb == "type" || verb == "press" && !slices.Contains([]string{"Enter", "Tab", "Escape"}, key)
}

// settle gives the page its chance to react to the latest action or navigation, and to debounced typing before it.
func (a *activeAttempt) settle(ctx context.Context, s *step) {
	a.settleAfter(ctx, s, a.debounced-a.Recorder.Now())
}

// settleAfter pauses, and lets the requests of the latest action or navigation end. It takes at most the step's own timeout.
func (a *activeAttempt) settleAfter(ctx context.Context, s *step, delay time.Duration) {
	a.excludeFromTestTimeout(func() {
		limited, cancel := context.WithTimeout(ctx, cmp.Or(s.Timeout, a.StepTimeout))
		defer cancel()
		pause.For(limited, delay)
		a.Recorder.Settle(limited, a.page.ID(), func() { page.Idle(limited, a.page) })
	})
}

// checkDocument keeps an assertion from passing quietly on a page that is not the app.
func (a *activeAttempt) checkDocument(ctx context.Context, s *step, matchers []page.Matcher) error {
	d := a.Recorder.Navigation(a.page.ID()).Document
	passed := fmt.Sprintf("the assertion at %s passed", s.record.Place)
	if slices.ContainsFunc(matchers, needsContent) {
		a.Recorder.WarnUnlessApp(passed, d)
		return nil
	}
	if d.IsBroken() && onlyAbsence(matchers) {
		return &failure{kind: "error-page", received: d.String(),
			message: "the assertion holds only because an error page stands in place of the app: " + d.String()}
	}
	if sign := a.challenge(ctx); sign != "" {
		return &failure{kind: "challenge", received: sign, message: "the assertion holds only because a bot challenge stands in place of the app"}
	}
	briefly, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if trouble := a.Recorder.Facts(a.page.ID()).ScriptTrouble(); trouble != "" && onlyAbsence(matchers) && page.IsBlank(briefly, a.page) {
		return &failure{kind: "blank-page", received: trouble, message: "the assertion holds only because the page stayed blank: " + trouble}
	}
	a.Recorder.WarnUnlessApp(passed, d)
	if how := page.FrameError(ctx, a.page, a.locator(s.Target)); how != "" {
		a.Recorder.Warn(fmt.Sprintf("%s in a frame that %s, so it may have checked nothing", passed, how))
	}
	return nil
}
