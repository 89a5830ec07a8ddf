package core

import (
	"context"
	"math"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// TakeControl gives a person a run's browser. A running run pauses.
func (c *Core) TakeControl(ctx context.Context, who Caller, id string) error {
	_, err := c.interrupt(ctx, who, id, "a person took control", func(r *run.Run) ([]fact.Fact, error) {
		facts, err := r.TakeControl(who.Person)
		return facts, first(who.inPerson(), err)
	})
	return err
}

// ReleaseControl ends a person's control. The run stays paused until it is continued.
func (c *Core) ReleaseControl(ctx context.Context, who Caller, id string) error {
	_, _, err := c.command(ctx, who, id, func(r *run.Run) ([]fact.Fact, error) {
		return r.ReleaseControl(who.Person, ""), who.inPerson()
	})
	return err
}

// ReleaseRuns ends the caller's control of every run, as they leave.
func (c *Core) ReleaseRuns(ctx context.Context, who Caller) error {
	return c.releaseRuns(ctx, who.Actor(), who.Account, who.Person, "they signed out")
}

func (c *Core) releaseRuns(ctx context.Context, actor fact.Actor, accountID, person, reason string) error {
	open, err := c.openRuns(ctx, accountID, "", api.Running, api.Waiting)
	for _, r := range open {
		if person != "" && r.ControlledBy == person && err == nil {
			_, _, err = c.amendRun(ctx, actor, accountID, r.ID, func(r *run.Run) ([]fact.Fact, error) { return r.ReleaseControl(person, reason), nil })
		}
	}
	return err
}

// openRuns are all of an account's runs with these statuses, on one computer or with no id on any.
func (c *Core) openRuns(ctx context.Context, accountID, computerID string, statuses ...api.Status) ([]readmodel.Run, error) {
	return current(ctx, c, streams.Runs, "", func(ctx context.Context) (open []readmodel.Run, _ error) {
		for _, status := range statuses {
			rows, err := c.db.Runs(ctx, accountID, api.RunQuery{Status: status, ComputerID: computerID, Limit: math.MaxInt32}, readmodel.Place{})
			if err != nil {
				return nil, err
			}
			open = append(open, rows...)
		}
		return open, nil
	})
}

// Decide records a person's answer to the approval with this fingerprint. Any approver may say no.
func (c *Core) Decide(ctx context.Context, who Caller, id, fingerprint string, approved bool) error {
	err := who.May(Approve)
	if approved {
		err = c.MayApprove(ctx, who, id)
	}
	if err == nil && approved {
		err = c.rememberRuling(ctx, who, id, fingerprint)
	}
	if err == nil {
		_, _, err = c.amendRun(ctx, who.Actor(), who.Account, id, func(r *run.Run) ([]fact.Fact, error) { return r.Decide(who.Person, fingerprint, approved) })
	}
	return err
}

// MayApprove says why the caller may not give a run a yes, if they may not. Where an approver must be
// someone else, whoever started the run or gave it new instructions on the way is no such person.
func (c *Core) MayApprove(ctx context.Context, who Caller, id string) error {
	if err := who.May(Approve); err != nil || !who.NeedsApprover {
		return err
	}
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return err
	}
	runs, err := c.lineage(ctx, who, id)
	for i := 0; i < len(runs) && err == nil; i++ {
		var commit eventlog.Commit
		if commit, err = c.node.Log.Public().Next(ctx, streams.Run(who.Account, runs[i].ID), eventlog.Head{}); err != nil {
			break
		}
		created, _ := commit.Entries[0].Fact.(run.Created)
		if a.PersonBehind(commit.Actor) == who.Person && (created.Previous == "" || created.Message != "") {
			return fault.New(fault.Forbidden, "this account requires an approver who did not start the run, and you started it").Advise("Ask another approver.")
		}
	}
	return err
}
