package cli

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runsStory struct {
	oneRun
	query
}

func (c runsStory) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.Story, error) { return gateway.Story(ctx, c.ID) }, storyRows)
}

func storyRows(story api.Story) (rows [][]string) {
	for _, step := range story.Steps {
		rows = append(rows, []string{moment(step.At), step.Words})
	}
	return rows
}

// narrator tells a run's events in the words of its story. Events do not hold what was typed, so for that it asks the gateway.
func narrator(ctx context.Context, gateway *client.Client, id string) func(api.Event) narrate.Line {
	var n narrate.Narrator
	return func(e api.Event) narrate.Line {
		line := n.Event(e)
		if e.Type != (run.ActionFinished{}).Type() || !n.Sealed() {
			return line
		}
		// An observer's key is refused, and keeps the line as it is.
		if told, err := gateway.StoryStep(ctx, id, e.ID); err == nil && len(told.Steps) == 1 {
			line.Detail = told.Steps[0].Words
		}
		return line
	}
}
