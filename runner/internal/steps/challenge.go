package steps

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
)

// challengeTime is how long a bot challenge gets to clear by itself, or the navigation timeout if that is less.
const challengeTime = 10 * time.Second

// challenge returns the sign that the page is a bot challenge, or "".
func (a *activeAttempt) challenge(ctx context.Context) string {
	n := a.Recorder.Navigation(a.page.ID())
	if n.Document.Challenge != "" || n.Pending && !n.Answered {
		return n.Document.Challenge
	}
	briefly, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	sign, _ := page.Challenge(briefly, a.page) // a page that cannot answer is judged by its events
	return sign
}

// challengeStatuses are the refusals that challenges come with. One that leaves before it can be looked at counts as a challenge.
var challengeStatuses = []int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}

// outlastChallenge reports whether the page that was met is a bot challenge, and has given way to another document.
func (a *activeAttempt) outlastChallenge(ctx context.Context, met attempt.Navigation) (cleared bool) {
	isChallenge := met.Document.Challenge != "" || a.challenge(ctx) != "" || slices.Contains(challengeStatuses, met.Document.Status) && a.hasLeft(met)
	if !isChallenge {
		return false
	}
	a.excludeFromTestTimeout(func() {
		limited, cancel := context.WithTimeout(ctx, min(challengeTime, a.NavigationTimeout))
		defer cancel()
		for !cleared && a.Recorder.Await(limited, func() bool {
			n := a.Recorder.Navigation(a.page.ID())
			return n.Number != met.Number && !n.Pending && n.Loaded
		}) == nil {
			met = a.Recorder.Navigation(a.page.ID())
			cleared = a.challenge(ctx) == ""
		}
	})
	a.Recorder.Log().Debug().Bool("cleared", cleared).Msg("waited for a bot challenge")
	return cleared
}

// mayBeRepeated reports whether a step failed only for what the page showed, before it had done anything.
func mayBeRepeated(s *step, err error) bool {
	f, ok := errors.AsType[*failure](err)
	if !ok || s.Target == nil && s.Verb != "expect" {
		return false
	}
	return f.kind == "challenge" || f.kind == "error-page" || f.expired != nil && (f.kind == page.Missing || f.kind == page.Mismatch) && !f.acted
}
