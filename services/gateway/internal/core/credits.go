package core

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// maxBalance keeps a balance exact in JavaScript's numbers.
	maxBalance    = 1_000_000_000_000_000
	creditEntries = 100
)

func (c *Core) ledger(ctx context.Context, accountID string) (*eventlog.Subject[*credit.Ledger], error) {
	return eventlog.LoadLast(ctx, c.node.Log, streams.Credit(accountID), &credit.Ledger{})
}

// Grant adds credits, once for each idempotency key.
func (c *Core) Grant(ctx context.Context, who Caller, accountID string, r api.GrantRequest) (answer api.GrantAnswer, err error) {
	if err := first(who.May(Administer), checkKey(r.IdempotencyKey), between("amount", r.Amount, 1, maxBalance)); err != nil {
		return answer, err
	}
	if _, err := c.existing(ctx, accountID); err != nil {
		return answer, err
	}
	s, err := c.ledger(ctx, accountID)
	if err != nil {
		return answer, err
	}
	ctx = context.WithoutCancel(ctx)
	// The guard of the append covers the look-up: a grant that the projection had not seen would fail it.
	err = s.Decide(ctx, who.Actor(), func(l *credit.Ledger) ([]fact.Fact, error) {
		before, err := ofLedger(ctx, c, s, func(ctx context.Context) (int64, error) {
			return c.db.Queries.Granted(ctx, queries.GrantedParams{Account: accountID, GrantKey: r.IdempotencyKey})
		})
		switch {
		case errors.Is(err, sql.ErrNoRows) && l.Balance+r.Amount > maxBalance:
			return nil, invalid("amount would take the balance past %d", int64(maxBalance))
		case errors.Is(err, sql.ErrNoRows):
			return l.Grant(r.Amount, r.IdempotencyKey), nil
		case err == nil && before != r.Amount:
			return nil, fault.New(fault.IdempotencyConflict, "this idempotency_key granted %d credits, not %d", before, r.Amount)
		}
		answer.Duplicate = true
		return nil, err
	})
	answer.Balance = s.State.Balance
	return answer, err
}

// Credits is the account's balance, and its latest grants and charges.
func (c *Core) Credits(ctx context.Context, who Caller) (api.Credits, error) {
	if err := who.May(Read); err != nil {
		return api.Credits{}, err
	}
	s, err := c.ledger(ctx, who.Account)
	if err != nil {
		return api.Credits{}, err
	}
	rows, err := ofLedger(ctx, c, s, func(ctx context.Context) ([]queries.CreditsRow, error) {
		return c.db.Queries.Credits(ctx, queries.CreditsParams{Account: who.Account, Most: creditEntries})
	})
	credits := api.Credits{Metered: s.State.Metered, Balance: s.State.Balance, Available: s.State.Available(), Entries: []api.CreditEntry{}}
	for _, row := range rows {
		credits.Entries = append(credits.Entries, api.CreditEntry{At: time.UnixMicro(row.At).UTC(), Amount: row.Amount, Balance: row.Balance, RunID: row.RunID})
	}
	return credits, err
}

// ofLedger reads the rows of a ledger once they are as new as its state, unless they were set aside.
func ofLedger[T any](ctx context.Context, c *Core, s *eventlog.Subject[*credit.Ledger], read func(context.Context) (T, error)) (T, error) {
	return reached(ctx, c, streams.Accounts, int64(s.Head.Seq), func(ctx context.Context) (none T, _ error) { //nolint:gosec // sequences are far below the limit
		if head, err := c.db.Queries.Head(ctx, s.Name); err == nil && head.Broken {
			return none, fault.New(fault.HistoryBroken, "the history of the account's credits is broken")
		}
		return read(ctx)
	})
}
