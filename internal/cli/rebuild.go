package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/projection"
)

type rebuildCommand struct{ local }

func (rebuildCommand) Help() string {
	return `The old tables serve until the new ones are complete. A projector then fills EVENTS and INTERVENTIONS again. No webhook is sent twice.

    ramtrail rebuild`
}

func (c rebuildCommand) Run(ctx context.Context, env Env) error {
	return c.open(ctx, env, func(store *node.Store) error {
		progress, end := meter(env.Stderr, "rebuilding")
		report, err := projection.Rebuild(ctx, store, c.Storage, warnings(env), progress)
		if end(); err != nil {
			return err
		}
		if c.JSON {
			err = printJSON(env.Stdout, map[string]any{"commits": report.Commits, "set_aside": report.SetAside, "seconds": report.Took.Seconds()})
		} else {
			sayf(env.Stdout, "Derived the database from %s in %s.", narrate.Count(report.Commits, "commit"), report.Took.Round(time.Millisecond))
		}
		if err == nil && report.SetAside > 0 {
			err = fmt.Errorf("%s had a broken history, and stay set aside; \"ramtrail audit verify\" says where", narrate.Count(report.SetAside, "subject"))
		}
		return err
	})
}
