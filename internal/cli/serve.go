package cli

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/settings"
)

type serveCommand struct {
	settings.Settings `embed:""`
}

func (c serveCommand) Run(ctx context.Context, env Env) error {
	return env.Serve(ctx, c.Settings, c.Logger(env.Stderr), nil)
}
