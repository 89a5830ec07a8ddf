package eventlog

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// manyFacts is the length from which a history is read as a stream, which is quicker than a request for each commit and takes a consumer.
const manyFacts = 512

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
	if last.Follows(head) == nil {
		return []Commit{last}, nil
	}
	var commits []Commit
	take := func(r Record) error {
		c, err := l.Decode(ctx, r)
		if err == nil {
			err = c.Follows(head)
		}
		if err == nil {
			commits, head = append(commits, c), c.Head()
		}
		return err
	}
	if last.First-head.Facts > manyFacts {
		// What the scan misses or cannot take is asked for below, one by one.
		_, _ = l.Scan(ctx, Span{Stream: streams.Parse(subject).Stream(), Subject: subject, After: head.Seq}, func(r Record, _ time.Time) error {
			if r.Seq >= last.Seq {
				return natsclient.ErrStop
			}
			return take(r)
		})
	}
	for last.Follows(head) != nil {
		r, found, err := l.next(ctx, subject, head.Seq)
		if err != nil {
			return nil, err
		}
		if !found || r.Seq >= last.Seq {
			return nil, last.Follows(head)
		}
		if err := take(r); err != nil {
			return nil, err
		}
	}
	return append(commits, last), nil
}
