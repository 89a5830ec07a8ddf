package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/prompt"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Prompt is a model request, derived again from the log.
type Prompt struct {
	// Event is the id of its model.requested.
	Event int `json:"event_id"`
	// Verified says that it has the digest which that event recorded.
	Verified bool `json:"verified"`
	chat.Request
}

// Prompt derives the public part of a run's last model request up to an event, or with 0 of its last of all.
func (a *Auditor) Prompt(ctx context.Context, id string, at int) (Prompt, error) {
	if a.store.Vault == nil {
		return Prompt{}, errors.New("a model's replies are sealed, so this needs the master key; set RAM_DATA or RAM_MASTER_KEY")
	}
	own, err := a.unsealed(ctx, id)
	if err != nil {
		return Prompt{}, err
	}
	last := -1
	for i, e := range own {
		if _, asks := e.Fact.(run.ModelRequested); asks && (at == 0 || e.ID <= at) {
			last = i
		}
	}
	if last < 0 {
		return Prompt{}, fault.New(fault.NotFound, "run %s had called no model by then", id).Advise("Its model.requested events are the calls.")
	}
	chain := [][]fact.Entry{own[:last]}
	for previous := previousOf(own); previous != ""; previous = previousOf(chain[len(chain)-1]) {
		earlier, err := a.unsealed(ctx, previous)
		if err != nil {
			return Prompt{}, err
		}
		chain = append(chain, earlier)
	}
	slices.Reverse(chain)
	call, _ := own[last].Fact.(run.ModelRequested)
	request, err := prompt.Derive(slices.Concat(chain...), call)
	request = request.Public()
	return Prompt{Event: own[last].ID, Verified: request.Digest() == call.SHA256, Request: request}, err
}

// unsealed is a run's checked entries with their seals open.
func (a *Auditor) unsealed(ctx context.Context, id string) ([]fact.Entry, error) {
	commits, err := a.story(ctx, id)
	if err != nil {
		return nil, err
	}
	keyed := *a
	keyed.log = a.store.Log
	return keyed.entries(ctx, commits)
}

func previousOf(entries []fact.Entry) string {
	created, _ := entries[0].Fact.(run.Created)
	return created.Previous
}
