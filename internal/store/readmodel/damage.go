package readmodel

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged says that SQLite's file is not as it was written.
var ErrDamaged = errors.New("the database is damaged")

// Damaged reports whether an error comes from a damaged file.
func Damaged(err error) bool {
	// The low byte is the code without its detail.
	failure, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, ErrDamaged) || ok && failure.Code()&0xff == sqlite3.SQLITE_CORRUPT
}

// Check reads the whole of SQLite's file, and returns an error that is Damaged if it is. PostgreSQL is left to its own tools.
func (db *DB) Check(ctx context.Context) error {
	if db.postgres {
		return nil
	}
	var verdict string
	if err := db.pool.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", ErrDamaged, verdict)
}

// Wipe leaves empty tables in a damaged file, which stays open in every process.
func (db *DB) Wipe(ctx context.Context) error {
	if err := overwrite(db.file); err != nil {
		return fmt.Errorf("empty the damaged database: %w; stop the server and delete %s", err, db.file)
	}
	return db.Ensure(ctx)
}

// overwrite restores an empty database over a file. Unlike any statement, that reads none of its pages.
func overwrite(path string) error {
	conn, err := new(sqlite.Driver).Open(address(path, url.Values{"_pragma": {busyTimeout}}))
	if err != nil {
		return err
	}
	defer conn.Close()
	restorer, ok := conn.(interface {
		NewRestore(source string) (*sqlite.Backup, error)
	})
	if !ok {
		return errors.New("the driver cannot restore")
	}
	restore, err := restorer.NewRestore(":memory:")
	if err != nil {
		return err
	}
	_, err = restore.Step(-1)
	return errors.Join(err, restore.Finish())
}
