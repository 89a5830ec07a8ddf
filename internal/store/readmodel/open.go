// Package readmodel is the SQL database that the projector derives from the
// streams and the gateways read. One set of queries serves SQLite and PostgreSQL.
package readmodel

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
)

// File is the SQLite database in the data folder.
const File = "projection.db"

const (
	connections = 8
	busyTimeout = "busy_timeout(60000)"
)

// DB is an open read model.
type DB struct {
	// Queries reads. Write through Commit.
	Queries *queries.Queries

	pool       *sql.DB
	statements *statements
	postgres   bool
	// file is SQLite's.
	file string
	// prefix begins the name of each table.
	prefix string
}

// Open connects to the database, and makes sure that it has this release's tables.
func Open(ctx context.Context, s settings.Storage) (*DB, error) {
	pool, remedy, err := connect(s)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db := newDB(pool, s.DatabaseURL != "", livePrefix)
	folder, _ := s.Folder() // connect has said if SQLite has none
	db.file = filepath.Join(folder, File)
	if err = db.Ensure(ctx); Damaged(err) {
		slog.Error("the database is damaged, so it is derived again from the streams", "error", err)
		err = db.Wipe(ctx)
	}
	if err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("open the database: %w; %s", err, remedy)
	}
	return db, nil
}

func newDB(pool *sql.DB, postgres bool, prefix string) *DB {
	db := &DB{pool: pool, postgres: postgres, prefix: prefix}
	db.statements = &statements{db: db}
	db.Queries = queries.New(db.statements)
	return db
}

func connect(s settings.Storage) (pool *sql.DB, remedy string, err error) {
	if s.DatabaseURL != "" {
		config, err := pgx.ParseConfig(s.DatabaseURL)
		if err != nil {
			// The parser's error may quote the password.
			return nil, "", errors.New("RAM_DATABASE_URL is not a PostgreSQL URL, such as postgres://user:password@host/database")
		}
		// A frozen projector must not keep its locks from the one that takes over.
		config.RuntimeParams["idle_in_transaction_session_timeout"] = "5s"
		// The streams are the truth: what a crash loses here is derived again.
		config.RuntimeParams["synchronous_commit"] = "off"
		return stdlib.OpenDB(*config), "check RAM_DATABASE_URL", nil
	}
	folder, err := s.Folder()
	if err != nil {
		return nil, "", err
	}
	path := filepath.Join(folder, File)
	if err := createPrivately(path); err != nil {
		return nil, "", fmt.Errorf("make the database: %w", err)
	}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		busyTimeout, "journal_mode(wal)", "synchronous(normal)", "secure_delete(on)", "journal_size_limit(67108864)",
	}}
	pool, err = sql.Open("sqlite", address(path, options))
	return pool, "if " + path + " is damaged, delete it: it is derived again from the streams", err
}

func address(path string, options url.Values) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String()
}

// createPrivately leaves a file that exists alone: closing it would drop the locks that SQLite holds on it.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the operator's own folder
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// Scrub empties SQLite's write-ahead log, which still holds the rows that were deleted.
func (db *DB) Scrub(ctx context.Context) error {
	if db.postgres {
		return nil
	}
	_, err := db.pool.ExecContext(ctx, "PRAGMA wal_checkpoint(truncate)")
	return err
}

// Close disconnects.
func (db *DB) Close() error { return db.pool.Close() }
