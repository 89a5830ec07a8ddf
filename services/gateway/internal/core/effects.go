package core

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const maxNote = 2000

// Effects lists the writes of a run and its predecessors, each from the moment that it leaves.
func (c *Core) Effects(ctx context.Context, who Caller, id string) (api.EffectList, error) {
	runs, err := c.lineage(ctx, who, id)
	list := api.EffectList{Effects: []api.Effect{}}
	for i := 0; i < len(runs) && err == nil; i++ {
		var own []api.Effect
		if own, err = readmodel.Items[api.Effect](ctx, c.db, runs[i], readmodel.Effects); err == nil && !runs[i].Status.Ended() {
			own, err = c.withLedger(ctx, who, runs[i].ID, own)
		}
		list.Effects = append(list.Effects, own...)
	}
	if err != nil || !slices.ContainsFunc(list.Effects, uncertain) {
		return list, databaseFault(err)
	}
	// A person's word stands in whichever run of the chain was the newest then.
	later, err := c.successors(ctx, who, runs[len(runs)-1])
	for _, r := range append(runs, later...) {
		var settlements []run.WriteSettled
		if err == nil {
			settlements, err = readmodel.Items[run.WriteSettled](ctx, c.db, r, readmodel.Settlements)
		}
		list.Effects = run.WithSettlements(list.Effects, settlements)
	}
	return list, databaseFault(err)
}

func uncertain(e api.Effect) bool { return e.State == string(action.Uncertain) }

// withLedger brings an open run's writes up to date. The run copies them from its ledger only after each action.
func (c *Core) withLedger(ctx context.Context, who Caller, id string, copied []api.Effect) ([]api.Effect, error) {
	s, err := c.loadRun(ctx, who.Account, id)
	if err != nil {
		return nil, err
	}
	ledger, err := c.actions(ctx, s.State)
	if err != nil {
		return nil, err
	}
	events := map[string]int{}
	for _, e := range copied {
		events[e.ID] = e.EventID
	}
	effects := make([]api.Effect, len(ledger.State.Writes))
	for i, w := range ledger.State.Writes {
		effects[i] = projection.Effect(w, id, events[api.EffectID(id, w.ID)])
		effects[i].Pending = w.Pending && uncertain(effects[i]) && !ledger.State.Lost
		effects[i].InDoubt = effects[i].InDoubt && effects[i].EventID > 0 && s.State.Stopped()
	}
	return effects, nil
}

// successors are the runs that continue one, in order, as far as they are not erased.
func (c *Core) successors(ctx context.Context, who Caller, r readmodel.Run) (later []readmodel.Run, err error) {
	for r.ContinuedBy != nil {
		if r, err = c.row(ctx, who, Read, *r.ContinuedBy); fault.Is(err, fault.RunErased) {
			break
		} else if err != nil {
			return nil, err
		}
		later = append(later, r)
	}
	return later, nil
}

// maySettle says who may give a word that lifts a hold, and so stands in for an approval.
func (c *Core) maySettle(ctx context.Context, who Caller, id string) error {
	switch {
	case who.Person != "":
		return c.MayApprove(ctx, who, id)
	case who.Restricted:
		return fault.New(fault.Forbidden, "a restricted key may not settle a write").Advise("Ask a person to, on the run's page in the console.")
	}
	return who.May(Operate)
}

// Settle records a person's word on whether an uncertain write took effect. A key passes the person's name on.
func (c *Core) Settle(ctx context.Context, who Caller, id, effectID string, r api.SettleRequest) (api.EffectAnswer, error) {
	word := api.Settlement{By: strings.TrimSpace(r.By), At: time.Now().UTC(), Note: strings.TrimSpace(r.Note)}
	if who.Person != "" {
		word.By = who.Name
	}
	if err := first(c.maySettle(ctx, who, id), checkLine("by", word.By, maxName), checkText("note", word.Note, maxNote)); err != nil {
		return api.EffectAnswer{}, err
	} else if r.Happened == nil {
		return api.EffectAnswer{}, invalid("happened must be true or false")
	}
	word.Happened = *r.Happened
	named, err := c.row(ctx, who, Read, id)
	if err != nil {
		return api.EffectAnswer{}, err
	}
	// The holds are those of the chain's newest run.
	later, err := c.successors(ctx, who, named)
	if len(later) > 0 {
		id = later[len(later)-1].ID
	}
	var list api.EffectList
	if err == nil {
		list, err = c.Effects(ctx, who, id)
	}
	if err == nil {
		_, _, err = c.amendRun(ctx, who.Actor(), who.Account, id, func(r *run.Run) ([]fact.Fact, error) { return r.Settle(list.Effects, effectID, word) })
	}
	if err == nil {
		list, err = c.Effects(ctx, who, id)
	}
	for _, e := range list.Effects {
		if e.ID == effectID && err == nil {
			return api.EffectAnswer{Effect: e}, nil
		}
	}
	return api.EffectAnswer{}, first(err, noSuch("write", effectID))
}
