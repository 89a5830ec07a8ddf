package core

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// keptStories is how many runs stay told, so that following one reads each of its commits once.
const keptStories = 256

type toldRun struct {
	sync.Mutex
	*eventlog.Subject[*narrate.Story]
}

type toldRuns = lru.Cache[string, *toldRun]

func newToldRuns() *toldRuns {
	runs, _ := lru.New[string, *toldRun](keptStories) // only a size below 1 fails
	return runs
}

// Chain is a run with those before and after it, oldest first. It ends at any that is erased.
func (c *Core) Chain(ctx context.Context, who Caller, id string) (chain []api.Run, err error) {
	rows, err := c.lineage(ctx, who, id)
	for err == nil && rows[len(rows)-1].ContinuedBy != nil {
		var next readmodel.Run
		if next, err = c.row(ctx, who, Read, *rows[len(rows)-1].ContinuedBy); fault.Is(err, fault.RunErased) {
			err = nil
			break
		}
		rows = append(rows, next)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		var answer api.RunAnswer
		answer, err = c.answer(ctx, who, rows[i].Run)
		chain = append(chain, answer.Run)
	}
	return chain, err
}

// Story tells a run's whole chain. It is read from the log, which alone holds what was typed.
func (c *Core) Story(ctx context.Context, who Caller, id string) (api.Story, error) {
	story := api.Story{Steps: []api.StoryStep{}}
	chain, err := c.Chain(ctx, who, id)
	for i := 0; i < len(chain) && err == nil; i++ {
		story.LastRunID = chain[i].ID
		told := &toldRun{Subject: eventlog.At(c.node.Log, streams.Run(who.Account, story.LastRunID), &narrate.Story{RunID: story.LastRunID})}
		if kept, ok, _ := c.told.PeekOrAdd(story.LastRunID, told); ok {
			told = kept
		}
		told.Lock()
		if told.Head.Facts < chain[i].LastEventID {
			err = told.Refresh(ctx)
		}
		story.Steps = append(story.Steps, told.State.Steps...)
		told.Unlock()
	}
	return story, err
}
