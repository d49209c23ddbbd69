package page

import (
	"context"

	"retrial/runner/internal/driver"
)

// Ready waits as Act does until the locator's element could take the action, and sends no input.
func Ready(ctx context.Context, page driver.Page, locator *Locator, action Action) error {
	a := &actor{wait: newWait(ctx, page, locator), Action: action}
	_, err := a.until(func() (answer, error) {
		t, err := a.ready(a.Verb)
		for _, watch := range t.watches {
			if err == nil && watch.frame != nil {
				_, err = a.call(watch.frame, "stopWatching", request{})
			}
		}
		return t.answer, err
	})
	return err
}

// Idle returns once the page has run the tasks that it had queued, or cannot say.
func Idle(ctx context.Context, frame driver.Frame) { _ = frame.Call(ctx, "idle", nil, nil) }

// IsBlank reports whether the page shows nothing to read or to use.
func IsBlank(ctx context.Context, frame driver.Frame) bool {
	var blank bool
	return frame.Call(ctx, "isBlank", nil, &blank) == nil && blank
}

// LoginAddress returns the page's address if it shows a login form, and otherwise "".
func LoginAddress(ctx context.Context, frame driver.Frame) (address string) {
	_ = frame.Call(ctx, "loginAddress", nil, &address) // a page that cannot answer shows no form
	return address
}
