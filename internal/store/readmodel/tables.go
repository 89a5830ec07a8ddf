package readmodel

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	schema "github.com/ramtrail/ramtrail/schemas/sql"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	livePrefix   = "ramtrail_"
	shadowPrefix = "ramtrailnext_"
	// schemaLock is the advisory lock under which tables are made and replaced on PostgreSQL.
	schemaLock = 0x72616d74
)

// Version names the tables of this release.
func Version() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(schema.Tables))) }

// Streams lists the streams that are projected.
func Streams() []string { return []string{streams.Accounts, streams.Runs} }

// named turns SQL that was written for the live tables into SQL for this DB's.
func (db *DB) named(query string) string {
	if db.prefix == livePrefix {
		return query
	}
	return strings.ReplaceAll(query, livePrefix, db.prefix)
}

// Ensure replaces the tables with empty ones, unless they are this release's.
func (db *DB) Ensure(ctx context.Context) error {
	if c, err := db.Queries.Checkpoint(ctx, streams.Runs); err == nil && c.Version == Version() {
		return nil
	}
	return db.alter(ctx, func(tx *sql.Tx) error {
		var version string
		if present, err := db.tables(ctx, tx); err != nil {
			return err
		} else if len(present) > 0 && present[0] == db.prefix+"checkpoints" {
			// Another process may have made them while this one waited for the lock.
			_ = tx.QueryRowContext(ctx, "SELECT version FROM ramtrail_checkpoints").Scan(&version) // with none, they are made anew
		}
		if version == Version() {
			return nil
		}
		return db.create(ctx, tx, false)
	})
}

// Reset replaces the tables with empty ones, and asks for the feeds to be filled again.
func (db *DB) Reset(ctx context.Context) error {
	return db.alter(ctx, func(tx *sql.Tx) error { return db.create(ctx, tx, true) })
}

// Shadow makes a second, empty set of tables that nobody reads. Fill it, then Promote or Discard it.
func (db *DB) Shadow(ctx context.Context) (*DB, error) {
	shadow := newDB(db.pool, db.postgres, shadowPrefix)
	return shadow, shadow.Reset(ctx)
}

// Promote puts a shadow's tables in the place of the live ones, at once for
// every reader. Its checkpoints must still be this owner's. They pass to the live owners.
func (db *DB) Promote(ctx context.Context, owner string) error {
	live := newDB(db.pool, db.postgres, livePrefix)
	return db.alter(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `UPDATE ramtrailnext_checkpoints SET owner = coalesce(
			(SELECT owner FROM ramtrail_checkpoints live WHERE live.stream = ramtrailnext_checkpoints.stream), '') WHERE owner = $1`, owner)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil || n != int64(len(Streams())) {
			return ErrOusted
		}
		if err := live.drop(ctx, tx); err != nil {
			return err
		}
		return db.eachTable(ctx, tx, func(table string) string {
			return "ALTER TABLE " + table + " RENAME TO " + strings.Replace(table, shadowPrefix, livePrefix, 1)
		})
	})
}

// Discard drops a shadow's tables.
func (db *DB) Discard(ctx context.Context) error {
	return db.alter(ctx, func(tx *sql.Tx) error { return db.drop(ctx, tx) })
}

func (db *DB) alter(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if db.postgres {
		if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", schemaLock); err != nil {
			return err
		}
	}
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (db *DB) create(ctx context.Context, tx *sql.Tx, refeed bool) error {
	if err := db.drop(ctx, tx); err != nil {
		return err
	}
	// An index keeps its name when its table is promoted, so each build names its own.
	build := strings.ToLower(rand.Text()[:10])
	tables := db.named(strings.ReplaceAll(schema.Tables, "INDEX "+livePrefix, "INDEX "+livePrefix+build+"_"))
	if !db.postgres {
		// Only under this name is the key the row id, which spares SQLite an index.
		tables = strings.ReplaceAll(tables, "bigint  PRIMARY KEY", "integer PRIMARY KEY")
	}
	if _, err := tx.ExecContext(ctx, tables); err != nil {
		return err
	}
	for _, stream := range Streams() {
		err := queries.New(within{tx, db}).PutCheckpoint(ctx, queries.PutCheckpointParams{
			Stream: stream, Version: Version(), Build: build, Refeed: refeed && stream == streams.Runs,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) drop(ctx context.Context, tx *sql.Tx) error {
	return db.eachTable(ctx, tx, func(table string) string { return "DROP TABLE " + table })
}

func (db *DB) eachTable(ctx context.Context, tx *sql.Tx, statement func(table string) string) error {
	tables, err := db.tables(ctx, tx)
	for _, table := range tables {
		if err == nil {
			_, err = tx.ExecContext(ctx, statement(table))
		}
	}
	return err
}

// tables lists this DB's tables, of any release. The checkpoints come first,
// as they do in every other transaction, so that none can deadlock with this one.
func (db *DB) tables(ctx context.Context, tx *sql.Tx) (names []string, err error) {
	query := "SELECT name FROM sqlite_master WHERE type = 'table'"
	if db.postgres {
		query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
	}
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		if name == db.prefix+"checkpoints" {
			names = append([]string{name}, names...)
		} else if strings.HasPrefix(name, db.prefix) {
			names = append(names, name)
		}
	}
	return names, rows.Err()
}
