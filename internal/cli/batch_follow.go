package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

const (
	barWidth = 24
	// A terminal's bar is drawn anew after so many seconds, and a pipe gets a line if anything has changed.
	barSeconds, lineSeconds = 0.25, 2
	// troubledRows is how many failed rows, and how many waiting ones, the end lists.
	troubledRows = 10
)

// followBatch shows a batch until it ends or needs a person, and gives the exit code that goes with that.
func (f following) followBatch(ctx context.Context, env Env, gateway *client.Client, answer api.BatchAnswer, results string) (err error) {
	id, out := answer.Batch.ID, env.Stdout
	switch {
	case f.Detach && f.JSON:
		return printJSON(env.Stdout, answer)
	case f.Detach:
		sayf(env.Stdout, "%s", id)
		return nil
	case f.JSON:
		out = env.Stderr
	}
	if answer.Duplicate {
		sayf(out, "Batch %s, which was started %s. No row is entered twice.", id, moment(answer.Batch.CreatedAt))
	} else {
		sayf(out, "Batch %s: %s", id, narrate.Count(answer.Batch.Counts.Total, "row"))
	}
	if *answer.Batch, err = watchBatch(ctx, out, gateway, *answer.Batch); ctx.Err() != nil {
		sayf(env.Stderr, "Detached. The batch goes on.\n  Follow it:  %[1]s batch follow %[2]s\n  Cancel it:  %[1]s batch cancel %[2]s", program(), id)
		return exitFailure
	} else if err != nil {
		return fmt.Errorf("lost sight of the batch %s, which is not cancelled: %w", id, err)
	}
	concludeBatch(ctx, out, gateway, *answer.Batch)
	if results != "" {
		err = saveResults(ctx, gateway, id, results)
	}
	if f.JSON && err == nil {
		err = printJSON(env.Stdout, answer)
	}
	switch b := answer.Batch; {
	case err != nil:
		return err
	case !b.Status.Ended():
		return exitWaiting
	case b.Counts.Succeeded < b.Counts.Total:
		return exitFailure
	}
	return nil
}

// watchBatch prints a batch's progress until it stops.
func watchBatch(ctx context.Context, w io.Writer, gateway *client.Client, b api.Batch) (api.Batch, error) {
	live, seconds := columns(w) > 0 && os.Getenv("TERM") != "dumb", float64(lineSeconds)
	if live {
		seconds = barSeconds
		defer func() { _, _ = io.WriteString(w, eraseLine) }()
	}
	began, doneBefore := time.Now(), done(b.Counts)
	for shown := (api.BatchCounts{}); !b.Stopped(); {
		line := progressLine(b, done(b.Counts)-doneBefore, time.Since(began))
		if live {
			_, _ = io.WriteString(w, eraseLine+fmt.Sprintf(noWrapping, bar(b.Counts)+" "+line))
		} else if b.Counts != shown {
			sayf(w, "%s", line)
		}
		next, err := gateway.PollBatch(ctx, b.ID, seconds)
		if err != nil {
			return b, err
		}
		shown, b = b.Counts, next
	}
	return b, nil
}

func done(c api.BatchCounts) int { return c.Total - c.Queued - c.Running }

func bar(c api.BatchCounts) string {
	filled := barWidth * done(c) / c.Total
	return paint("36", strings.Repeat("█", filled)) + paint("2", strings.Repeat("░", barWidth-filled))
}

// progressLine is the counts, and the time left at the pace of the rows that were seen to end.
func progressLine(b api.Batch, seen int, took time.Duration) string {
	c := b.Counts
	line := fmt.Sprintf("%d/%d  %s", done(c), c.Total, tally(c))
	switch wait := time.Until(b.BackoffUntil); {
	case wait > 0:
		return fmt.Sprintf("%s  the site asks to slow down: going on in %s", line, wait.Round(time.Second))
	case seen > 0 && b.Status == api.BatchRunning:
		return fmt.Sprintf("%s  about %s left", line, (took / time.Duration(seen) * time.Duration(c.Queued+c.Running)).Round(time.Second))
	}
	return line
}

// tally names the states that have rows.
func tally(c api.BatchCounts) string {
	var parts []string
	for i, n := range []int{c.Succeeded, c.Failed, c.Cancelled, c.Waiting, c.Running, c.Queued} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, []string{"succeeded", "failed", "cancelled", "waiting", "running", "queued"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// concludeBatch says how a batch came out, and what a person can do next.
func concludeBatch(ctx context.Context, w io.Writer, gateway *client.Client, b api.Batch) {
	sayf(w, "\n%s: %s", b.Status, tally(b.Counts))
	var troubled []api.BatchRow
	for _, state := range []api.RowState{api.RowFailed, api.RowWaiting} {
		if b.Counts.Failed+b.Counts.Waiting > 0 {
			page, _ := gateway.BatchRows(ctx, b.ID, api.RowQuery{State: state, Limit: troubledRows}) // the counts stand without them
			troubled = append(troubled, page.Rows...)
		}
	}
	if len(troubled) > 0 {
		_ = printTable(w, rowTable(troubled)) // there is nobody to tell of a terminal that is gone
	}
	if b.Pause != nil {
		sayf(w, "%s\n  Go on:    %s batch resume %s", plain(b.Pause.Message), program(), b.ID)
	}
	if b.Counts.Waiting > 0 {
		sayf(w, "  Answer:   %s/console/batches/%s", gateway.URL(), b.ID)
	}
	if b.Counts.Failed > 0 {
		sayf(w, "  Retry:    %s batch retry %s", program(), b.ID)
	}
	sayf(w, "  Results:  %s batch results %s", program(), b.ID)
}
