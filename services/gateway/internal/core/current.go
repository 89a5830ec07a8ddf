package core

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// lagLimit is how long a read waits for the projection before it is refused.
	lagLimit = 10 * time.Second
	// lagPoll is how often it looks meanwhile, should it hear nothing.
	lagPoll = 100 * time.Millisecond
)

// current reads the projection once that holds all that was committed to a
// subject, or with none to the stream, before the call. So a write shows through every gateway.
func current[T any](ctx context.Context, c *Core, stream, subject string, read func(context.Context) (T, error)) (none T, err error) {
	seq, err := readmodel.End(ctx, c.node.JS, stream)
	if err != nil {
		return none, errors.Join(fault.New(fault.Unavailable, "the log cannot be reached"), err)
	}
	if subject != "" {
		// The subject's own end may have to be read from disk, so it is asked for only when it can save a wait.
		if checkpoint, err := c.db.Queries.Checkpoint(ctx, stream); err != nil || checkpoint.Seq < seq {
			last, _, err := c.node.Log.Last(ctx, subject)
			if err != nil {
				return none, err
			}
			seq = int64(last.Seq) //nolint:gosec // sequences are far below the limit
		}
	}
	return reached(ctx, c, stream, seq, read)
}

// reached reads the projection once a stream's checkpoint has reached a sequence.
func reached[T any](ctx context.Context, c *Core, stream string, seq int64, read func(context.Context) (T, error)) (none T, _ error) {
	moved, stop, err := c.waiters.watch(stream)
	if err != nil {
		return none, err
	}
	defer stop()
	for giveUp := time.Now().Add(lagLimit); ; {
		before, err := c.db.Queries.Checkpoint(ctx, stream)
		if err == nil && before.Seq >= seq {
			result, failure := read(ctx)
			if readmodel.Damaged(failure) {
				_ = c.node.Conn.Publish(readmodel.DamageSubject, nil) // the projector looks for itself too
			}
			// A rebuild may have put other tables in place meanwhile, which are a little behind.
			if after, err := c.db.Queries.Checkpoint(ctx, stream); err == nil && after.Build == before.Build {
				return result, databaseFault(failure)
			}
		}
		if time.Now().After(giveUp) {
			if err != nil {
				return none, databaseFault(err)
			}
			return none, unavailable("the projection is %d commits behind the log", seq-before.Seq).
				Advise("Try again shortly. If it lasts, ask the operator whether a projector is running.")
		}
		_ = c.node.Conn.Publish(readmodel.HurrySubject, nil) // it only saves time
		select {
		case <-moved:
		case <-time.After(lagPoll):
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}

// databaseFault says in the caller's terms that SQL failed. Other errors pass.
func databaseFault(err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil || errors.Is(err, sql.ErrNoRows) || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.Join(unavailable("the database cannot be read"), err)
}

func unavailable(format string, args ...any) *fault.Error {
	err := fault.New(fault.Unavailable, format, args...)
	err.RetryAfter = 1
	return err
}
