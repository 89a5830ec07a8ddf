package core

import (
	"cmp"
	"context"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// ChangeComputer renames a computer or moves it to another pool. Its queued runs move with it, and its logins stay.
func (c *Core) ChangeComputer(ctx context.Context, who Caller, id string, change api.ComputerChange) (api.ComputerAnswer, error) {
	accountID, err := c.accountOfComputer(ctx, who, id)
	if err != nil {
		return api.ComputerAnswer{}, err
	}
	var now account.ComputerAdded
	err = c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		was, err := computerOf(a, id)
		now = was
		now.Label, now.Pool = strings.TrimSpace(or(change.Label, was.Label)), cmp.Or(strings.TrimSpace(or(change.Pool, was.Pool)), api.DefaultPool)
		var badDisplay error
		now.Display, badDisplay = changeDisplay(was.Display, change)
		return fact.List(account.ComputerChanged{ComputerAdded: now}), first(err, badDisplay, checkComputer(who, now, was.Pool))
	})
	if err == nil {
		err = c.amendQueued(ctx, who, accountID, id, func(r *run.Run) []fact.Fact { return r.Move(now.Pool) })
	}
	if err != nil {
		return api.ComputerAnswer{}, err
	}
	view, err := c.computerView(ctx, now)
	return api.ComputerAnswer{Computer: view}, err
}

// RetireComputer takes a computer out of use, cancels its queued runs and forgets its logins. Its other runs must have ended.
func (c *Core) RetireComputer(ctx context.Context, who Caller, id string) error {
	accountID, err := c.accountOfComputer(ctx, who, id)
	if err != nil {
		return err
	}
	begun, err := c.openRuns(ctx, accountID, id, api.Preparing, api.Running, api.Waiting)
	if err != nil {
		return err
	} else if len(begun) > 0 {
		return fault.New(fault.RunActive, "the computer's run %s has not ended", begun[0].ID).Advise("Wait until it ends, or cancel it.")
	}
	err = c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		_, err := computerOf(a, id)
		return fact.List(account.ComputerRetired{ID: id}), err
	})
	if err != nil {
		return err
	}
	if err := c.amendQueued(ctx, who, accountID, id, (*run.Run).Cancel); err != nil {
		return err
	}
	if err := c.node.Blobs.DeleteProfile(ctx, accountID, computer.Profile(id)); !fault.Is(err, fault.NotFound) {
		return err
	}
	return nil
}

// amendQueued commits a decision about each of a computer's queued runs.
func (c *Core) amendQueued(ctx context.Context, who Caller, accountID, computerID string, decide func(*run.Run) []fact.Fact) error {
	queued, err := c.openRuns(ctx, accountID, computerID, api.Queued)
	for i := 0; i < len(queued) && err == nil; i++ {
		_, _, err = c.amendRun(ctx, who.Actor(), accountID, queued[i].ID, func(r *run.Run) ([]fact.Fact, error) { return decide(r), nil })
	}
	return err
}

// accountOfComputer finds a computer among the accounts that the caller manages.
func (c *Core) accountOfComputer(ctx context.Context, who Caller, id string) (string, error) {
	if err := who.May(Manage); err != nil {
		return "", err
	}
	candidates := []string{who.Account}
	if who.Key != "" {
		all, err := c.accountIDs(ctx)
		if err != nil {
			return "", err
		}
		candidates = all
	}
	for _, accountID := range candidates {
		a, err := c.Account(ctx, accountID)
		if fault.Is(err, fault.HistoryBroken) {
			continue
		} else if err != nil {
			return "", err
		}
		if _, has := a.Computer(id); has {
			return accountID, nil
		}
	}
	return "", noSuch("computer", id)
}

func (c *Core) accountIDs(ctx context.Context) (ids []string, err error) {
	rows, err := current(ctx, c, streams.Accounts, "", c.db.Queries.Accounts)
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return ids, err
}
