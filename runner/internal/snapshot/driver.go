package snapshot

import (
	"context"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

// OnDriver is a Page for a step of a spec. The target may be nil.
func OnDriver(tab driver.Page, target *page.Locator) Page { return driverPage{tab, target} }

type driverPage struct {
	tab    driver.Page
	target *page.Locator
}

func (p driverPage) Call(ctx context.Context, frames []int, method string, argument, result any) (err error) {
	frame := driver.Frame(p.tab)
	for _, id := range frames {
		if frame, err = frame.Child(ctx, id); err != nil {
			return err
		}
	}
	return frame.Call(ctx, method, argument, result)
}

func (p driverPage) MarkTarget(ctx context.Context, verb string) string {
	if p.target == nil {
		return ""
	}
	return page.MarkTarget(ctx, p.tab, p.target, verb)
}

func (p driverPage) Screenshot(ctx context.Context, fullPage bool) ([]byte, error) {
	return p.tab.Screenshot(ctx, fullPage)
}
