// Package sleep waits for no longer than a context lasts.
package sleep

import (
	"context"
	"time"
)

// For waits, and reports whether ctx lasted that long.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
