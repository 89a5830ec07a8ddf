package readmodel

import (
	"database/sql"
	"errors"
	"testing"

	"github.com/ramtrail/ramtrail/internal/dev/postgrestest"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/streams"
)

// An earlier release, whose table of keys has one column more, and whose accounts lack some.
const earlier = `
CREATE TABLE ramtrail_checkpoints (stream text PRIMARY KEY, version text NOT NULL, build text NOT NULL, owner text NOT NULL,
  seq bigint NOT NULL, hash text NOT NULL, refeed boolean NOT NULL);
INSERT INTO ramtrail_checkpoints VALUES ('ACCOUNTS', 'old', 'b', 'boot_1', 3, 'h', false), ('RUNS', 'old', 'b', 'boot_1', 9, 'h', false);
CREATE TABLE ramtrail_keys (id text PRIMARY KEY, account text NOT NULL, retired text NOT NULL);
INSERT INTO ramtrail_keys VALUES ('key_1', 'acct_1', 'x');
CREATE TABLE ramtrail_accounts (id text PRIMARY KEY, name text NOT NULL);
INSERT INTO ramtrail_accounts VALUES ('acct_1', 'support')`

func engines(t *testing.T) map[string]settings.Storage {
	return map[string]settings.Storage{"SQLite": {Data: t.TempDir()}, "PostgreSQL": {DatabaseURL: postgrestest.Start(t).URL}}
}

func TestANewSchemaStartsFromTheRowsOfTheLastRelease(t *testing.T) {
	for engine, storage := range engines(t) {
		t.Run(engine, func(t *testing.T) {
			ctx := t.Context()
			check := func(_ any, err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			pool, _, err := connect(storage)
			check(pool, err)
			defer pool.Close()
			check(pool.ExecContext(ctx, earlier))
			db, err := Open(ctx, storage)
			check(db, err)
			defer db.Close()

			if at, err := db.Queries.Checkpoint(ctx, streams.Runs); err != nil || at.Seq != 9 || at.Owner != "" || at.Version == Version() {
				t.Errorf("the checkpoint is %+v, %v", at, err)
			}
			if account, err := db.Queries.KeyAccount(ctx, "key_1"); account != "acct_1" {
				t.Errorf("the key's account is %q, %v", account, err)
			}
			if accounts, err := db.Queries.Accounts(ctx); len(accounts) != 1 || accounts[0].Name != "support" {
				t.Errorf("the accounts are %+v, %v", accounts, err)
			}
			check(pool.ExecContext(ctx, db.named("INSERT INTO ramtrail_keys (id, account) VALUES ('key_2', 'acct_1')")))

			others, err := db.Others(ctx)
			check(others, err)
			if db.postgres {
				// The last release goes on with its own tables until they are dropped.
				check(pool.ExecContext(ctx, "UPDATE ramtrail_keys SET retired = 'y'"))
				if len(others) != 1 || others[0].Owner != "boot_1" {
					t.Fatalf("the other releases are %+v", others)
				}
				check(nil, db.Drop(ctx, others[0]))
				others, err = db.Others(ctx)
			}
			if len(others) != 0 || err != nil {
				t.Errorf("the other releases are still %+v, %v", others, err)
			}
		})
	}
}

func TestReplacedTablesGoAfterTheSwap(t *testing.T) {
	for engine, storage := range engines(t) {
		t.Run(engine, func(t *testing.T) {
			// The second swap meets the names that the first has left.
			replaceTables(t, storage)
			replaceTables(t, storage)
		})
	}
}

func replaceTables(t *testing.T, storage settings.Storage) {
	ctx := t.Context()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := Open(ctx, storage)
	check(db, err)
	defer db.Close()
	check(db.pool.ExecContext(ctx, db.named(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
		INSERT INTO ramtrail_keys (id, account) SELECT 'key_' || i, 'acct_1' FROM n`), 2*rowsAtOnce+1))
	shadow, err := db.Shadow(ctx, false)
	check(shadow, err)
	check(nil, shadow.Promote(ctx, ""))
	retired := db.under(retiredOf(livePrefix))
	if account, err := retired.Queries.KeyAccount(ctx, "key_1"); account != "acct_1" {
		t.Fatalf("the swap itself removed the old rows: %v", err)
	}
	if _, err := db.Queries.KeyAccount(ctx, "key_1"); !errors.Is(err, sql.ErrNoRows) {
		t.Fatalf("the old rows are still live: %v", err)
	}
	check(nil, db.DropRetired(ctx))
	check(nil, db.alter(ctx, func(tx *sql.Tx) error {
		left, err := retired.tables(ctx, tx)
		if len(left) > 0 {
			t.Errorf("%q are left", left)
		}
		return err
	}))
}
