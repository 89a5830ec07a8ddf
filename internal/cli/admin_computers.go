package cli

import (
	"cmp"
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

// displayFlags say how a computer's browser presents itself.
type displayFlags struct {
	Locale   *string `placeholder:"TAG" help:"Its language and region, such as de-CH."`
	TimeZone *string `placeholder:"NAME" help:"Its time zone, such as Europe/Zurich."`
	Width    *int    `placeholder:"PIXELS" help:"Its window's width."`
	Height   *int    `placeholder:"PIXELS" help:"Its window's height."`
}

func (f displayFlags) display() api.Display {
	return api.Display{
		Locale: *cmp.Or(f.Locale, new("")), TimeZone: *cmp.Or(f.TimeZone, new("")), Width: *cmp.Or(f.Width, new(0)), Height: *cmp.Or(f.Height, new(0)),
	}
}

type computerChange struct {
	ID    string  `arg:"" name:"computer" help:"The computer's id."`
	Label *string `placeholder:"TEXT" help:"Its new label."`
	Pool  *string `placeholder:"NAME" help:"The pool to move it to, with its queued runs."`
	displayFlags
	query
}

func (c computerChange) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.ComputerAnswer, error) {
		return admin.ChangeComputer(ctx, c.ID, api.ComputerChange{Label: c.Label, Pool: c.Pool, Locale: c.Locale, TimeZone: c.TimeZone, Width: c.Width, Height: c.Height})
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
