package page

import (
	"context"

	"retrial/runner/internal/driver"
)

// AriaSnapshot waits for an element and returns its accessibility tree in Playwright's YAML form. A nil locator means
// the page. A secret field's text is written as ***.
func AriaSnapshot(ctx context.Context, page driver.Page, locator *Locator) (string, error) {
	a, err := newWait(ctx, page, locator).ask("ariaSnapshot", request{})
	return a.Value, err
}
