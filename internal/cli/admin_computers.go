package cli

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type computerChange struct {
	ID    string  `arg:"" name:"computer" help:"The computer's id."`
	Label *string `placeholder:"TEXT" help:"Its new label."`
	Pool  *string `placeholder:"NAME" help:"The pool to move it to, with its queued runs."`
	query
}

func (c computerChange) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.ComputerAnswer, error) {
		return admin.ChangeComputer(ctx, c.ID, api.ComputerChange{Label: c.Label, Pool: c.Pool})
	}, func(a api.ComputerAnswer) [][]string {
		return [][]string{{"Label", a.Computer.Label}, {"Pool", a.Computer.Pool}, {"Availability", string(a.Computer.Availability)}}
	})
}

type computerRetire struct {
	ID string `arg:"" name:"computer" help:"The computer's id. Its queued runs are cancelled."`
	query
}

func (c computerRetire) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.Done, error) { return api.Done{OK: true}, admin.RetireComputer(ctx, c.ID) },
		func(api.Done) [][]string { return field("Retired", c.ID) })
}
