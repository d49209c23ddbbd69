package steps

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
	"retrial/runner/internal/pause"
)

// storePoll is the pause between two looks at the browser's stores, which tell of no change.
const storePoll = 100 * time.Millisecond

// saveStored waits for an entry of a storage or a cookie. It needs no page, so a test can read what its login left.
func (a *activeAttempt) saveStored(ctx context.Context, s *step) error {
	var value string
	err := a.await(ctx, s, a.StepTimeout, func(ctx context.Context) error {
		for {
			state, err := a.Stage.session.State(ctx)
			if err != nil {
				return err
			}
			shown := driver.OriginOf(a.Recorder.Navigation(a.page.ID()).Document.URL)
			for _, origin := range append([]string{shown}, a.Stage.options.OwnOrigins...) {
				entries := storedAt(state, s.From, origin)
				if i := slices.IndexFunc(entries, func(entry driver.Item) bool { return entry.Name == s.Key }); i >= 0 {
					value = entries[i].Value
					return nil
				}
			}
			if !pause.For(ctx, storePoll) {
				return ctx.Err()
			}
		}
	})
	if err != nil {
		return orTimeout(err, page.Missing, fmt.Sprintf("no %s named %s was stored", strings.Replace(s.From, "Storage", "Storage entry", 1), s.Key))
	}
	a.Redactor.AddNamed(s.Key, value)
	if path := a.expand(s.Value); path != "" {
		part, missing := valueAt(s.Key, []byte(value), path)
		if missing != nil {
			return missing
		}
		value = asText(part)
		a.Redactor.AddNamed(path, value)
	}
	a.set(s.SaveAs, value)
	return nil
}

func storedAt(state driver.State, from, origin string) (entries []driver.Item) {
	if u, err := url.Parse(origin); err == nil && from == "cookie" {
		for _, c := range state.Cookies {
			if u.Hostname() == c.Domain || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+u.Hostname(), c.Domain) {
				entries = append(entries, driver.Item{Name: c.Name, Value: c.Value})
			}
		}
	}
	for _, o := range state.Origins {
		if o.Origin == origin {
			entries = append(entries, map[string][]driver.Item{"localStorage": o.LocalStorage, "sessionStorage": o.SessionStorage}[from]...)
		}
	}
	return entries
}
