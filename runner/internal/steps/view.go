package steps

import (
	"context"
	"crypto/rand"
	_ "embed" // a script
	"fmt"
	"strings"
	"time"

	"retrial/runner/internal/page"
	"retrial/specs"
)

//go:embed scripts/clock.js
var clockScript string

func (a *activeAttempt) scroll(ctx context.Context, s *step) error {
	began := a.Recorder.Now()
	a.Recorder.Acted(began, began) // what a list loads as it scrolls is this step's doing
	err := a.await(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		return page.Scroll(ctx, a.page, a.locator(s.Target), a.locator(s.To), s.Edge)
	})
	a.Recorder.Acted(began, a.Recorder.Now())
	return actionRefused(err, s)
}

func (a *activeAttempt) setClock(ctx context.Context, s *step) error {
	script := fmt.Sprintf("(%s)(%q, %d, %t)", clockScript, s.Clock.Time, time.Now().UnixMilli(), s.Clock.Frozen)
	return a.within(ctx, s, a.StepTimeout, func(ctx context.Context) error { return a.Stage.session.AddScript(ctx, script) })
}

// withBanners has the waits under a context click away the project's banners, and say so in the timeline.
func (a *activeAttempt) withBanners(ctx context.Context) context.Context {
	banners := page.Banners{Dismissed: func(i int) { a.Recorder.Note("dismiss", "a banner was in the way: clicked "+a.Dismiss[i].String()) }}
	for _, button := range a.Dismiss {
		banners.Buttons = append(banners.Buttons, a.locator(button))
	}
	return page.WithBanners(ctx, banners)
}

// renewUnique gives ${unique} a new value, unless the project has given it one of its own.
func (a *activeAttempt) renewUnique() {
	if _, own := a.Variables[specs.Unique]; !own {
		a.variables[specs.Unique] = "u" + strings.ToLower(rand.Text()[:9]) // many names may not begin with a digit
	}
}
