package eventlog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// ErrConflict says that the subject has moved on since the caller read it.
// Nothing was stored: read again, and decide again.
var ErrConflict = errors.New("the subject has newer commits")

const (
	// attemptTimeout bounds one request to NATS, patience all attempts at it.
	// Patience outlasts a leader election.
	attemptTimeout = 3 * time.Second
	patience       = 20 * time.Second
	retryPause     = 100 * time.Millisecond
)

// Change is facts for one subject, valid only directly after a known head.
type Change struct {
	Subject string
	After   Head
	Facts   []fact.Fact

	// unknown is what the state that led to the change did not take into account.
	unknown string
}

// Append commits the changes, all or none. They must be to different subjects
// of one stream. Once it returns nil they are on disk. After an error other
// than ErrConflict they may or may not be.
//
// It refuses a change to a Subject that holds something of a later release. Nothing
// acts before its commit, so an older process cannot run a stricter run loosely.
func (l *Log) Append(ctx context.Context, actor fact.Actor, changes ...Change) ([]Commit, error) {
	if err := l.Halted(); err != nil {
		return nil, err
	}
	commits, guarded := make([]Commit, len(changes)), make([]guarded, len(changes))
	for i, change := range changes {
		// A wildcard guard lets conflicting writes through on a cluster.
		if strings.ContainsAny(change.Subject, "*> \t\r\n") || len(change.Facts) == 0 {
			return nil, fmt.Errorf("cannot append %d facts to %q", len(change.Facts), change.Subject)
		}
		if change.unknown != "" {
			return nil, fault.New(fault.ReleaseTooOld, "%s holds %s, which this release does not know; it leaves that to a later one", change.Subject, change.unknown)
		}
		var err error
		if commits[i], err = l.encode(ctx, actor, change); err != nil {
			return nil, err
		}
		guarded[i].Record, guarded[i].after = commits[i].Record, change.After.Seq
	}
	doubtful := false
	for giveUp := time.Now().Add(patience); ; {
		last, err := l.send(ctx, guarded)
		if hasCode(err, codeWrongSequence) && doubtful {
			// The conflict may be with an earlier attempt of this very call.
			last, err = l.landed(ctx, changes[len(changes)-1], commits[len(commits)-1].ID)
		}
		switch {
		case err == nil:
			for i := range commits {
				commits[i].Seq = last - uint64(len(commits)-1-i) //nolint:gosec // i is an index
			}
			return commits, nil
		case errors.Is(err, ErrConflict), hasCode(err, codeWrongSequence), hasCode(err, codeWriteInFlight) && !doubtful:
			return nil, ErrConflict
		case hasCode(err, codeStoreFailed, codeNoStorageSpace, codeNoResources), !l.worthRetrying(ctx, giveUp):
			return nil, storeFault(errors.Join(err, ctx.Err()))
		}
		doubtful = true
	}
}

// landed returns the sequence of the commit with this id if it is the one that
// follows the change's head, and ErrConflict if another does.
func (l *Log) landed(ctx context.Context, change Change, id string) (uint64, error) {
	next, found, err := l.next(ctx, change.Subject, change.After.Seq)
	if err != nil {
		return 0, err
	}
	var stored Envelope
	if !found || quickjson.Unmarshal(next.Body, &stored) != nil || stored.ID != id {
		return 0, ErrConflict
	}
	return next.Seq, nil
}

// worthRetrying pauses briefly, and reports whether another attempt may follow.
func (l *Log) worthRetrying(ctx context.Context, giveUp time.Time) bool {
	if l.js.Conn().IsClosed() || time.Now().After(giveUp) {
		return false
	}
	return sleep.For(ctx, retryPause)
}
