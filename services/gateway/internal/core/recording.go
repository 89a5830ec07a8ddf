package core

import (
	"context"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

// withShown adds to the story of a run that recorded a person what its ledger says they did.
func (c *Core) withShown(ctx context.Context, who Caller, id string, story []fact.Entry) ([]fact.Entry, error) {
	r := run.New(who.Account, id)
	for _, e := range story {
		r.Apply(e)
	}
	handed := slices.IndexFunc(story, func(e fact.Entry) bool { return e.Fact.Type() == run.Attended{}.Type() })
	if !r.Request.Record || handed < 0 {
		return story, nil
	}
	commits, err := c.node.Log.Read(ctx, streams.Action(r.Pool, who.Account, id), eventlog.Head{})
	var shown []fact.Entry
	for _, commit := range commits {
		shown = append(shown, slices.DeleteFunc(commit.Entries, func(e fact.Entry) bool { return e.Fact.Type() != action.Shown{}.Type() })...)
	}
	return slices.Insert(story, handed, shown...), err
}
