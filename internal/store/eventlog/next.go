package eventlog

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Next returns the commit that follows a head, for a caller who knows that there was one.
func (l *Log) Next(ctx context.Context, subject string, head Head) (Commit, error) {
	r, found, err := l.next(ctx, subject, head.Seq)
	if err != nil {
		return Commit{}, err
	} else if !found {
		return Commit{}, fault.New(fault.HistoryBroken, "the commits of %s after %d are gone", subject, head.Seq)
	}
	c, err := l.Decode(ctx, r)
	if err != nil {
		return Commit{}, err
	}
	return c, c.Follows(head)
}
