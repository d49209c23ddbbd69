package pwdriver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// await runs a call of playwright-go, which cannot be cancelled, and stops waiting for it when ctx ends or
// gone closes. Closing the session releases a call that was left behind.
func await[T any](ctx context.Context, gone <-chan struct{}, call func() (T, error)) (T, error) {
	var zero T
	if closed(gone) {
		return zero, driver.ErrGone
	}
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			// playwright-go panics on replies that it does not expect, as from a browser that is dying.
			if p := recover(); p != nil {
				done <- outcome{err: fmt.Errorf("playwright-go failed: %v", p)}
			}
		}()
		value, err := call()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-gone:
		return zero, driver.ErrGone
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

// valueless adapts a call that returns only an error.
func valueless(call func() error) func() (any, error) {
	return func() (any, error) { return nil, call() }
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// timeout is Playwright's own limit for a call, in milliseconds: a little after ctx's, which is the one that counts.
func timeout(ctx context.Context) *float64 {
	deadline, ok := ctx.Deadline()
	if !ok {
		return pw.Float(0)
	}
	return pw.Float(float64(max(time.Until(deadline), 0).Milliseconds() + 100))
}

// decided reports whether err needs no further look at the browser.
func decided(ctx context.Context, err error) bool {
	return err == nil || errors.Is(err, driver.ErrGone) || ctx.Err() != nil && errors.Is(err, ctx.Err())
}

// brief is Playwright's message without its prefixes and its call log.
func brief(err error) string {
	text := err.Error()
	if e, ok := errors.AsType[*pw.Error](err); ok {
		text = e.Message
	}
	text, _, _ = strings.Cut(text, "\nCall log:")
	return firstLines(text, 2)
}

func mentions(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
