package eventlog

import "context"

// First returns the oldest record of a subject.
func (l *Log) First(ctx context.Context, subject string) (Record, bool, error) {
	return l.next(ctx, subject, 0)
}
