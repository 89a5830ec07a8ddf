// Package natsclient does what JetStream's client leaves to its caller: it outlasts
// a change of leader, and reads a stream to its end.
package natsclient

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
)

const (
	// Patience outlasts the election of a new leader.
	patience   = 30 * time.Second
	retryPause = 200 * time.Millisecond
	// A request that a dying leader swallowed is never answered, so the first
	// attempt is short. Each later one may take longer, for work that is merely slow.
	firstAttempt = 4 * time.Second
)

// Persist does something that is safe to repeat, until it succeeds or fails for a lasting reason.
func Persist(ctx context.Context, do func(context.Context) error) error {
	giveUp := time.Now().Add(patience)
	for limit := firstAttempt; ; {
		attempt, cancel := context.WithTimeout(ctx, limit)
		err := do(attempt)
		timedOut := attempt.Err() != nil
		cancel()
		if err == nil || (!timedOut && !passing(err)) || time.Now().After(giveUp) {
			return err
		}
		if timedOut {
			limit *= 2
		}
		if !sleep.For(ctx, retryPause) {
			return errors.Join(err, ctx.Err())
		}
	}
}

// The server says 503 for a full disk too.
const codeNoLeader, codeStreamOffline = 10008, 10118

func passing(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.Code == http.StatusRequestTimeout || api.ErrorCode == codeNoLeader || api.ErrorCode == codeStreamOffline
	}
	for _, cause := range []error{
		nats.ErrTimeout, nats.ErrNoResponders, nats.ErrDisconnected, nats.ErrReconnectBufExceeded,
		jetstream.ErrNoStreamResponse, jetstream.ErrAsyncPublishTimeout, os.ErrDeadlineExceeded,
	} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}
