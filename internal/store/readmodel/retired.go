package readmodel

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

const (
	// rowsAtOnce are deleted in one transaction.
	rowsAtOnce = 2000
	// othersTurn is longer than SQLite sleeps between two tries for its lock.
	othersTurn = 120 * time.Millisecond
	// longestTurn is how long the deletions may follow each other before the projector gets the lock.
	longestTurn = 400 * time.Millisecond
)

func retiredOf(prefix string) string { return strings.TrimSuffix(prefix, "_") + "old_" }

// DropRetired removes the tables that Promote has replaced, if there are any. SQLite has one writer, and overwrites
// what it deletes, so dropping a large table whole would hold up the projector, and the reads that wait for it.
func (db *DB) DropRetired(ctx context.Context) error {
	retired := db.under(retiredOf(livePrefix))
	for more, turn := true, time.Now(); more; {
		err := db.alter(ctx, func(tx *sql.Tx) (err error) {
			more, err = retired.dropSome(ctx, tx)
			return err
		})
		if err != nil {
			return err
		}
		if time.Since(turn) > longestTurn {
			time.Sleep(othersTurn)
			turn = time.Now()
		}
	}
	return nil
}

// dropSome deletes some rows of a table, or drops one that is empty. It reports whether it found a table.
func (db *DB) dropSome(ctx context.Context, tx *sql.Tx) (found bool, _ error) {
	tables, err := db.tables(ctx, tx)
	if err != nil || len(tables) == 0 {
		return false, err
	}
	if !db.postgres {
		result, err := tx.ExecContext(ctx, fmt.Sprintf("DELETE FROM %[1]s WHERE rowid IN (SELECT rowid FROM %[1]s LIMIT %[2]d)", tables[0], rowsAtOnce))
		if err != nil {
			return true, err
		}
		if n, err := result.RowsAffected(); err != nil || n > 0 {
			return true, err
		}
	}
	_, err = tx.ExecContext(ctx, "DROP TABLE "+tables[0]) //nolint:gosec // the name is one of our own
	return true, err
}
