package driver

import (
	"context"
	"encoding/json"
)

// DevTools is a session of Chromium's DevTools protocol with one page. It is the caller's own, so what it turns on
// does not change what the driver sees.
type DevTools interface {
	// Call sends a command, and returns its result.
	Call(ctx context.Context, method string, params any) (json.RawMessage, error)
	// Listen sets the function that hears the page's events, in order. That function must not block.
	Listen(func(method string, params json.RawMessage))
}

// Inspectable is a Page that can open such a session. The session ends with the page.
type Inspectable interface {
	DevTools(ctx context.Context) (DevTools, error)
}
