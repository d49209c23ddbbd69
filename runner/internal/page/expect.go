package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"retrial/runner/internal/driver"
)

// Expect waits until all matchers hold at the same moment. The locator is nil for the page itself.
//
// Here as in Act, Read and FrameOf, the context's deadline ends the wait, and the page is looked at once even if
// that has passed. The error is a *Failure, a driver's error, or the context's if it was cancelled.
func Expect(ctx context.Context, page driver.Page, locator *Locator, matchers []Matcher) error {
	_, err := expect(ctx, page, locator, matchers, "")
	return err
}

// ExpectAndTell is Expect, and returns what the matchers saw when they held. That can take a while on a large element.
func ExpectAndTell(ctx context.Context, page driver.Page, locator *Locator, matchers []Matcher) (saw string, err error) {
	return expect(ctx, page, locator, matchers, "tell")
}

func expect(ctx context.Context, page driver.Page, locator *Locator, matchers []Matcher, verb string) (string, error) {
	if len(matchers) == 0 {
		return "", &Failure{Kind: Invalid, Received: "an assertion needs a matcher"}
	}
	matchers = slices.Clone(matchers)
	for i, matcher := range matchers {
		matchers[i].OfPage = locator == nil
		if locator == nil && matcher.Name != "toHaveURL" && matcher.Name != "toHaveTitle" && matcher.Outline == nil {
			return "", &Failure{Kind: Invalid, Received: matcher.Name + " needs a target", Matcher: i}
		}
	}
	a, err := newWait(ctx, page, locator).ask("expect", request{Matchers: matchers, Verb: verb})
	return a.Value, err
}

// Read waits for an element and returns its "text", "value" or "attribute", or else the page's "url" or "title".
// Text has its white space collapsed. password tells that the value comes from a secret field.
func Read(ctx context.Context, page driver.Page, locator *Locator, from, attribute string) (value string, password bool, err error) {
	switch from {
	case "url", "title":
		locator = nil
	case "text", "value", "attribute":
		if locator == nil {
			return "", false, &Failure{Kind: Invalid, Received: "reading " + from + " needs a target"}
		}
	default:
		return "", false, &Failure{Kind: Invalid, Received: fmt.Sprintf("%q cannot be read", from)}
	}
	a, err := newWait(ctx, page, locator).ask("read", request{Verb: from, Attribute: attribute})
	return a.Value, a.Password, err
}

// Challenge names the bot interstitial that stands in place of the app, such as "Cloudflare challenge". It returns
// "" for any other page, also for one that has a CAPTCHA among its own content. It waits only for a page that is
// between two documents, as an interstitial that reloads itself often is.
func Challenge(ctx context.Context, frame driver.Frame) (sign string, err error) {
	for {
		if err = frame.Call(ctx, "challenge", nil, &sign); !errors.Is(err, driver.ErrNavigated) || ctx.Err() != nil {
			return sign, err
		}
		time.Sleep(retryPause)
	}
}
