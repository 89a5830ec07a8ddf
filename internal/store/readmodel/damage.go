package readmodel

import (
	"context"
	"errors"
	"fmt"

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
// Dropping them would read their pages, so they are struck from the catalogue instead.
func (db *DB) Wipe(ctx context.Context) error {
	_, err := db.pool.ExecContext(ctx, "PRAGMA writable_schema = on; DELETE FROM sqlite_master; PRAGMA writable_schema = reset; VACUUM")
	if err != nil {
		return fmt.Errorf("empty the damaged database: %w; stop the server and delete %s", err, File)
	}
	return db.Ensure(ctx)
}
