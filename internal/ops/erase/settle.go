package erase

import (
	"context"
	"math"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

// Settle closes the reservation of a run that no scheduler will work on again.
// The call is charged if the run's history holds its answer.
func Settle(ctx context.Context, log *eventlog.Log, actor fact.Actor, name installation.RunName) error {
	ledger, err := eventlog.LoadLast(ctx, log, streams.Credit(name.Account), &credit.Ledger{})
	if err != nil || !slices.ContainsFunc(ledger.State.Open, func(r credit.Reservation) bool { return r.Run == name.Run }) {
		return err
	}
	history, err := eventlog.Load(ctx, log.Public(), streams.Run(name.Account, name.Run), run.New(name.Account, name.Run))
	if err != nil {
		return err
	}
	return ledger.Decide(ctx, actor, func(l *credit.Ledger) ([]fact.Fact, error) {
		return l.Settle(name.Run, math.MaxInt, history.State.LastAnswer), nil
	})
}
