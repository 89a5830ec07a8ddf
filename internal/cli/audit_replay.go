package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/ops/audit"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

type auditReplay struct {
	ID      string  `arg:"" optional:"" name:"run" help:"A run, or a browser session."`
	At      *int    `placeholder:"EVENT" help:"Stop at this event of the run, and show its state there."`
	Ledger  bool    `help:"Weave in the executor's own record of a run's actions and writes."`
	Account string  `placeholder:"ACCOUNT" help:"Replay this account, given by id or name."`
	Since   instant `placeholder:"TIME" help:"From this time: 2026-03-01, 2026-03-01T09:00:00Z, or 2h for two hours ago."`
	Until   instant `placeholder:"TIME" help:"Up to this time."`
	auditing
}

func (c auditReplay) Run(ctx context.Context, env Env) error {
	c.ID = strings.TrimSpace(c.ID)
	span, isRun := audit.Span{Since: c.Since.at, Until: c.Until.at}, strings.HasPrefix(c.ID, "run_")
	switch {
	case c.ID == "" && c.Account == "":
		return errors.New("name a run, a browser session or an --account")
	case c.At != nil && (!isRun || *c.At < 1):
		return errors.New("--at takes one of a run's event ids, which count from 1")
	case isRun && span != (audit.Span{}):
		return errors.New("--since and --until are for an account or a session; stop a run with --at")
	case !span.Until.IsZero() && span.Until.Before(span.Since):
		return errors.New("--until is before --since")
	}
	return c.audit(ctx, env, nil, func(a *audit.Auditor) (err error) {
		var replay audit.Replay
		switch {
		case isRun && c.At != nil:
			replay, err = a.Run(ctx, c.ID, *c.At, c.Ledger)
		case isRun:
			replay, err = a.Run(ctx, c.ID, 0, c.Ledger)
		case c.ID != "":
			replay, err = a.Session(ctx, c.ID, c.Account, span)
		default:
			replay, err = a.Account(ctx, c.Account, span, c.Ledger)
		}
		if err != nil {
			return err
		}
		if err := show(c.format, env, replay, timelineRows); err != nil || c.JSON || replay.State == nil {
			return err
		}
		sayf(env.Stdout, "")
		if err := printTable(env.Stdout, stateRows(*replay.State)); err != nil || replay.Story == nil {
			return err
		}
		sayf(env.Stdout, "\nThe whole story, with the runs before and after this one:")
		return printTable(env.Stdout, storyRows(api.Story{Steps: replay.Story}))
	})
}

func timelineRows(r audit.Replay) [][]string {
	rows := [][]string{{"OF", "TIME", "WHO", "EVENT", "DETAIL"}}
	if r.State != nil {
		rows[0][0] = "ID"
	}
	for _, m := range r.Events {
		name := streams.Parse(m.Subject)
		place := name.ID
		if r.State != nil {
			if place = ""; name.Stream() == streams.Runs {
				place = strconv.Itoa(m.ID)
			}
		}
		rows = append(rows, []string{place, m.At.Local().Format("2006-01-02 15:04:05.000"), m.Who(), m.Type, shorten(m.Summary, longestDetail)})
	}
	return rows
}

func stateRows(s audit.State) [][]string {
	rows := slices.Concat(
		field("After event", strconv.Itoa(s.Event)), field("Status", string(s.Status)), field("Goal", s.Prompt), field("Computer", s.Computer),
		field("Page", s.URL), field("Session", s.Session), field("Controlled by", s.Controller),
		field("Continues", s.Previous), field("Continued by", s.ContinuedBy), field("Held origins", strings.Join(s.Held, ", ")))
	if s.Result != nil {
		rows = slices.Concat(rows, field("Result", fmt.Sprintf("%s: %s", s.Result.Outcome, s.Result.Summary)), field("Data", narrate.Readable(s.Result.Data)))
	}
	if s.Usage.ModelCalls > 0 {
		rows = append(rows, []string{"Usage", fmt.Sprintf("%s, %d credits", narrate.Count(s.Usage.ModelCalls, "model call"), s.Usage.Credits)})
	}
	for _, w := range s.Writes {
		rows = append(rows, []string{"Write", fmt.Sprintf("%s %s: %s", w.Method, w.URL, w.State)})
	}
	return rows
}
