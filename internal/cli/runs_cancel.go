package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runsCancel struct {
	ID     string  `arg:"" optional:"" name:"run" help:"The run's id. Without it, every open run that the filters take."`
	Status string  `group:"Filter" help:"Runs with this status: queued, preparing, running or waiting_for_input."`
	OnlyOn string  `group:"Filter" name:"computer" placeholder:"ID" help:"Runs on the computer with this id or label."`
	Since  instant `group:"Filter" placeholder:"TIME" help:"Runs made at or after this: a date, an RFC 3339 time, or a duration ago such as 2h."`
	Until  instant `group:"Filter" placeholder:"TIME" help:"Runs made at or before this."`
	DryRun bool    `group:"Filter" help:"List the runs, and cancel none."`
	query
}

func (c runsCancel) Run(ctx context.Context, env Env) error {
	filter := api.CancelRequest{Status: api.Status(strings.ToLower(c.Status)), ComputerID: c.OnlyOn, Since: c.Since.at, Until: c.Until.at, DryRun: c.DryRun}
	switch filtered := filter != (api.CancelRequest{}); {
	case filtered == (c.ID != ""):
		return errors.New("give either a run's id, or filters such as --status queued\nSee \"ramtrail runs cancel --help\"")
	case !filtered:
		return ask(c.query, env, func(gateway *client.Client) (answer api.RunAnswer, err error) {
			answer.Run, err = gateway.Cancel(ctx, c.ID)
			return answer, err
		}, runRows)
	}
	return ask(c.query, env, func(gateway *client.Client) (answer api.CancelAnswer, err error) {
		if c.OnlyOn != "" {
			if filter.ComputerID, err = c.computer(ctx, gateway, c.OnlyOn); err != nil {
				return answer, err
			}
		}
		return gateway.CancelRuns(ctx, filter)
	}, func(answer api.CancelAnswer) (rows [][]string) {
		for _, id := range answer.RunIDs {
			rows = append(rows, []string{id})
		}
		summary := "Cancelled " + narrate.Count(len(answer.RunIDs), "run") + "."
		if answer.DryRun {
			summary = "This would cancel " + narrate.Count(len(answer.RunIDs), "run") + "."
		}
		if answer.More {
			summary += " The filters take more: repeat the command."
		}
		return append(rows, []string{summary})
	})
}
