package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runsEffects struct {
	oneRun
	All bool `help:"Give each of the page's own writes a row too."`
	query
}

func (c runsEffects) Run(ctx context.Context, env Env) error {
	var own string
	err := ask(c.query, env, func(gateway *client.Client) (api.EffectList, error) { return gateway.Effects(ctx, c.ID) }, func(list api.EffectList) [][]string {
		if !c.All {
			list.Effects, own = narrate.FoldOwn(list.Effects)
		}
		return effectRows(list.Effects...)
	})
	if own != "" {
		sayf(env.Stdout, "%s", plain(own))
	}
	return err
}

func effectRows(effects ...api.Effect) [][]string {
	rows := [][]string{{"TIME", "STATE", "STATUS", "METHOD", "URL", "NOTE", "FIELDS"}}
	for _, e := range effects {
		status := "-"
		if e.Status != 0 {
			status = strconv.Itoa(e.Status)
		}
		rows = append(rows, []string{moment(e.At), e.State, status, e.Method, e.URL, effectNote(e), request.Summary(e.Content)})
	}
	return rows
}

func effectNote(e api.Effect) string {
	switch {
	case e.Settled != nil:
		return narrate.Settlement(*e.Settled)
	case e.InDoubt:
		return "to settle: " + e.ID
	case e.Pending:
		return "waiting for its answer"
	case e.ApprovedBy != nil:
		return "approved by " + *e.ApprovedBy
	case e.Person != "":
		return "sent by " + e.Person
	case e.SignIn:
		return cmp.Or(e.Reason, "signs in")
	}
	return e.Reason
}

type runsSettle struct {
	oneRun
	Effect   string `arg:"" optional:"" name:"write" help:"The write's id. Default: the run's only write that is in doubt."`
	Happened bool   `xor:"word" required:"" help:"The write took effect."`
	DidNot   bool   `xor:"word" required:"" help:"It did not."`
	By       string `required:"" placeholder:"NAME" help:"Your name, for the log."`
	Note     string `placeholder:"TEXT" help:"What you saw."`
	query
}

func (runsSettle) Help() string {
	return `Look at the site first. Your word lifts the write's hold, and cannot be taken back.

    ramtrail runs settle run_… --happened --by "Ada Quist" --note "Order 1042 is in the list"`
}

func (c runsSettle) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (answer api.EffectAnswer, err error) {
		if c.Effect == "" {
			if c.Effect, err = onlyInDoubt(ctx, gateway, c.ID); err != nil {
				return answer, err
			}
		}
		return gateway.Settle(ctx, c.ID, c.Effect, api.SettleRequest{Happened: &c.Happened, By: c.By, Note: c.Note})
	}, func(a api.EffectAnswer) [][]string { return effectRows(a.Effect) })
}

func onlyInDoubt(ctx context.Context, gateway *client.Client, runID string) (string, error) {
	list, err := gateway.Effects(ctx, runID)
	var ids []string
	for _, e := range slices.DeleteFunc(list.Effects, func(e api.Effect) bool { return !e.InDoubt }) {
		ids = append(ids, e.ID)
	}
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", errors.New("none of the run's writes is in doubt")
	case len(ids) > 1:
		return "", fmt.Errorf("%d of the run's writes are in doubt; name one of %s", len(ids), strings.Join(ids, ", "))
	}
	return ids[0], nil
}
