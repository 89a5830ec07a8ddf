package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runsCommand struct {
	List      runsList      `cmd:"" help:"List runs, newest first."`
	Show      runsShow      `cmd:"" help:"Show a run."`
	Story     runsStory     `cmd:"" help:"Tell a run and its continuations in sentences."`
	Events    runsEvents    `cmd:"" help:"Print a run's events."`
	Cancel    runsCancel    `cmd:"" help:"Stop a run, or those that a filter takes. What they have done stays done."`
	Continue  runsContinue  `cmd:"" help:"Go on from a paused or ended run, and follow the new run."`
	Reconcile runsReconcile `cmd:"" help:"Settle a run whose preparation is unknown."`
	Settle    runsSettle    `cmd:"" help:"Record whether an uncertain write happened."`
	Effects   runsEffects   `cmd:"" help:"List the writes that a run sent, or was kept from sending."`
	Recipe    runsRecipe    `cmd:"" help:"Print the script that repeats a successful run with no model."`
	Artifacts runsArtifacts `cmd:"" help:"List or save a run's screenshots and downloads."`
}

func (runsCommand) Help() string {
	return `    ramtrail runs list --status waiting_for_input
    ramtrail runs events RUN --follow
    ramtrail runs continue RUN --message "Take the smaller tin"
    ramtrail runs recipe RUN > order.json && ramtrail run --script order.json
    ramtrail runs artifacts RUN --save receipts`
}

// oneRun is the argument of a command about one run.
type oneRun struct {
	ID string `arg:"" name:"run" help:"The run's id."`
}

type runsList struct {
	Status   string  `help:"Only runs with this status."`
	Computer string  `placeholder:"ID" help:"Only runs on the computer with this id or label."`
	Search   string  `placeholder:"WORDS" help:"Only runs with all these words in their goal, first page, key, metadata or result."`
	Since    instant `placeholder:"TIME" help:"Only runs made at or after this: a date, an RFC 3339 time, or a duration ago such as 2h."`
	Until    instant `placeholder:"TIME" help:"Only runs made at or before this. A date means its beginning."`
	Limit    int     `default:"30" help:"Runs on a page, 100 at most."`
	Before   string  `placeholder:"CURSOR" help:"Where the previous page ended."`
	query
}

func (c runsList) Run(ctx context.Context, env Env) error {
	if c.Limit < 1 {
		return fmt.Errorf("--limit must be from 1 to %d", api.MaxRunsLimit)
	}
	var next *string
	err := ask(c.query, env, func(gateway *client.Client) (list api.RunList, err error) {
		q := api.RunQuery{Limit: c.Limit, Before: c.Before, Search: c.Search, Status: api.Status(strings.ToLower(c.Status)), Since: c.Since.at, Until: c.Until.at}
		if c.Computer != "" {
			if q.ComputerID, err = c.computer(ctx, gateway, c.Computer); err != nil {
				return list, err
			}
		}
		return gateway.Runs(ctx, q)
	}, func(list api.RunList) [][]string {
		rows := [][]string{{"RUN", "CREATED", "STATUS", "OUTCOME", "GOAL"}}
		for _, r := range list.Runs {
			rows = append(rows, []string{r.ID, moment(r.CreatedAt), string(r.Status), standing(r), shorten(cmp.Or(r.Prompt, "(script)"), 60)})
		}
		next = list.NextBefore
		return rows
	})
	if next != nil {
		sayf(env.Stderr, "There are more: add --before %s", shellWord(*next))
	}
	return err
}

func standing(r api.Run) string {
	switch {
	case r.RequiredAction != nil && r.Status == api.Waiting:
		return "needs " + string(r.RequiredAction.Type)
	case r.Result != nil:
		return outcome(*r.Result)
	}
	return "-"
}

type runsShow struct {
	oneRun
	Wait bool `help:"Wait until the run ends or needs a person."`
	query
}

func (c runsShow) Run(ctx context.Context, env Env) error {
	link := ""
	return ask(c.query, env, func(gateway *client.Client) (answer api.RunAnswer, err error) {
		get := gateway.Run
		if c.Wait {
			get = gateway.Wait
		}
		if answer.Run, err = get(ctx, c.ID); err == nil && answer.Run.Status == api.Waiting {
			need, _ := gateway.Intervention(ctx, c.ID) // an observer's key gets no link
			link = need.URL
		}
		return answer, err
	}, func(answer api.RunAnswer) [][]string { return append(runRows(answer), field("Open", link)...) })
}

func runRows(answer api.RunAnswer) (rows [][]string) {
	r := answer.Run
	add := func(name, value string) { rows = append(rows, field(name, value)...) }
	add("Run", r.ID)
	add("Status", string(r.Status))
	if r.Cancelling && !r.Status.Ended() {
		add("Stopping", "yes")
	}
	add("Waits for", r.WaitingFor)
	add("Runtime", string(r.Runtime))
	add("Goal", r.Prompt)
	add("Computer", r.ComputerID)
	add("Created", moment(r.CreatedAt))
	add("Writes allowed", yesNo(r.AllowMutations))
	add("Continues", *cmp.Or(r.PreviousRunID, new("")))
	add("Continued by", *cmp.Or(r.ContinuedBy, new("")))
	if r.Preparation.State != api.PreparationReady {
		add("Preparation", string(r.Preparation.State))
	}
	if need := r.RequiredAction; need != nil && r.Status == api.Waiting {
		add("Needs", run.Explain(need.Need))
		if page := need.Details.Page; page != nil {
			add("Page", page.URL)
			add("Amounts", strings.Join(page.Amounts, "; "))
		}
		for _, content := range need.Details.Requests {
			add("Would send", strings.TrimSpace(content.Method+" "+content.Address+" "+request.Summary(&content)))
		}
		add("Ready to continue", yesNo(need.Ready))
	} else if r.Result != nil {
		add("Outcome", outcome(*r.Result))
		add("Summary", r.Result.Summary)
		add("Data", narrate.Readable(r.Result.Data))
	}
	if u := r.Usage; u.ModelCalls > 0 {
		add("Model", r.Model)
		add("Usage", fmt.Sprintf("%s, %d tokens in (%d cached), %d out, %d credits",
			narrate.Count(u.ModelCalls, "model call"), u.InputTokens, u.CachedTokens, u.OutputTokens, u.Credits))
	}
	add("Events", strconv.Itoa(r.LastEventID))
	return rows
}

type runsEvents struct {
	oneRun
	After  int  `placeholder:"ID" help:"Only events after this one."`
	Follow bool `short:"f" help:"Go on until the run ends or needs a person. With --json, print one event a line."`
	query
}

func (c runsEvents) Run(ctx context.Context, env Env) error {
	gateway, err := c.runner()
	if err != nil {
		return err
	}
	tell := narrator(ctx, gateway, c.ID)
	emit := func(e api.Event) {
		if c.JSON {
			_ = printJSONLine(env.Stdout, e) // a closed pipe ends the process
		} else {
			sayf(env.Stdout, "%s", eventLine(e, shorten(plain(tell(e).Detail), longestDetail)))
		}
	}
	if c.Follow {
		stopped, err := gateway.Follow(ctx, c.ID, c.After, emit)
		if err == nil {
			conclude(ctx, env.Stderr, gateway, stopped)
		}
		return err
	}
	all := api.EventPage{Events: []api.Event{}, NextAfter: c.After}
	for more := true; more; {
		page, err := gateway.EventPage(ctx, c.ID, api.EventQuery{After: all.NextAfter, Limit: api.MaxEventsLimit})
		if err != nil {
			return err
		}
		all = api.EventPage{Events: append(all.Events, page.Events...), NextAfter: page.NextAfter, Ended: page.Ended}
		more = len(page.Events) > 0 && !page.Ended
	}
	if c.JSON {
		return printJSON(env.Stdout, all)
	}
	for _, e := range all.Events {
		emit(e)
	}
	return nil
}

type runsReconcile struct {
	oneRun
	query
}

func (c runsReconcile) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (answer api.RunAnswer, err error) {
		answer.Run, err = gateway.Reconcile(ctx, c.ID)
		return answer, err
	}, runRows)
}

type runsContinue struct {
	oneRun
	Message        string `short:"m" placeholder:"TEXT" help:"Words for the model."`
	MaxCalls       int    `placeholder:"N" help:"Model calls before the new run pauses."`
	IdempotencyKey string `aliases:"key" placeholder:"KEY" help:"The same key gives the same continuation. Default: a new one."`
	following
}

func (c runsContinue) Run(ctx context.Context, env Env) error {
	gateway, err := c.runner()
	if err != nil {
		return err
	}
	key := cmp.Or(c.IdempotencyKey, node.RandomID("cli"))
	answer, err := gateway.Continue(ctx, c.ID, api.ContinueRequest{IdempotencyKey: key, Message: c.Message, MaxCalls: c.MaxCalls})
	if err != nil {
		return inDoubt(err, key)
	}
	return c.follow(ctx, env, gateway, answer)
}

// instant is a time as people type it.
type instant struct{ at time.Time }

func (i *instant) UnmarshalText(text []byte) (err error) {
	typed := strings.TrimSpace(string(text))
	if ago, err := time.ParseDuration(typed); err == nil {
		i.at = time.Now().Add(-ago.Abs())
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if i.at, err = time.ParseInLocation(layout, strings.ToUpper(typed), time.Local); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is not a time such as 2026-03-01, 2026-03-01T09:00:00Z or 2h", typed)
}
