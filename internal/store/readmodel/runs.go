package readmodel

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"

	"github.com/sqlc-dev/pqtype"

	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// The statuses of a row that has no run to show.
const (
	Erased api.Status = "erased"
	Broken api.Status = "broken"
)

// The kinds of item that a run has.
const (
	Effects     = "effect"
	Settlements = "settlement"
	Artifacts   = "artifact"
)

// maxPageBytes ends a page of events early, so that large events cannot make it huge.
const maxPageBytes = 4 << 20

// Run is a run's row. The zero value is a run that is not projected.
type Run struct {
	api.Run
	Account string
	// Seq and Head are the stream sequences of its first and newest commits.
	Seq, Head int64
}

// Run reads one run, of any account.
func (db *DB) Run(ctx context.Context, id string) (Run, error) {
	row, err := db.Queries.Run(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return Run{}, nil
	} else if err != nil {
		return Run{}, err
	}
	r := Run{Run: api.Run{ID: id, Status: api.Status(row.Status)}, Account: row.Account, Seq: row.Seq, Head: row.Head}
	return r, r.read(row.Document, row.RequiredAction)
}

func (r *Run) read(document, action pqtype.NullRawMessage) (err error) {
	if document.Valid {
		err = json.Unmarshal(document.RawMessage, &r.Run)
	}
	if action.Valid && err == nil {
		err = json.Unmarshal(action.RawMessage, &r.RequiredAction)
	}
	return err
}

// Place is where a run stands in a list: by its time of creation, in microseconds, and then its sequence.
type Place struct{ Time, Seq int64 }

// Place is where the run stands in a list.
func (r Run) Place() Place { return Place{r.CreatedAt.UnixMicro(), r.Seq} }

// Runs lists an account's runs before a place, newest first. The zero place is
// the very end. The query's Before is not read, and its computer must be the account's.
func (db *DB) Runs(ctx context.Context, account string, q api.RunQuery, before Place) ([]Run, error) {
	if before == (Place{}) {
		before = Place{math.MaxInt64, math.MaxInt64}
	}
	if !q.Until.IsZero() && q.Until.UnixMicro() < before.Time {
		before = Place{q.Until.UnixMicro(), math.MaxInt64}
	}
	since, most, status := q.Since.UnixMicro(), int32(q.Limit), string(q.Status) //nolint:gosec // a page is small
	switch {
	case q.ComputerID != "" && status != "":
		return listed(db.Queries.RunsByBoth(ctx, queries.RunsByBothParams{
			Computer: q.ComputerID, Status: status, Since: since, Until: before.Time, Before: before.Seq, Most: most,
		}))
	case q.ComputerID != "":
		return listed(db.Queries.RunsByComputer(ctx, queries.RunsByComputerParams{
			Computer: q.ComputerID, Since: since, Until: before.Time, Before: before.Seq, Most: most,
		}))
	case status != "":
		return listed(db.Queries.RunsByStatus(ctx, queries.RunsByStatusParams{
			Account: account, Status: status, Since: since, Until: before.Time, Before: before.Seq, Most: most,
		}))
	}
	return listed(db.Queries.Runs(ctx, queries.RunsParams{Account: account, Since: since, Until: before.Time, Before: before.Seq, Most: most}))
}

func listed[Row queries.RunsRow | queries.RunsByStatusRow | queries.RunsByComputerRow | queries.RunsByBothRow](rows []Row, err error) ([]Run, error) {
	runs := make([]Run, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		row := queries.RunsRow(rows[i])
		runs[i].Seq = row.Seq
		err = runs[i].read(row.Document, row.RequiredAction)
	}
	return runs, err
}

// Events reads a run's events after a cursor.
func (db *DB) Events(ctx context.Context, r Run, after, limit int) ([]api.Event, error) {
	const commitsAtOnce = 64
	events, size := []api.Event{}, 0
	for after < r.LastEventID {
		commits, err := db.Queries.Events(ctx, queries.EventsParams{Run: r.Seq, After: int64(after), Most: int32(min(limit, commitsAtOnce))}) //nolint:gosec // it is small
		if err != nil || len(commits) == 0 {
			return events, err
		}
		for _, stored := range commits {
			lines, err := Decompress(stored)
			if err != nil {
				return nil, err
			}
			for line := range bytes.Lines(lines) {
				var e api.Event
				if err := json.Unmarshal(line, &e); err != nil {
					return nil, err
				}
				if e.ID <= after {
					continue
				}
				events, after, size = append(events, e), e.ID, size+len(line)
				if len(events) == limit || size > maxPageBytes {
					return events, nil
				}
			}
		}
	}
	return events, nil
}

// Items reads a run's Effects, Settlements or Artifacts, oldest first.
func Items[Item any](ctx context.Context, db *DB, r Run, kind string) ([]Item, error) {
	documents, err := db.Queries.Items(ctx, queries.ItemsParams{Run: r.Seq, Kind: kind})
	items := make([]Item, len(documents))
	for i := 0; i < len(documents) && err == nil; i++ {
		err = json.Unmarshal(documents[i], &items[i])
	}
	return items, err
}

// ActiveRun names a run that a scheduler has work to do for.
type ActiveRun struct{ Account, ID string }

// ActiveRuns lists the active runs, oldest first, as of the sequence of RUNS that it returns.
func (db *DB) ActiveRuns(ctx context.Context) (runs []ActiveRun, checkpoint uint64, err error) {
	rows, err := db.Queries.ActiveRuns(ctx, streams.Runs)
	for _, row := range rows {
		checkpoint = uint64(row.Checkpoint) //nolint:gosec // sequences are positive
		if row.ID.Valid {
			runs = append(runs, ActiveRun{row.Account.String, row.ID.String})
		}
	}
	return runs, checkpoint, err
}
