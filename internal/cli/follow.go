package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

// following is the flags of a command that starts a run.
type following struct {
	Detach bool `short:"d" help:"Print the run's id, and do not follow it."`
	query
}

// follow shows a run until it ends or waits for a person, and gives the exit code that goes with that.
func (f following) follow(ctx context.Context, env Env, gateway *client.Client, answer api.RunAnswer) (err error) {
	id := answer.Run.ID
	switch {
	case f.Detach && f.JSON:
		return printJSON(env.Stdout, answer)
	case f.Detach:
		sayf(env.Stdout, "%s", id)
		return nil
	}
	events := env.Stdout
	if f.JSON {
		events = env.Stderr
	}
	if answer.Duplicate {
		sayf(events, "Run %s, which this idempotency key had already started", id)
	} else {
		sayf(events, "Run %s", id)
	}
	if answer.Run, err = watch(ctx, events, gateway, answer.Run); ctx.Err() != nil {
		sayf(env.Stderr, "Detached. The run goes on.\n  Follow it:  %[1]s runs events %[2]s --follow\n  Cancel it:  %[1]s runs cancel %[2]s", program(), id)
		return exitFailure
	} else if err != nil {
		return fmt.Errorf("lost sight of run %s, which is not cancelled: %w", id, err)
	}
	conclude(ctx, events, gateway, answer.Run)
	if f.JSON {
		if err := printJSON(env.Stdout, answer); err != nil {
			return err
		}
	}
	return verdict(answer.Run)
}

// watch prints a run's events until it stops.
func watch(ctx context.Context, w io.Writer, gateway *client.Client, run api.Run) (api.Run, error) {
	if status, err := gateway.Status(ctx, run.ComputerID); err == nil && status.Computer != nil && run.Status == api.Queued {
		switch c := status.Computer; {
		case c.Availability == api.Unavailable:
			sayf(w, "The pool %q has no executor. The run waits for one.", c.Pool)
		case c.Availability == api.NotReady:
			sayf(w, "The computer's browser is not ready. If that lasts, run \"ramtrail doctor\" on the server.")
		case c.RunID != "" && c.RunID != run.ID && (run.PreviousRunID == nil || c.RunID != *run.PreviousRunID):
			sayf(w, "The computer is held by %s. The run waits its turn.", c.RunID)
		}
	}
	view := newProgress(w, run.CreatedAt, narrator(ctx, gateway, run.ID))
	defer view.close()
	return gateway.Follow(ctx, run.ID, 0, view.show)
}

// conclude says how a run came out, and what a person can do next.
func conclude(ctx context.Context, w io.Writer, gateway *client.Client, run api.Run) {
	switch {
	case run.Status == api.Waiting:
		sayf(w, "\nThe run waits for a person.")
		if need, err := gateway.Intervention(ctx, run.ID); err == nil {
			sayf(w, "%s\n  Open:  %s", plain(need.Explanation), need.URL)
		}
		sayf(w, "  Then:  %s runs continue %s", program(), run.ID)
	case run.ContinuedBy != nil && run.Status == api.Continued:
		sayf(w, "\nThe run was continued.\n  Follow it:  %s runs events %s --follow", program(), *run.ContinuedBy)
	case run.Result == nil:
		sayf(w, "\nIt is unknown whether the run's browser opened.\n  Settle it:  %s runs reconcile %s", program(), run.ID)
	default:
		sayf(w, "\n%s: %s", outcome(*run.Result), run.Result.Summary)
		if data := run.Result.Data; len(data) > 0 && string(data) != "{}" && json.Valid(data) {
			_ = printJSON(w, data) // there is nobody to tell of a terminal that is gone
		}
	}
}

func outcome(r api.Result) string {
	if r.Code != "" {
		return fmt.Sprintf("%s (%s)", r.Outcome, r.Code)
	}
	return string(r.Outcome)
}

func verdict(run api.Run) error {
	switch {
	case !run.Status.Ended():
		return exitWaiting
	case run.Result != nil && run.Result.Outcome == api.OutcomeSuccess:
		return nil
	}
	return exitFailure
}
