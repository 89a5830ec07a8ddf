package readmodel

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/streams"
)

// checkpointsTable finds the prefix of any release's live tables. The first release's is "ramtrail_".
var checkpointsTable = regexp.MustCompile(`^(ramtrail_|ram_[0-9a-f]{8}_)checkpoints$`)

// Other is another release's tables in the same database.
type Other struct {
	Prefix string
	// Owner is the projector that last wrote its runs.
	Owner string
	seq   int64
}

// Others lists the tables of other releases.
func (db *DB) Others(ctx context.Context) ([]Other, error) {
	tx, err := db.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	return db.others(ctx, tx)
}

// Drop removes another release's tables.
func (db *DB) Drop(ctx context.Context, other Other) error {
	return db.alter(ctx, func(tx *sql.Tx) error { return db.dropOther(ctx, tx, other) })
}

func (db *DB) dropOther(ctx context.Context, tx *sql.Tx, other Other) error {
	return errors.Join(db.under(other.Prefix).drop(ctx, tx), db.under(shadowOf(other.Prefix)).drop(ctx, tx), db.under(retiredOf(other.Prefix)).drop(ctx, tx))
}

func (db *DB) others(ctx context.Context, tx *sql.Tx) (others []Other, err error) {
	tables, err := db.under("ram").tables(ctx, tx)
	for _, table := range tables {
		if match := checkpointsTable.FindStringSubmatch(table); match != nil && match[1] != db.prefix && err == nil {
			var at queries.Checkpoint
			at, _, err = db.under(match[1]).progress(ctx, tx)
			others = append(others, Other{Prefix: match[1], Owner: at.Owner, seq: at.Seq})
		}
	}
	return others, err
}

// progress is the owner and the sequence of the runs' checkpoint, if there are tables with one.
func (db *DB) progress(ctx context.Context, tx *sql.Tx) (at queries.Checkpoint, found bool, _ error) {
	if tables, err := db.tables(ctx, tx); err != nil || !slices.Contains(tables, db.prefix+"checkpoints") {
		return at, false, err
	}
	err := tx.QueryRowContext(ctx, db.named("SELECT owner, seq FROM ramtrail_checkpoints WHERE stream = $1"), streams.Runs).Scan(&at.Owner, &at.Seq)
	if errors.Is(err, sql.ErrNoRows) {
		return at, false, nil
	}
	return at, err == nil, err
}

// takeOverRows makes this release's tables with the rows of the release that is furthest along, so that reads are answered
// at once. A column that is new holds its zero value. The checkpoints keep their version, which has the rows derived again.
func (db *DB) takeOverRows(ctx context.Context, tx *sql.Tx) error {
	others, err := db.others(ctx, tx)
	if err != nil || len(others) == 0 {
		return cmp.Or(err, errors.New("no other release has tables"))
	}
	from := slices.MaxFunc(others, func(a, b Other) int { return cmp.Compare(a.seq, b.seq) })
	if _, err := db.createTables(ctx, tx); err != nil {
		return err
	}
	pairs, err := db.pairTables(ctx, tx, db.under(from.Prefix))
	if err != nil {
		return err
	}
	// On PostgreSQL the other release may still be serving. SQLite has one process, and renaming takes no time.
	statements := renaming(pairs)
	if db.postgres {
		statements = []string{copying(pairs)}
	}
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	result, err := tx.ExecContext(ctx, db.named("UPDATE ramtrail_checkpoints SET owner = '', version = 'taken over'"))
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n != int64(len(Streams())) {
		return cmp.Or(err, errors.New("the other release projects other streams"))
	}
	if db.postgres {
		return nil
	}
	return db.dropOther(ctx, tx, from)
}

// tablePair is one table as another release has it, and as this one does.
type tablePair struct {
	old, own               string
	oldColumns, ownColumns []column
}

type column struct{ name, kind string }

// zero is what the column holds in a row that was written without it.
func (c column) zero() string {
	return cmp.Or(map[string]string{
		"TEXT": "''", "BYTEA": "''", "BIGINT": "0", "INTEGER": "0", "INT8": "0", "INT4": "0", "BOOLEAN": "false", "BOOL": "false",
	}[c.kind], "NULL")
}

func has(columns []column, c column) bool {
	return slices.ContainsFunc(columns, func(other column) bool { return other.name == c.name })
}

func (db *DB) pairTables(ctx context.Context, tx *sql.Tx, from *DB) (pairs []tablePair, err error) {
	own, ownErr := db.tables(ctx, tx)
	old, err := from.tables(ctx, tx)
	err = errors.Join(ownErr, err)
	for _, table := range own {
		pair := tablePair{own: table, old: from.prefix + strings.TrimPrefix(table, db.prefix)}
		if err != nil || !slices.Contains(old, pair.old) {
			continue
		}
		if pair.ownColumns, err = columns(ctx, tx, pair.own); err == nil {
			pair.oldColumns, err = columns(ctx, tx, pair.old)
		}
		pairs = append(pairs, pair)
	}
	return pairs, err
}

func columns(ctx context.Context, tx *sql.Tx, table string) (all []column, _ error) {
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+table+" LIMIT 0") //nolint:gosec // the name is one of our own
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	types, err := rows.ColumnTypes()
	for _, t := range types {
		all = append(all, column{t.Name(), t.DatabaseTypeName()})
	}
	return all, errors.Join(err, rows.Err())
}

// copying is one statement, so that the rows and their checkpoints are of one moment.
func copying(pairs []tablePair) string {
	var copies []string
	for i, pair := range pairs {
		var names, values []string
		for _, c := range pair.ownColumns {
			value := c.zero()
			if has(pair.oldColumns, c) {
				value = c.name
			}
			names, values = append(names, c.name), append(values, value)
		}
		copies = append(copies, fmt.Sprintf("copy%d AS (INSERT INTO %s (%s) SELECT %s FROM %s)",
			i, pair.own, strings.Join(names, ", "), strings.Join(values, ", "), pair.old))
	}
	return "WITH " + strings.Join(copies, ", ") + " SELECT 1"
}

func renaming(pairs []tablePair) (statements []string) {
	for _, pair := range pairs {
		for _, c := range pair.ownColumns {
			if !has(pair.oldColumns, c) {
				statements = append(statements, fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s DEFAULT %s", pair.old, c.name, c.kind, c.zero()))
			}
		}
		for _, c := range pair.oldColumns {
			if !has(pair.ownColumns, c) {
				statements = append(statements, fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", pair.old, c.name))
			}
		}
		statements = append(statements, "DROP TABLE "+pair.own, "ALTER TABLE "+pair.old+" RENAME TO "+pair.own)
	}
	return statements
}
