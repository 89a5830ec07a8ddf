package core

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (c Caller) inPerson() error {
	if c.Person == "" {
		return fault.New(fault.Forbidden, "only a person who has signed in to the console may do this")
	}
	return nil
}

// TakeControl gives a person a run's browser. A running run pauses.
func (c *Core) TakeControl(ctx context.Context, who Caller, id string) error {
	r, committed, err := c.command(ctx, who, id, func(r *run.Run) ([]fact.Fact, error) {
		facts, err := r.TakeControl(who.Person)
		return facts, first(who.inPerson(), err)
	})
	if !committed {
		return err
	}
	return c.fence(ctx, who, r, "a person took control")
}

// ReleaseControl ends a person's control. The run stays paused until it is continued.
func (c *Core) ReleaseControl(ctx context.Context, who Caller, id string) error {
	_, _, err := c.command(ctx, who, id, func(r *run.Run) ([]fact.Fact, error) {
		return r.ReleaseControl(who.Person, ""), who.inPerson()
	})
	return err
}

// Decide records a person's answer to the approval with this fingerprint.
func (c *Core) Decide(ctx context.Context, who Caller, id, fingerprint string, approved bool) error {
	_, _, err := c.command(ctx, who, id, func(r *run.Run) ([]fact.Fact, error) {
		facts, err := r.Decide(who.Person, fingerprint, approved)
		return facts, first(who.inPerson(), err)
	})
	return err
}
