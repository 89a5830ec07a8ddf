package readmodel

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
)

// ErrOusted says that a checkpoint is not as its writer last saw it: another
// projector took over, or the tables were replaced. Nothing was written.
var ErrOusted = errors.New("the checkpoint has a new owner")

// Batch collects writes, so that a transaction is open only while they are stored.
type Batch struct {
	*queries.Queries
	recorded *recorder
}

type write struct {
	query string
	args  []any
}

// recorder keeps writes for later, and passes reads on to the database as it stands.
type recorder struct {
	*statements
	writes []write
}

func (r *recorder) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	r.writes = append(r.writes, write{query, args})
	return driver.ResultNoRows, nil
}

// NewBatch starts a batch.
func (db *DB) NewBatch() Batch {
	r := &recorder{statements: db.statements}
	return Batch{Queries: queries.New(r), recorded: r}
}

// Commit stores a batch and moves its checkpoint in one transaction, or returns ErrOusted.
func (db *DB) Commit(ctx context.Context, b Batch, move queries.AdvanceParams) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if moved, err := queries.New(within{tx, db}).Advance(ctx, move); err != nil {
		return err
	} else if moved == 0 {
		return ErrOusted
	}
	if db.postgres {
		err = conn.Raw(func(raw any) error { return b.pipeline(ctx, raw) })
	} else {
		err = b.execute(context.WithoutCancel(ctx), tx)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// within is a transaction on a DB's own tables.
type within struct {
	*sql.Tx
	db *DB
}

func (w within) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return w.Tx.ExecContext(ctx, w.db.named(query), args...)
}

func (b Batch) execute(ctx context.Context, tx *sql.Tx) error {
	prepared := map[string]*sql.Stmt{}
	for _, w := range b.recorded.writes {
		if prepared[w.query] == nil {
			kept, err := b.recorded.PrepareContext(ctx, w.query) //nolint:sqlclosecheck // it closes with the pool
			if err != nil {
				return err
			}
			prepared[w.query] = tx.StmtContext(ctx, kept) //nolint:sqlclosecheck // it closes with tx
		}
		if _, err := prepared[w.query].ExecContext(ctx, w.args...); err != nil {
			return err
		}
	}
	return nil
}

// pipeline sends all the writes to PostgreSQL in one round trip.
func (b Batch) pipeline(ctx context.Context, raw any) error {
	conn, ok := raw.(*stdlib.Conn)
	if !ok {
		return errors.New("the connection is not pgx's")
	}
	var batch pgx.Batch
	for _, w := range b.recorded.writes {
		batch.Queue(b.recorded.db.named(w.query), w.args...)
	}
	return conn.Conn().SendBatch(ctx, &batch).Close()
}
