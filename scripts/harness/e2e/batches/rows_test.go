package batches_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// receiver keeps the webhooks that it is sent, by path.
type receiver struct {
	*httptest.Server
	mu   sync.Mutex
	told map[string][]rig.JSON
}

func newReceiver() *receiver {
	r := &receiver{told: map[string][]rig.JSON{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		notice, _ := rig.ParseJSON(body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.told[request.URL.Path] = append(r.told[request.URL.Path], notice)
	}))
	return r
}

func (r *receiver) await(t *testing.T, path string) (told []rig.JSON) {
	t.Helper()
	rig.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if told = r.told[path]; len(told) == 0 {
			return fmt.Errorf("no webhook has come to %s", path)
		}
		return nil
	})
	return told
}

func TestEachRowRunsOnceAndHasItsResult(t *testing.T) {
	a, p := open(t)
	rows := portal.Rows(4, map[int]string{2: "reject", 3: "=SUM(A1)"})
	rows[0]["Password"] = "hunter2-secret"
	body := rig.M{"idempotency_key": "k", "run": p.Run(a), "rows": rows, "key": "reference", "concurrency": 2, "webhook_url": hooks.URL + "/once"}
	id := a.Post(t, "/api/batches", body).Want(t, 201).Str("batch.id")
	rig.Equal(t, "the rows that succeeded", a.AwaitBatch(t, id, "completed").Int("counts.succeeded"), 3)
	rig.Equal(t, "the states", states(t, a, id), "SFSS")

	page := a.Get(t, "/api/batches/"+id+"/rows?limit=3").OK(t)
	rig.Equal(t, "the first key", page.Str("rows.0.key"), "r1")
	rig.Equal(t, "its data", page.Str("rows.0.data.receipt"), "Saved r1")
	rig.Equal(t, "its run's row", a.Run(t, page.Str("rows.0.run_id")).Int("batch_row"), 1)
	rig.Contains(t, page.Str("rows.1.error"), "422")
	rig.Equal(t, "the next page", a.Get(t, "/api/batches/"+id+"/rows?before="+page.Str("next_before")).OK(t).Str("rows.0.key"), "r4")
	results := string(a.Get(t, "/api/batches/"+id+"/results.csv").OK(t).Body)
	lines, err := csv.NewReader(strings.NewReader(results)).ReadAll()
	if err != nil || len(lines) != 5 {
		t.Fatalf("the results are %s: %v", results, err)
	}
	rig.Equal(t, "the header", strings.Join(lines[0], " "), "Note Password Reference state data error run_id data.receipt")
	rig.Equal(t, "a cell like a formula", lines[3][0], "'=SUM(A1)")
	rig.Lacks(t, results+page.String(), "hunter2-secret")

	// The refused row has sent something, so only a person's word lets it go again.
	rig.Equal(t, "the rows retried", a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"), 0)
	a.Post(t, "/api/runs/"+page.Str("rows.1.run_id")+"/continue", rig.M{"idempotency_key": "again"}).WantError(t, 409, "conflict")
	body["concurrency"] = 1
	rig.Equal(t, "a repeat", a.Post(t, "/api/batches", body).Want(t, 200).Str("batch.id"), id)
	body["rows"] = rows[1:]
	a.Post(t, "/api/batches", body).WantError(t, 409, "idempotency_conflict")
	enteredOnce(t, p, 3)

	told := hooks.await(t, "/once")
	if len(told) != 1 || told[0].Str("batch_id") != id || told[0].Str("event.type") != "batch.ended" || told[0].Int("event.data.counts.failed") != 1 {
		t.Errorf("the receiver was told %s", told)
	}
	rig.Equal(t, "the list", a.Get(t, "/api/batches").OK(t).Str("batches.0.id"), id)
	server.NewAccount(t).Get(t, "/api/batches/"+id+"/rows").WantError(t, 404, "not_found")

	server.CLI(t, "batch", "erase", id).Want(t, 0)
	rig.Lacks(t, string(a.Get(t, "/api/batches/"+id+"/results.csv").OK(t).Body), "r1", "SUM")
	rig.Equal(t, "the states of an erased batch", states(t, a, id), "SFSS")
	a.Get(t, "/api/runs/"+page.Str("rows.0.run_id")).WantError(t, 410, "run_erased")
	server.CLI(t, "audit", "verify").Want(t, 0)
}

func TestBadRowsAreRefusedBeforeAnyRuns(t *testing.T) {
	a, p := open(t)
	for cause, more := range map[string]rig.M{
		`no column for "reference"`:    {"rows": []rig.M{{"referenz": "a"}}},
		"rows 1 and 3 have the same":   {"rows": []rig.M{{"reference": "a"}, {"reference": "b"}, {"reference": " a"}}, "key": "Reference"},
		`row 2 has no "reference"`:     {"rows": []rig.M{{"reference": "a"}, {"note": "b"}}},
		"there are no rows":            {"rows": []rig.M{}},
		"give either rows or file_id":  {},
		"concurrency must be from 1 ":  {"rows": portal.Rows(1, nil), "concurrency": 1000},
		"more than 100000 rows":        {"rows": portal.Rows(100_001, nil)},
		`key names the column "other"`: {"rows": portal.Rows(1, nil), "key": "other"},
	} {
		body := rig.M{"idempotency_key": "k", "run": p.Run(a)}
		maps.Copy(body, more)
		rig.Contains(t, a.Post(t, "/api/batches", body).WantError(t, 400, "invalid_request").Str("error"), cause)
	}
	preview := a.Post(t, "/api/batches", rig.M{"run": p.Run(a), "rows": [][]any{{"RE ference", "x"}, {"007", 1}}, "dry_run": true}).Want(t, 200)
	rig.Equal(t, "the preview", preview.At("preview").String(),
		`{"columns":["reference","x"],"default_variables":["note"],"rows":[["007","1"]],"total":1,"unused_columns":["x"]}`)
	rig.Equal(t, "the batches", len(a.Get(t, "/api/batches").OK(t).List("batches")), 0)
	rig.Equal(t, "the runs", len(a.Get(t, "/api/runs").OK(t).List("runs")), 0)
}

func TestRowsShareOneSignInAndAWrongPasswordIsTriedOnce(t *testing.T) {
	a, p := open(t)
	p.Reset(password)
	p.Store(t, a, "a wrong password")
	id := a.StartBatch(t, p.Run(a), portal.Rows(9, nil), rig.M{"concurrency": 3})
	rig.Equal(t, "the pause", a.AwaitBatch(t, id, "paused").Str("pause.reason"), "sign_in_failed")
	rig.Equal(t, "the sign-ins", p.SignIns(), 1)

	// Rows 2 to 4 get their answers only once all three have been entered, and then the site forgets its sessions.
	var arrived atomic.Int32
	together := make(chan struct{})
	p.Hook(portal.Hooks{Entry: func(string) {
		if n := arrived.Add(1); n == 4 {
			p.Reset(password)
			close(together)
		} else if n > 1 {
			<-together
		}
	}})
	p.Store(t, a, password)
	rig.Equal(t, "the rows retried", a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"), 1)
	rig.Equal(t, "the rows that succeeded", a.AwaitBatch(t, id, "completed").Int("counts.succeeded"), 9)
	rig.Equal(t, "the sign-ins: the wrong one, the first, and one after the sessions ended", p.SignIns(), 3)
	enteredOnce(t, p, 9)
}

func TestFailuresInARowPauseAndTheFirstRowCanBeTriedAlone(t *testing.T) {
	a, p := open(t)
	id := a.StartBatch(t, p.Run(a), portal.Rows(6, map[int]string{2: "reject", 3: "reject"}), rig.M{"try_first": true, "pause_after_failures": 2, "webhook_url": hooks.URL + "/paused"})
	rig.Equal(t, "the pause", a.AwaitBatch(t, id, "paused").Str("pause.reason"), "first_row")
	rig.Equal(t, "the states", states(t, a, id), "SQQQQQ")
	rig.Equal(t, "the notice", hooks.await(t, "/paused")[0].Str("event.type"), "batch.paused")
	a.Post(t, "/api/batches/"+id+"/resume", nil).OK(t)
	rig.Contains(t, a.AwaitBatch(t, id, "paused").Str("pause.message"), "2 rows in a row have failed")
	rig.Equal(t, "the states", states(t, a, id), "SFFQQQ")
	rig.Equal(t, "the status", a.Post(t, "/api/batches/"+id+"/cancel", nil).OK(t).Str("batch.status"), "cancelled")
	rig.Equal(t, "the rows retried", a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"), 3)
	a.AwaitBatch(t, id, "completed")
	rig.Equal(t, "the states", states(t, a, id), "SFFSSS")
	enteredOnce(t, p, 4)
}

func TestAnUncertainRowWaitsForAPersonAndHoldsUpNoOther(t *testing.T) {
	a, p := open(t)
	id := a.StartBatch(t, p.Run(a), portal.Rows(3, map[int]string{1: "502", 2: "drop"}), nil)
	a.AwaitBatch(t, id, "waiting")
	rig.Equal(t, "the states", states(t, a, id), "WWS")
	rig.Equal(t, "the rows retried", a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"), 0)
	a.Post(t, "/api/batches/"+id+"/rows/3/settle", rig.M{"happened": false}).WantError(t, 409, "conflict")
	enteredOnce(t, p, 3)

	// A person's word may be on the row, or on its write.
	settleWrite := func(row int, happened bool) {
		run := a.Rows(t, id)[row-1].Str("run_id")
		a.Post(t, "/api/runs/"+run+"/effects/"+fmt.Sprint(a.Effects(t, run)[0].At("id").Value)+"/settle", rig.M{"happened": happened, "by": "Ada"}).OK(t)
	}
	a.Post(t, "/api/batches/"+id+"/rows/1/settle", rig.M{"happened": false}).OK(t)
	settleWrite(2, false)
	rig.Equal(t, "the rows retried", a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"), 2)
	a.AwaitBatch(t, id, "waiting")
	rig.Equal(t, "the entries of the rows that a person called undone", fmt.Sprint(p.Entries()), "map[r1:2 r2:2 r3:1]")
	a.Post(t, "/api/batches/"+id+"/rows/2/settle", rig.M{"happened": true}).OK(t)
	settleWrite(1, true)
	rig.Eventually(t, func() error {
		if now := states(t, a, id); now != "SSS" {
			return fmt.Errorf("the rows are %s", now)
		}
		return nil
	})
}

func TestABatchStopsWithItsAuthorsRights(t *testing.T) {
	a, p := open(t)
	author, key := a.NewKey(t, rig.M{"purpose": "runner"})
	arrived, revoked := make(chan struct{}, 2), make(chan struct{})
	p.Hook(portal.Hooks{Entry: func(string) { arrived <- struct{}{}; <-revoked }})
	id := author.StartBatch(t, p.Run(a), portal.Rows(2, nil), nil)
	<-arrived
	server.Admin.Delete(t, "/api/admin/keys/"+key).OK(t)
	close(revoked)
	rig.Equal(t, "the pause", a.AwaitBatch(t, id, "paused").Str("pause.reason"), "rights_withdrawn")
	rig.Equal(t, "the states", states(t, a, id), "SQ")
	a.Post(t, "/api/batches/"+id+"/resume", nil).OK(t)
	a.AwaitBatch(t, id, "completed")
	enteredOnce(t, p, 2)
}

func TestABatchBacksOffOnA429(t *testing.T) {
	a, p := open(t)
	visits := make(chan time.Time, 10)
	p.Hook(portal.Hooks{Form: func(w http.ResponseWriter) bool {
		if visits <- time.Now(); len(visits) > 1 {
			return false
		}
		http.Error(w, "Slow down", http.StatusTooManyRequests)
		return true
	}})
	id := a.StartBatch(t, p.Run(a), portal.Rows(1, nil), rig.M{"pause_after_failures": 1})
	rig.Equal(t, "the rows that succeeded", a.AwaitBatch(t, id, "completed").Int("counts.succeeded"), 1)
	if refused := <-visits; (<-visits).Sub(refused) < 5*time.Second {
		t.Error("the batch came back within 5 seconds of a 429")
	}
}

func TestASingleRunDoesNotWaitBehindABatchAndACancelStopsItsRows(t *testing.T) {
	a, p := open(t)
	arrived, release := make(chan struct{}, 9), make(chan struct{})
	p.Hook(portal.Hooks{Form: func(http.ResponseWriter) bool { arrived <- struct{}{}; <-release; return false }})
	id := a.StartBatch(t, p.Run(a), portal.Rows(9, nil), rig.M{"concurrency": 2})
	<-arrived
	<-arrived
	a.AwaitStatus(t, a.StartRun(t, rig.Script(rig.M{"action": "navigate", "url": p.URL + "/saved"})), "completed")
	rig.Equal(t, "the states", states(t, a, id), "RRQQQQQQQ")
	a.Post(t, "/api/batches/"+id+"/cancel", nil).OK(t)
	close(release)
	rig.Equal(t, "the rows cancelled", a.AwaitBatch(t, id, "cancelled").Int("counts.cancelled"), 9)
	enteredOnce(t, p, 0)
}

func TestTheQueueHasACapAndCanBeCancelledByFilter(t *testing.T) {
	a := server.NewAccount(t)
	stuck := rig.M{"runtime": "script", "steps": []rig.M{{"action": "snapshot"}}, "computer_id": a.NewComputer(t, rig.M{"label": "Idle", "pool": "nobody"})}
	for range 20 {
		a.StartRun(t, stuck)
	}
	if full := a.Post(t, "/api/runs", a.Request(stuck)).WantError(t, 429, "rate_limited"); full.Header.Get("Retry-After") == "" {
		t.Errorf("%s has no Retry-After", full)
	}
	a.Post(t, "/api/runs/cancel", rig.M{}).WantError(t, 400, "invalid_request")
	rig.Contains(t, server.CLI(t, "runs", "cancel", "--api-key", a.Key, "--status", "queued", "--dry-run").Want(t, 0).Stdout, "This would cancel 20 runs.")
	rig.Equal(t, "the runs elsewhere", len(a.Post(t, "/api/runs/cancel", rig.M{"computer_id": a.ComputerID}).OK(t).List("run_ids")), 0)
	cancelled := a.Post(t, "/api/runs/cancel", rig.M{"status": "queued"}).OK(t).List("run_ids")
	rig.Equal(t, "the runs cancelled", len(cancelled), 20)
	a.AwaitStatus(t, cancelled[19].Str(""), "cancelled")
	a.StartRun(t, stuck)
}
