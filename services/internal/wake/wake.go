// Package wake tells a goroutine that there may be work for it.
package wake

import (
	"context"
	"time"
)

// Signal wakes one goroutine, and remembers that it did if that is busy.
type Signal chan struct{}

// NewSignal returns one that has not been raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never waits.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait returns after the signal or the delay, and reports whether ctx is still live.
func (s Signal) Wait(ctx context.Context, delay time.Duration) bool { return s.WaitOr(ctx, delay, nil) }

// WaitOr also returns when other is closed.
func (s Signal) WaitOr(ctx context.Context, delay time.Duration, other <-chan struct{}) bool {
	select {
	case <-s:
	case <-other:
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
