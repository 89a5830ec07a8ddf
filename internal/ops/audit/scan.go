package audit

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ramtrail/ramtrail/internal/store/eventlog"
)

const batchSize = 128

// scan examines a span's records on every core, and visits them in order. It
// returns the stream's last sequence as it was at the start.
func (a *Auditor) scan(ctx context.Context, span eventlog.Span, visit func(commit) error) (through uint64, err error) {
	group, ctx := errgroup.WithContext(ctx)
	inOrder := make(chan chan []commit, 2*runtime.GOMAXPROCS(0))
	examine := func(records []eventlog.Record) error {
		done := make(chan []commit, 1)
		select {
		case inOrder <- done:
		case <-ctx.Done():
			return ctx.Err()
		}
		group.Go(func() error {
			commits, err := a.examineAll(ctx, records)
			done <- commits
			return err
		})
		return nil
	}
	group.Go(func() (err error) {
		defer close(inOrder)
		var batch []eventlog.Record
		through, err = a.log.Scan(ctx, span, func(r eventlog.Record, _ time.Time) (err error) {
			if batch = append(batch, r); len(batch) == batchSize {
				err, batch = examine(batch), nil
			}
			return err
		})
		if err != nil {
			return err
		}
		return examine(batch)
	})
	group.Go(func() error {
		for done := range inOrder {
			for _, c := range <-done {
				if err := visit(c); err != nil {
					return err
				}
			}
		}
		return nil
	})
	err = group.Wait()
	return through, err
}
