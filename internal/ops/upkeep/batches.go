package upkeep

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

// sweepBatches erases the cells of the batches that ended longer ago than RAM_RUN_RETENTION, as their runs have been.
func (s *sweeper) sweepBatches(ctx context.Context, now time.Time) error {
	return s.apply(ctx, s.batches, rule{
		stream: streams.Accounts, subjects: streams.Batch("*", "*"), keep: s.node.Settings.Upkeep.RunRetention,
		judge: func(_ context.Context, c eventlog.Commit) (verdict, error) {
			// An erasure is judged once more, in case it was cut short.
			if tally, _ := c.Entries[len(c.Entries)-1].Fact.(batch.Tallied); tally.Status.Ended() {
				return remove, nil
			}
			return pass, nil
		},
		remove: func(ctx context.Context, doomed []eventlog.Record) error {
			for _, r := range doomed {
				if _, err := s.eraser.Cells(ctx, installation.RunRetention, r.Subject); err != nil && !erase.Refusal(err) {
					return err
				}
			}
			return nil
		},
	}, now)
}
