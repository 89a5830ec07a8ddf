package readmodel

import (
	"context"
	"database/sql"
	"sync"
)

// statements runs sqlc's queries on a DB's own tables, and prepares each once.
type statements struct {
	db       *DB
	prepared sync.Map
}

func (s *statements) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	known, ok := s.prepared.Load(query)
	if !ok {
		stmt, err := s.db.pool.PrepareContext(ctx, s.db.named(query)) //nolint:sqlclosecheck // it closes with the pool
		if err != nil {
			return nil, err
		}
		known, _ = s.prepared.LoadOrStore(query, stmt)
	}
	stmt, _ := known.(*sql.Stmt)
	return stmt, nil
}

func (s *statements) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return s.db.pool.ExecContext(ctx, s.db.named(query), args...)
}

func (s *statements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := s.PrepareContext(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(s.patient(ctx), args...)
}

func (s *statements) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	stmt, err := s.PrepareContext(ctx, query) //nolint:sqlclosecheck // it is kept
	if err != nil {
		// Only the pool can make a Row that holds the error.
		return s.db.pool.QueryRowContext(ctx, s.db.named(query), args...)
	}
	return stmt.QueryRowContext(s.patient(ctx), args...)
}

// patient spares SQLite the goroutines that watch a context: its reads are short and wait for nobody.
func (s *statements) patient(ctx context.Context) context.Context {
	if s.db.postgres {
		return ctx
	}
	return context.WithoutCancel(ctx)
}
