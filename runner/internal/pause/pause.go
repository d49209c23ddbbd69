// Package pause lets time pass, for as long as a context lasts.
package pause

import (
	"context"
	"time"
)

// For reports whether the whole time has passed.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
