package cli

import (
	"context"
	"path/filepath"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
)

type serveCommand struct {
	settings.Settings `embed:""`
}

func (c serveCommand) Run(ctx context.Context, env Env) error {
	return env.Serve(ctx, c.Settings, c.Logger(env.Stderr), func(n *node.Node) {
		if n.SignInLink != "" {
			sayf(env.Stdout, "\nThe owner's keys are in %s.\nSign in to the console with this link, which works once:\n  %s\n",
				filepath.Join(n.Folder, api.ClientFile), n.SignInLink)
		}
	})
}
