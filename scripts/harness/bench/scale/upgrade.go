package main

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
)

// upgrade starts a stopped server on tables of another release, and reads and writes until it has derived its own. Any failure ends the benchmark.
func (b bench) upgrade() {
	b.disownTables()
	logged := len(b.Log())
	startUp, began := b.startUp(), time.Now()
	var reads []time.Duration
	for !strings.Contains(b.Log()[logged:], "the database is derived for this release") {
		for _, id := range []string{run.ID(b.Owner.ID, seedKey(rand.N(*most))), b.park()} {
			asked := time.Now()
			b.Owner.Get(b.t, "/api/runs/"+id).OK(b.t)
			reads = append(reads, time.Since(asked))
			b.Owner.Post(b.t, "/api/runs/"+id+"/cancel", nil).OK(b.t)
		}
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Printf("A new schema: ready in %.2f s, derived %.0f s later. %d reads meanwhile, all answered: median %.1f ms, slowest %.0f ms\n",
		startUp, time.Since(began).Seconds(), len(reads), percentile(reads, 50), slices.Max(reads).Seconds()*1000)
	b.Stop()
}

// disownTables gives the tables the names that the first release had for them.
func (b bench) disownTables() {
	db, err := sql.Open("sqlite", filepath.Join(b.Data, readmodel.File))
	b.check(err)
	defer db.Close()
	var renames string
	b.check(db.QueryRow(`SELECT group_concat('ALTER TABLE ' || name || ' RENAME TO ramtrail_' || substr(name, length('ram_01234567_') + 1), '; ')
		FROM sqlite_master WHERE type = 'table'`).Scan(&renames))
	_, err = db.Exec(renames)
	b.check(err)
}
