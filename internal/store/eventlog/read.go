package eventlog

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Last returns the newest record of a subject, which may hold wildcards, as
// the stream's leader knows it.
func (l *Log) Last(ctx context.Context, subject string) (Record, bool, error) {
	return l.get(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.stream(subject).GetLastMsgForSubject(ctx, subject)
	})
}

func (l *Log) next(ctx context.Context, subject string, after uint64) (Record, bool, error) {
	return l.get(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.stream(subject).GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(subject))
	})
}

func (l *Log) get(ctx context.Context, request func(context.Context) (*jetstream.RawStreamMsg, error)) (Record, bool, error) {
	for giveUp := time.Now().Add(patience); ; {
		attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
		msg, err := request(attempt)
		cancel()
		switch {
		case err == nil:
			return newRecord(msg.Subject, msg.Sequence, msg.Header, msg.Data), true, nil
		case errors.Is(err, jetstream.ErrMsgNotFound):
			return Record{}, false, nil
		case !l.worthRetrying(ctx, giveUp):
			return Record{}, false, storeFault(errors.Join(err, ctx.Err()))
		}
	}
}

// Read returns a subject's commits after a head, having checked their chain.
// An erased subject reads as its tombstone alone.
func (l *Log) Read(ctx context.Context, subject string, head Head) ([]Commit, error) {
	newest, found, err := l.Last(ctx, subject)
	if err != nil || (found && newest.Seq <= head.Seq) {
		return nil, err
	}
	if !found {
		if head.Seq > 0 {
			return nil, fault.New(fault.HistoryBroken, "the history of %s is gone", subject)
		}
		return nil, nil
	}
	last, err := l.Decode(ctx, newest)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for last.Follows(head) != nil {
		r, found, err := l.next(ctx, subject, head.Seq)
		if err != nil {
			return nil, err
		}
		if !found || r.Seq >= last.Seq {
			return nil, last.Follows(head)
		}
		c, err := l.Decode(ctx, r)
		if err != nil {
			return nil, err
		}
		if err := c.Follows(head); err != nil {
			return nil, err
		}
		commits, head = append(commits, c), c.Head()
	}
	return append(commits, last), nil
}
