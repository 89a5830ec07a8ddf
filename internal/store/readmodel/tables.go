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
	// writtenPrefix begins the name of each table in the SQL files.
	writtenPrefix = "ramtrail_"
	// schemaLock is the advisory lock under which tables are made and replaced on PostgreSQL.
	schemaLock = 0x72616d74
)

// Each schema has tables of its own, so that two releases can share a database.
var (
	livePrefix   = "ram_" + Version()[:8] + "_"
	shadowPrefix = shadowOf(livePrefix)
)

func shadowOf(prefix string) string { return strings.TrimSuffix(prefix, "_") + "next_" }

// Version names the tables of this release. A checkpoint with another says that the rows were taken over, and are to be derived again.
func Version() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(schema.Tables))) }

// Streams lists the streams that are projected.
func Streams() []string { return []string{streams.Accounts, streams.Runs} }

// named turns the SQL as it is written into SQL for this DB's tables.
func (db *DB) named(query string) string { return strings.ReplaceAll(query, writtenPrefix, db.prefix) }

// Ensure makes this release's tables if they are missing. They start with another
// release's rows if there are any that fit, and else empty, for the projector to fill.
func (db *DB) Ensure(ctx context.Context) error {
	if _, err := db.Queries.Checkpoint(ctx, streams.Runs); err == nil {
		return nil
	}
	unlessMade := func(build func(*sql.Tx) error) error {
		return db.alter(ctx, func(tx *sql.Tx) error {
			// Another process may have made them while this one waited for the lock.
			if _, made, err := db.progress(ctx, tx); err != nil || made {
				return err
			}
			return build(tx)
		})
	}
	if unlessMade(func(tx *sql.Tx) error { return db.takeOverRows(ctx, tx) }) == nil {
		return nil
	}
	return unlessMade(func(tx *sql.Tx) error { return db.create(ctx, tx, false) })
}

// Reset replaces the tables with empty ones, and asks for the feeds to be filled again.
func (db *DB) Reset(ctx context.Context) error {
	return db.alter(ctx, func(tx *sql.Tx) error { return db.create(ctx, tx, true) })
}

// Shadow makes a second, empty set of tables that nobody reads. Fill it, then Promote or Discard it.
// With refeed, the feeds are filled again once it is promoted.
func (db *DB) Shadow(ctx context.Context, refeed bool) (*DB, error) {
	shadow := db.under(shadowPrefix)
	return shadow, db.alter(ctx, func(tx *sql.Tx) error { return shadow.create(ctx, tx, refeed) })
}

// under is the set of tables with another prefix in the same database.
func (db *DB) under(prefix string) *DB {
	return newDB(db.pool, db.postgres, prefix)
}

// Promote puts a shadow's tables in the place of the live ones, at once for
// every reader. Its checkpoints must still be this owner's. They pass to the live owners.
// The tables that were live stay until DropRetired.
func (db *DB) Promote(ctx context.Context, owner string) error {
	live := db.under(livePrefix)
	return db.alter(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, fmt.Sprintf(`UPDATE %scheckpoints SET owner = coalesce(
			(SELECT owner FROM %scheckpoints live WHERE live.stream = %[1]scheckpoints.stream), '') WHERE owner = $1`, shadowPrefix, livePrefix), owner)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil || n != int64(len(Streams())) {
			return ErrOusted
		}
		if err := db.under(retiredOf(livePrefix)).drop(ctx, tx); err != nil {
			return err
		}
		if err := live.rename(ctx, tx, retiredOf(livePrefix)); err != nil {
			return err
		}
		return db.rename(ctx, tx, livePrefix)
	})
}

func (db *DB) rename(ctx context.Context, tx *sql.Tx, prefix string) error {
	return db.eachTable(ctx, tx, func(table string) string {
		return "ALTER TABLE " + table + " RENAME TO " + strings.Replace(table, db.prefix, prefix, 1)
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
	build, err := db.createTables(ctx, tx)
	for _, stream := range Streams() {
		if err == nil {
			err = queries.New(within{tx, db}).PutCheckpoint(ctx, queries.PutCheckpointParams{
				Stream: stream, Version: Version(), Build: build, Refeed: refeed && stream == streams.Runs,
			})
		}
	}
	return err
}

func (db *DB) createTables(ctx context.Context, tx *sql.Tx) (build string, _ error) {
	if err := db.drop(ctx, tx); err != nil {
		return "", err
	}
	// An index keeps its name when its table is promoted, so each build names its own.
	build = strings.ToLower(rand.Text()[:10])
	tables := db.named(strings.ReplaceAll(schema.Tables, "INDEX "+writtenPrefix, "INDEX ram_"+build+"_"))
	if !db.postgres {
		// Only under this name is the key the row id, which spares SQLite an index.
		tables = strings.ReplaceAll(tables, "bigint  PRIMARY KEY", "integer PRIMARY KEY")
	}
	_, err := tx.ExecContext(ctx, tables)
	return build, err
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

// tables lists the tables that have this DB's prefix. The checkpoints come first,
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
