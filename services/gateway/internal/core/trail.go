package core

import (
	"context"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// lineage is a run and its predecessors, oldest first. It goes no further back than one that is erased.
func (c *Core) lineage(ctx context.Context, who Caller, id string) ([]readmodel.Run, error) {
	r, err := c.row(ctx, who, Read, id)
	runs := []readmodel.Run{r}
	for err == nil && r.PreviousRunID != nil {
		id = *r.PreviousRunID
		if r, err = c.db.Run(ctx, id); err == nil && r.Status != readmodel.Erased {
			runs, err = append(runs, r), visible(r, who, id)
		}
	}
	slices.Reverse(runs)
	return runs, databaseFault(err)
}

func gather[Item api.Effect | api.Artifact](ctx context.Context, c *Core, who Caller, id, kind string) ([]Item, error) {
	runs, err := c.lineage(ctx, who, id)
	all := []Item{}
	for i := 0; i < len(runs) && err == nil; i++ {
		var items []Item
		items, err = readmodel.Items[Item](ctx, c.db, runs[i], kind)
		all = append(all, items...)
	}
	return all, databaseFault(err)
}

// Artifacts lists the files of a run and its predecessors, each once.
func (c *Core) Artifacts(ctx context.Context, who Caller, id string) (api.ArtifactList, error) {
	artifacts, err := gather[api.Artifact](ctx, c, who, id, readmodel.Artifacts)
	seen := map[api.Artifact]bool{}
	return api.ArtifactList{Artifacts: slices.DeleteFunc(artifacts, func(a api.Artifact) (again bool) {
		again, seen[a] = seen[a], true
		return again
	})}, err
}

// Notices lists the attempts to tell a run's webhook of its pauses and its end.
func (c *Core) Notices(ctx context.Context, who Caller, id string) ([]notice.Attempt, error) {
	if err := first(who.May(Read), checkRunID(id)); err != nil {
		return nil, err
	}
	s, err := eventlog.Load(ctx, c.node.Log.Public(), streams.Notice(who.Account, id), &notice.History{})
	if err != nil {
		return nil, err
	}
	return s.State.Attempts, nil
}

// Recipe is the script that repeats a successful run. It is read from the log, which alone holds what was typed.
func (c *Core) Recipe(ctx context.Context, who Caller, id string) (api.Recipe, error) {
	if err := who.May(Operate); err != nil {
		return api.Recipe{}, err
	}
	runs, err := c.lineage(ctx, who, id)
	if err != nil {
		return api.Recipe{}, err
	}
	if previous := runs[0].PreviousRunID; previous != nil {
		return api.Recipe{}, fault.New(fault.RunErased, "the run's first steps were those of %s, which has been erased", *previous).
			Advise("Take the recipe of another run.")
	}
	stories := make([][]fact.Entry, len(runs))
	for i, r := range runs {
		commits, err := c.node.Log.Read(ctx, streams.Run(who.Account, r.ID), eventlog.Head{})
		if err != nil {
			return api.Recipe{}, err
		}
		for _, commit := range commits {
			stories[i] = append(stories[i], commit.Entries...)
		}
		if stories[i], err = c.withShown(ctx, who, r.ID, stories[i]); err != nil {
			return api.Recipe{}, err
		}
	}
	return recipe.From(stories)
}
