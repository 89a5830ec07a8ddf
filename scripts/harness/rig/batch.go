package rig

import (
	"fmt"
	"maps"
)

// StartBatch creates a batch of a run request over rows, and returns its id. More holds further fields of the body.
func (c Client) StartBatch(t T, run M, rows any, more M) string {
	t.Helper()
	body := M{"idempotency_key": Unique("batch"), "run": run, "rows": rows}
	maps.Copy(body, more)
	return c.Post(t, "/api/batches", body).Want(t, 201).Str("batch.id")
}

// AwaitBatch returns a batch once it has ended or needs a person, and fails unless it then has this status.
func (c Client) AwaitBatch(t T, id, status string) (batch JSON) {
	t.Helper()
	runs := func() bool { return batch.Str("status") == "running" || batch.Int("counts.running") > 0 }
	for before := ""; before == "" || runs(); before = batch.Str("updated_at") {
		// Patience is for each step forward, so that a long batch may take its time.
		Eventually(t, func() error {
			if batch = c.Get(t, "/api/batches/"+id+"?wait=10").OK(t).At("batch"); runs() && batch.Str("updated_at") == before {
				return fmt.Errorf("the batch does not move: %s", batch)
			}
			return nil
		})
	}
	if batch.Str("status") != status {
		t.Fatalf("want a batch that is %s, got %s\nwith the rows %.6000s", status, batch, fmt.Sprint(c.Rows(t, id)))
	}
	return batch
}

// Rows is all of a batch's rows.
func (c Client) Rows(t T, id string) []JSON {
	t.Helper()
	return c.Get(t, "/api/batches/"+id+"/results.json").OK(t).List("rows")
}
