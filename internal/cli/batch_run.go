package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/platform/rowfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

// pacing is the flags of how hard a batch may press a site.
type pacing struct {
	Concurrency int     `group:"Batch" placeholder:"N" help:"Rows that run side by side, 32 at most. Default: 1."`
	Rate        float64 `group:"Batch" placeholder:"N" help:"The most rows that start in a minute. Default: no limit."`
	PauseAfter  int     `group:"Batch" name:"pause-after-failures" placeholder:"N" help:"Failures in a row that pause the batch. Default: 5."`
}

func (p pacing) pace() api.Pace {
	return api.Pace{Concurrency: p.Concurrency, Rate: p.Rate, PauseAfter: p.PauseAfter}
}

// rowFlags is the flags of how a file of rows is read.
type rowFlags struct {
	Key        string `group:"Batch" placeholder:"COLUMN" help:"The column that names a row. No two rows may share its value."`
	Sheet      string `group:"Batch" placeholder:"NAME" help:"The sheet of a workbook that has several."`
	DateFormat string `group:"Batch" placeholder:"FORMAT" help:"How to type a workbook's dates that follow the reader's locale, such as dd.mm.yyyy. Default: yyyy-mm-dd."`
	pacing
}

// rows is a file as it was understood.
type rows struct {
	table   batch.Table
	binding batch.Binding
	// run has the steps and variables of its recipe, if it names one.
	run api.RunRequest
}

// read reads a file here, so that an error names its rows as the user's editor does, and no file of passwords is stored.
func (f rowFlags) read(path string, env Env, run api.RunRequest) (rows, error) {
	return readFile(path, env, func(file io.Reader) (r rows, _ error) {
		data, err := io.ReadAll(io.LimitReader(file, api.MaxBatchBytes+1))
		if r.run = run; err == nil {
			r.table, err = rowfile.Read(data, rowfile.For(api.BatchSpec{Key: f.Key, Sheet: f.Sheet, DateFormat: f.DateFormat}, batch.Needs(run)))
		}
		if err == nil {
			if r.binding, err = batch.Bind(r.table, run, f.Key); err != nil {
				// Its advice is for callers of the API.
				err = errors.New(err.Error())
			}
		}
		return r, err
	})
}

func (f rowFlags) spec(path string, r rows) api.BatchSpec {
	cells, _ := json.Marshal(append([][]string{r.table.Columns}, r.table.Rows...)) // it is only strings
	spec := api.BatchSpec{Rows: cells, Key: f.Key, Pace: f.pace()}
	if path != "-" {
		spec.Name = plain(filepath.Base(path))
	}
	return spec
}

// withRecipe is a request as the gateway will run it, as far as its variables go.
func withRecipe(ctx context.Context, from remote, r api.RunRequest) (api.RunRequest, error) {
	if r.Recipe == "" {
		return r, nil
	}
	gateway, err := from.runner()
	if err != nil {
		return r, err
	}
	saved, err := gateway.SavedRecipe(ctx, r.Recipe)
	variables := api.Variables{}
	maps.Copy(variables, saved.Variables)
	maps.Copy(variables, r.Variables)
	r.Steps, r.Variables = saved.Steps, variables
	return r, err
}

type batchRun struct {
	Rows string `arg:"" predictor:"file" help:"A CSV, XLSX or JSON lines file with a row for each run. - is standard input."`
	work
	rowFlags
	TryFirst       bool   `group:"Batch" help:"Run the first row alone, and pause until \"batch resume\"."`
	DryRun         bool   `group:"Batch" help:"Print the rows as they were understood, and start nothing."`
	Results        string `group:"Batch" placeholder:"FILE" predictor:"file" help:"Save the results to this CSV or JSON file at the end."`
	IdempotencyKey string `group:"Batch" placeholder:"KEY" help:"The same key gives the same batch. Default: one that follows from the rows and the run. Give a new one to do them again."`
	following
}

func (batchRun) Help() string {
	return `Columns fill the variables of the same name, whatever their case and spacing. Running the command again follows
the same batch, and enters nothing twice. Exits with 0 if every row succeeded, 3 when the batch waits for a person,
and 1 otherwise. Ctrl-C detaches: the batch goes on.

    ramtrail batch run invoices.xlsx --recipe enter-invoice --dry-run
    ramtrail batch run invoices.xlsx --recipe enter-invoice --allow-mutations --key "Invoice no" --concurrency 4
    ramtrail batch run shops.csv "Find the opening hours of {{shop}}" --results hours.csv`
}

func (c batchRun) Run(ctx context.Context, env Env) error {
	run, err := c.request(env, false)
	if err != nil {
		return err
	}
	if c.Rows == "-" && c.Script == "-" {
		return errors.New("only one of the rows and the script can be standard input")
	} else if c.Results != "" && sameFile(c.Results, c.Rows) {
		return errors.New("--results names the file of rows, which would be lost")
	}
	run.IdempotencyKey = ""
	whole, err := withRecipe(ctx, c.remote, run)
	if err != nil {
		return err
	}
	read, err := c.read(c.Rows, env, whole)
	if err != nil {
		return err
	}
	if read.remark(env); c.DryRun {
		return read.print(env, c.format)
	}
	gateway, err := c.runner()
	if err != nil {
		return err
	}
	if run.ComputerID, err = c.computer(ctx, gateway, cmp.Or(c.Computer, run.ComputerID)); err != nil {
		return err
	}
	request := api.BatchRequest{IdempotencyKey: cmp.Or(c.IdempotencyKey, contentKey(run, c.Key, read.table)), Run: run, BatchSpec: c.spec(c.Rows, read)}
	request.TryFirst = c.TryFirst
	answer, err := gateway.StartBatch(ctx, request)
	if err != nil {
		return err
	}
	return c.followBatch(ctx, env, gateway, answer, c.Results)
}

func sameFile(a, b string) bool {
	first, missing := os.Stat(a)
	second, err := os.Stat(b)
	return missing == nil && err == nil && os.SameFile(first, second)
}

// contentKey is the same for the same work, however its file is saved or named, and at whatever pace.
func contentKey(run api.RunRequest, key string, t batch.Table) string {
	sum := sha256.New()
	lines := json.NewEncoder(sum)
	_ = lines.Encode([]any{run, batch.Fold(key)}) // a hash takes all that it is given
	for row := range t.Canonical() {
		_ = lines.Encode(row)
	}
	return "rows-" + hex.EncodeToString(sum.Sum(nil)[:16])
}

// remark tells what a misspelt header would otherwise hide.
func (r rows) remark(env Env) {
	p := r.binding.Preview(r.table, r.run, 0)
	if len(p.Defaults) > 0 {
		sayf(env.Stderr, "No column fills these variables, so every row has their default: %s", plain(strings.Join(p.Defaults, ", ")))
	}
	if len(p.Unused) > 0 {
		sayf(env.Stderr, "These columns fill no variable: %s", plain(strings.Join(p.Unused, ", ")))
	}
}

func (r rows) print(env Env, f format) error {
	p := r.binding.Preview(r.table, r.run, len(r.table.Rows))
	if f.JSON {
		return printJSON(env.Stdout, api.BatchAnswer{Preview: &p})
	}
	if err := printTable(env.Stdout, append([][]string{p.Columns}, p.Rows...)); err != nil {
		return err
	}
	sayf(env.Stdout, "\n%s. Nothing was started.", narrate.Count(p.Total, "row"))
	return nil
}

// steer follows the batch that a call gives.
func (f following) steer(ctx context.Context, env Env, call func(*client.Client) (api.Batch, error)) error {
	gateway, err := f.runner()
	if err != nil {
		return err
	}
	b, err := call(gateway)
	if err != nil {
		return err
	}
	return f.followBatch(ctx, env, gateway, api.BatchAnswer{Batch: &b}, "")
}
