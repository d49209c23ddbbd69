package bridge

import (
	"context"
	"encoding/json"
	"fmt"

	"retrial/runner/internal/heal"
)

// A Playwright test does not say in advance what it will assert, so attempt.Leftover is served in two halves. At a
// failure the worker tells whether the words that the assertion wanted were on the page before the latest action.
// In the retry it asks that same assertion just before that same action.

// suspect is a failed assertion that a retry might pass on what the attempt left.
type suspect struct {
	identity  string          // the assertion's attempt.Identity.Step
	title     string          // with its values, so that one about freshly generated data is another
	action    string          // as actionKey gives it
	assertion json.RawMessage // Playwright's own parameters of the call
}

// actionKey names an action across attempts, by its place and by how many have gone through there before it.
func (a *activeAttempt) actionKey(s step) string {
	return fmt.Sprintf("%s:%d#%d", s.Place, s.Place.Column, a.actionsAt[s.Place])
}

// beforeAction looks, in a retry, whether the assertions that failed after this action hold already.
func (a *activeAttempt) beforeAction(m message, engine heal.Call) {
	a.mu.Lock()
	pageID, key := a.page, ""
	if s := a.open[m.ID]; s != nil {
		key = a.actionKey(s.step)
	}
	a.mu.Unlock()
	for _, suspect := range a.suspects {
		if suspect.action != key {
			continue
		}
		limited, cancel := context.WithTimeout(a.run.ctx, fairWait)
		a.recorder.Settle(limited, pageID, func() { _ = engine("idle", nil, nil) })
		cancel()
		var held bool
		if engine("assert", suspect.assertion, &held) == nil && held {
			a.mu.Lock()
			a.heldBefore[suspect.title] = suspect.identity
			a.mu.Unlock()
		}
	}
}
