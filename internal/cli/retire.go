package cli

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/node"
)

type retireKeysCommand struct{ local }

func (retireKeysCommand) Help() string {
	return `First add a line with a new key to master.key, and restart every process. This then seals the accounts' secrets with it.
Afterwards, remove the older lines and restart. Keep them with any backup that was made before.

    ramtrail retire-keys`
}

func (c retireKeysCommand) Run(ctx context.Context, env Env) error {
	return c.open(ctx, env, func(store *node.Store) error {
		retired, err := erase.Eraser{Store: store, Actor: fact.Service("retire-keys", node.RandomID("boot"))}.RetireKeys(ctx)
		if err != nil {
			return err
		} else if c.JSON {
			return printJSON(env.Stdout, map[string]any{"retired": retired})
		}
		sayf(env.Stdout, "Retired %s. Remove all but the last line of master.key, and restart.", narrate.Count(len(retired), "master key"))
		return nil
	})
}
