package page

import (
	"context"

	"retrial/runner/internal/driver"
)

// Scroll brings the locator's element into view. With an edge ("top", "bottom", "left" or "right") it scrolls that
// element's content there instead, or the page's if the locator is nil. With until, it scrolls that content a part at
// a time, towards the edge or else onwards, until an element of until shows in it; a Failure about that one has To set.
func Scroll(ctx context.Context, page driver.Page, locator, until *Locator, edge string) error {
	if locator == nil {
		locator = &Locator{Kind: "css", Value: Pattern{Text: ":root"}, Frame: frameAround(until)}
	}
	_, err := newWait(ctx, page, locator).ask("scroll", request{Until: until, Text: edge})
	return err
}
