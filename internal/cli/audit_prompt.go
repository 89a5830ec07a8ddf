package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/ops/audit"
)

type auditPrompt struct {
	ID string `arg:"" name:"run" help:"The run."`
	At *int   `placeholder:"EVENT" help:"Show the last request up to this event. Default: the run's last."`
	auditing
}

func (auditPrompt) Help() string {
	return `The request is derived from the log, and checked against the digest that was recorded for it.
The model's own arguments and reasoning are left out, since they may hold a password.`
}

func (c auditPrompt) Run(ctx context.Context, env Env) error {
	at := 0
	if c.At != nil {
		if at = *c.At; at < 1 {
			return errors.New("--at takes one of a run's event ids, which count from 1")
		}
	}
	return c.audit(ctx, env, nil, func(a *audit.Auditor) error {
		p, err := a.Prompt(ctx, strings.TrimSpace(c.ID), at)
		if err != nil {
			return err
		}
		if !p.Verified {
			sayf(env.Stderr, "This is not word for word what was sent: its digest differs. Use the release that made the run.")
		}
		if c.JSON {
			return printJSON(env.Stdout, p)
		}
		sayf(env.Stdout, "Event %d, to %s.\n\n=== system\n%s", p.Event, p.Model, strings.TrimSpace(p.System))
		for _, m := range p.Messages {
			lines := []string{m.Text}
			for _, call := range m.Calls {
				lines = append(lines, "Calls "+call.Name+".")
			}
			if m.Image != "" {
				lines = append(lines, "Shows the artifact "+m.Image+".")
			}
			sayf(env.Stdout, "\n=== %s\n%s", m.Role, strings.TrimSpace(strings.Join(lines, "\n")))
		}
		return nil
	})
}
