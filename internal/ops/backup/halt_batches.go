package backup

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schedule"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

func batchOpen(was bool, f fact.Fact) bool {
	if tally, ok := f.(batch.Tallied); ok {
		return !tally.Status.Ended()
	}
	return was
}

func (h *halter) pauseBatch(ctx context.Context, subject string) error {
	name := streams.Parse(subject)
	return pauseRestored(ctx, h, eventlog.At(h.log, subject, batch.New(name.Account, name.ID)))
}

func (h *halter) pauseSchedule(ctx context.Context, subject string) error {
	name := streams.Parse(subject)
	return pauseRestored(ctx, h, eventlog.At(h.log, subject, schedule.New(name.Account, name.ID)))
}

// restorable makes runs under derived keys. A restore forgets which of those it has used.
type restorable interface {
	eventlog.State
	Restored() []fact.Fact
}

func pauseRestored[S restorable](ctx context.Context, h *halter, s *eventlog.Subject[S]) error {
	if err := s.CatchUp(ctx); err != nil {
		return err
	}
	return s.Decide(ctx, h.actor, func(state S) ([]fact.Fact, error) { return state.Restored(), nil })
}
