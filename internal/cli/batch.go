package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type batchCommand struct {
	Run     batchRun     `cmd:"" help:"Do a run for each row of a CSV, XLSX or JSON lines file, and follow them."`
	List    batchList    `cmd:"" help:"List batches, newest first."`
	Show    batchShow    `cmd:"" help:"Show a batch."`
	Follow  batchFollow  `cmd:"" help:"Follow a batch until it ends or needs a person."`
	Rows    batchRows    `cmd:"" help:"List a batch's rows."`
	Results batchResults `cmd:"" help:"Print the input with each row's state, data, error and run."`
	Pause   batchPause   `cmd:"" help:"Start no more rows."`
	Resume  batchResume  `cmd:"" help:"Run the rest of a paused batch, or change its pace, and follow it."`
	Retry   batchRetry   `cmd:"" help:"Run again the failed and cancelled rows that sent nothing, and follow them."`
	Settle  batchSettle  `cmd:"" help:"Say whether the site has a row that is in doubt."`
	Cancel  batchCancel  `cmd:"" help:"Stop a batch. What its rows have done stays done."`
	Erase   batchErase   `cmd:"" help:"Remove the cells and the runs of an ended batch for good. It needs an admin key."`
}

func (batchCommand) Help() string {
	return `    ramtrail batch run invoices.xlsx --recipe enter-invoice --allow-mutations --try-first
    ramtrail batch resume BATCH --concurrency 4
    ramtrail batch rows BATCH --state failed
    ramtrail batch results BATCH > results.csv`
}

// oneBatch is the argument of a command about one batch.
type oneBatch struct {
	ID string `arg:"" name:"batch" help:"The batch's id."`
}

// paging is the flags of a list.
type paging struct {
	Limit  int    `default:"30" help:"Entries on a page."`
	Before string `placeholder:"CURSOR" help:"Where the previous page ended."`
}

func (p paging) page() api.PageQuery { return api.PageQuery{Limit: p.Limit, Before: p.Before} }

// more ends a table with how to get its next page, if it has one.
func more(rows [][]string, next *string) [][]string {
	if next == nil {
		return rows
	}
	return append(rows, []string{"There are more: --before " + *next})
}

type batchList struct {
	paging
	query
}

func (c batchList) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.BatchList, error) { return gateway.Batches(ctx, c.page()) }, func(list api.BatchList) [][]string {
		rows := [][]string{{"BATCH", "CREATED", "STATUS", "NAME", "ROWS"}}
		for _, b := range list.Batches {
			rows = append(rows, []string{b.ID, moment(b.CreatedAt), string(b.Status), shorten(b.Name, 40), tally(b.Counts)})
		}
		return more(rows, list.NextBefore)
	})
}

// showBatch prints the batch that a call gives.
func showBatch(q query, env Env, call func(*client.Client) (api.Batch, error)) error {
	return ask(q, env, func(gateway *client.Client) (api.BatchAnswer, error) {
		b, err := call(gateway)
		return api.BatchAnswer{Batch: &b}, err
	}, func(answer api.BatchAnswer) [][]string {
		b := answer.Batch
		rows := append([][]string{{"Batch", b.ID}}, field("Name", b.Name)...)
		rows = append(append(rows, field("Recipe", b.Recipe)...), []string{"Created", moment(b.CreatedAt)}, []string{"Status", string(b.Status)},
			[]string{"Rows", fmt.Sprintf("%d: %s", b.Counts.Total, tally(b.Counts))}, []string{"Concurrency", strconv.Itoa(b.Concurrency)})
		if b.Pause != nil {
			rows = append(rows, []string{"Paused", b.Pause.Message})
		}
		return rows
	})
}

type batchShow struct {
	oneBatch
	query
}

func (c batchShow) Run(ctx context.Context, env Env) error {
	return showBatch(c.query, env, func(gateway *client.Client) (api.Batch, error) { return gateway.Batch(ctx, c.ID) })
}

type batchPause batchShow

func (c batchPause) Run(ctx context.Context, env Env) error {
	return showBatch(c.query, env, func(gateway *client.Client) (api.Batch, error) { return gateway.PauseBatch(ctx, c.ID) })
}

type batchCancel batchShow

func (c batchCancel) Run(ctx context.Context, env Env) error {
	return showBatch(c.query, env, func(gateway *client.Client) (api.Batch, error) { return gateway.CancelBatch(ctx, c.ID) })
}

type batchErase batchShow

func (c batchErase) Run(ctx context.Context, env Env) error {
	admin, err := c.admin()
	if err == nil {
		err = admin.EraseBatch(ctx, c.ID)
	}
	if err != nil {
		return err
	}
	return show(c.format, env, api.Done{OK: true}, func(api.Done) [][]string { return [][]string{{"Erased", c.ID}} })
}

type batchSettle struct {
	oneBatch
	Row         int  `arg:"" help:"The row's number, as \"batch rows\" lists it."`
	Happened    bool `xor:"word" required:"" help:"The site has the row."`
	NotHappened bool `xor:"word" required:"" help:"The site has nothing of it, so a retry may send it again."`
	query
}

func (c batchSettle) Run(ctx context.Context, env Env) error {
	return showBatch(c.query, env, func(gateway *client.Client) (api.Batch, error) {
		return gateway.SettleRow(ctx, c.ID, c.Row, c.Happened)
	})
}

type batchFollow batchShow

func (c batchFollow) Run(ctx context.Context, env Env) error {
	return following{query: c.query}.steer(ctx, env, func(gateway *client.Client) (api.Batch, error) { return gateway.Batch(ctx, c.ID) })
}

type batchResume struct {
	oneBatch
	pacing
	following
}

func (c batchResume) Run(ctx context.Context, env Env) error {
	return c.steer(ctx, env, func(gateway *client.Client) (api.Batch, error) {
		return gateway.ResumeBatch(ctx, c.ID, api.ResumeRequest{Pace: c.pace()})
	})
}

type batchRetry struct {
	oneBatch
	following
}

func (c batchRetry) Run(ctx context.Context, env Env) error {
	return c.steer(ctx, env, func(gateway *client.Client) (api.Batch, error) {
		answer, err := gateway.RetryBatch(ctx, c.ID)
		if err != nil {
			return api.Batch{}, err
		}
		sayf(env.Stderr, "Queued again: %s. A row that has sent something is left alone.", narrate.Count(answer.Retried, "row"))
		return *answer.Batch, nil
	})
}

type batchRows struct {
	oneBatch
	State string `help:"Only rows in this state: queued, running, waiting, succeeded, failed or cancelled."`
	paging
	query
}

func (c batchRows) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.RowList, error) {
		return gateway.BatchRows(ctx, c.ID, api.RowQuery{Limit: c.Limit, Before: c.Before, State: api.RowState(strings.ToLower(c.State))})
	}, func(list api.RowList) [][]string { return more(rowTable(list.Rows), list.NextBefore) })
}

func rowTable(list []api.BatchRow) [][]string {
	rows := [][]string{{"ROW", "KEY", "STATE", "RUN", "ERROR"}}
	for _, row := range list {
		runID := ""
		if row.RunID != nil {
			runID = *row.RunID
		}
		rows = append(rows, []string{strconv.Itoa(row.Number), shorten(row.Key, 40), string(row.State), runID, shorten(row.Error, longestDetail)})
	}
	return rows
}

type batchResults struct {
	oneBatch
	Output string `short:"o" placeholder:"FILE" predictor:"file" help:"Write to this file. Default: standard output."`
	query
}

func (c batchResults) Run(ctx context.Context, env Env) error {
	gateway, err := c.runner()
	if err != nil {
		return err
	}
	if c.Output != "" {
		return saveResults(ctx, gateway, c.ID, c.Output)
	}
	results, err := gateway.BatchResults(ctx, c.ID, map[bool]string{false: "csv", true: "json"}[c.JSON])
	if err != nil {
		return err
	}
	defer results.Close()
	if columns(env.Stdout) == 0 {
		_, err = io.Copy(env.Stdout, results)
		return err
	}
	// Cells hold what pages wrote, which must not steer a terminal.
	text, err := io.ReadAll(results)
	sayf(env.Stdout, "%s", strings.TrimSuffix(string(text), "\n"))
	return err
}

// saveResults writes a batch's results to a file: as JSON if its name ends so, and else as CSV.
func saveResults(ctx context.Context, gateway *client.Client, id, path string) error {
	format := "csv"
	if strings.HasSuffix(strings.ToLower(path), ".json") {
		format = "json"
	}
	results, err := gateway.BatchResults(ctx, id, format)
	if err != nil {
		return err
	}
	defer results.Close()
	file, err := os.Create(path) //nolint:gosec // the user names the file
	if err != nil {
		return err
	}
	_, err = io.Copy(file, results)
	return errors.Join(err, file.Close())
}
