package cli

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/chromium"
	"github.com/ramtrail/ramtrail/internal/settings"
)

type doctorCommand struct {
	Install bool `help:"Install what is missing of Chromium, Node and the driver, and check only those."`
	format
	settings.Settings `embed:""`
}

func (c doctorCommand) Run(ctx context.Context, env Env) error {
	if c.Install {
		if _, err := chromium.Install(ctx, c.Browser.Chromium, func(line string) { sayf(env.Stderr, "%s", line) }); err != nil {
			return err
		}
	}
	for _, part := range chromium.Check(ctx, c.Browser.Chromium) {
		if part.Err != nil {
			return part.Err
		}
		sayf(env.Stdout, "ok  %s %s", part.Name, part.Version)
	}
	return nil
}
