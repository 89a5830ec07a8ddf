package core

import (
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// The first request committed its fact and then failed, so the ledger has no fence.
func TestARepeatedCancelOrTakeoverStillFences(t *testing.T) {
	n, ctx := nodetest.Open(t), t.Context()
	c, who := &Core{node: n}, Caller{Account: "acct_1", Person: "person_1", Role: api.RoleOwner}
	for _, told := range []fact.Fact{run.CancelRequested{}, run.ControlTaken{Person: who.Person}} {
		id := run.ID(who.Account, told.Type())
		facts := fact.List(run.Created{Pool: "default"}, run.Acquired{}, run.Started{}, run.ActionRequested{Op: run.Op{N: 2}}, told)
		if _, err := n.Log.Append(ctx, who.Actor(), eventlog.Change{Subject: streams.Run(who.Account, id), Facts: facts}); err != nil {
			t.Fatal(err)
		}
		r, err := c.interrupt(ctx, who, id, "again", func(*run.Run) ([]fact.Fact, error) { return nil, nil })
		if err != nil {
			t.Fatal(err)
		}
		if ledger, err := c.actions(ctx, r); err != nil || ledger.State.Fence == nil || ledger.State.Fence.N != 2 {
			t.Errorf("after %s the ledger is %+v, %v", told.Type(), ledger.State, err)
		}
	}
}
