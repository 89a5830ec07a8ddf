package core

import (
	"cmp"
	"context"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	computerPrefix = "cmp"
	maxComputers   = 10_000
)

// AddComputer gives an account a computer. Only an admin chooses its pool, since a pool may be someone's own VM.
func (c *Core) AddComputer(ctx context.Context, who Caller, accountID string, r api.ComputerRequest) (api.ComputerAnswer, error) {
	added := account.ComputerAdded{
		ID: who.newID(computerPrefix), Label: strings.TrimSpace(r.Label), Pool: cmp.Or(strings.TrimSpace(r.Pool), api.DefaultPool),
	}
	var err error
	added.Display, err = checkDisplay(r.Display)
	err = first(who.mayManage(accountID), checkComputer(who, added, api.DefaultPool), err)
	if err == nil {
		err = c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
			if _, made := a.NameOf(added.ID); made {
				return nil, nil
			} else if len(a.Computers) >= maxComputers {
				return nil, full("computers", maxComputers)
			}
			return fact.List(added), nil
		})
	}
	if err != nil {
		return api.ComputerAnswer{}, err
	}
	view, err := c.computerView(ctx, added)
	return api.ComputerAnswer{Computer: view}, err
}

// checkComputer checks a computer that was in a pool, or is new to the default one.
func checkComputer(who Caller, m account.ComputerAdded, pool string) error {
	err := checkLine("label", m.Label, maxName)
	if m.Pool != pool && m.Pool != api.DefaultPool {
		err = first(err, who.May(Administer))
	}
	if !streams.Token(m.Pool) {
		err = first(err, invalid("pool must be 1 to 64 letters, digits, hyphens or underscores"))
	}
	return err
}

// Computers lists the account's computers, oldest first.
func (c *Core) Computers(ctx context.Context, who Caller) (api.ComputerList, error) {
	if err := who.May(Read); err != nil {
		return api.ComputerList{}, err
	}
	return c.computers(ctx, who.Account)
}

// ComputersOf is Computers of any account, for an admin.
func (c *Core) ComputersOf(ctx context.Context, who Caller, accountID string) (api.ComputerList, error) {
	if err := who.May(Administer); err != nil {
		return api.ComputerList{}, err
	}
	return c.computers(ctx, accountID)
}

func (c *Core) computers(ctx context.Context, accountID string) (api.ComputerList, error) {
	a, err := c.existing(ctx, accountID)
	if err != nil {
		return api.ComputerList{}, err
	}
	views := make([]api.Computer, len(a.Computers))
	for i := 0; i < len(views) && err == nil; i++ {
		views[i], err = c.computerView(ctx, a.Computers[i])
	}
	return api.ComputerList{Computers: views}, err
}

// Status says what a computer can do now. With no id it is the account's only computer, if there is just one.
func (c *Core) Status(ctx context.Context, who Caller, computerID string) (api.ComputerStatus, error) {
	a, err := c.readable(ctx, who)
	if err != nil {
		return api.ComputerStatus{}, err
	}
	status := api.ComputerStatus{Brain: c.admission.Brain()}
	if computerID == "" {
		if len(a.Computers) != 1 {
			return status, nil
		}
		computerID = a.Computers[0].ID
	}
	added, err := computerOf(a, computerID)
	if err != nil {
		return status, err
	}
	view, err := c.computerView(ctx, added)
	works := view.Availability == api.Available || view.Availability == api.InUse
	status.Computer = &view
	status.Capabilities = api.Capabilities{Browser: works, Script: works, Takeover: works, Agent: works && status.Brain.Configured}
	return status, err
}

func computerOf(a *account.Account, id string) (account.ComputerAdded, error) {
	return admission.Computer(a, id)
}

func (c *Core) computerView(ctx context.Context, added account.ComputerAdded) (api.Computer, error) {
	s, err := eventlog.LoadLast(ctx, c.node.Log, streams.Computer(added.ID), &computer.Computer{})
	view := api.Computer{ID: added.ID, Label: added.Label, Pool: added.Pool, Display: added.Display, State: api.ComputerReady, RunID: s.State.Holder.Run}
	switch live, ready := c.node.Presence.Pool(added.Pool); {
	case !live:
		view.Availability = api.Unavailable
	case !ready:
		view.Availability = api.NotReady
	case !s.State.Free():
		view.Availability = api.InUse
	default:
		view.Availability = api.Available
	}
	return view, err
}
