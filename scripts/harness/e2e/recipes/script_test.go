package recipes_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestALoopOverExtractedRows(t *testing.T) {
	c := newClerk(t)
	request := allowed(rig.Script(
		rig.M{"action": "extract_table", "selector": "table", "as": "rows", "columns": rig.M{"id": "ID"}},
		rig.M{"action": "for_each", "in": "rows", "as": "row", "steps": []rig.M{
			{"action": "extract", "row": rig.M{"ID": "{{row.id}}"}, "column": "Name", "as": "names"},
		}},
		rig.M{"action": "for_each", "in": "ids", "as": "id", "optional": true, "steps": []rig.M{
			{"action": "click", "row": rig.M{"id": "{{id}}"}, "role": "BUTTON", "timeout_ms": 500},
			{"action": "expect", "text": "Customer {{id}} was deleted."},
		}}))
	request["start_url"], request["variables"] = c.url+"/", rig.M{"ids": []int{7, 1, 9}}
	run := c.succeeded(c.Await(t, c.StartRun(t, request)))
	rig.Equal(t, "the names", run.At("result.data.names").String(), `["Ada Lovelace","Ada","Grace Hopper","Alan Turing"]`)
	rig.Contains(t, run.At("result.warnings").String(), "3.1 for item 2")
	rig.Equal(t, "the writes", c.written(), "/customers/7/delete; /customers/9/delete")
}

func TestAStepFailsWithItsWrite(t *testing.T) {
	c := newClerk(t)
	sites.mux.HandleFunc(c.path+"/answer/{status}/{name}", func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.PathValue("status"))
		w.WriteHeader(status)
	})
	sites.mux.Handle(c.path+"/buttons", rig.Page(`<script>post = (to) => fetch("answer/" + to, {method: "POST"})</script>
		<button onclick="post('422/save')">Invalid</button><button onclick="post('500/save')">Broken</button><button onclick="post('200/save')">Plain</button>
		<button onclick="confirm('Sure?') && post('200/save')">Asking</button><button onclick="post('200/save'); post('404/track')">Tracked</button>
		<button onclick="post('200/track')">Details</button>`))
	press := func(button string, writes bool) rig.JSON {
		request := rig.Script(rig.M{"action": "click", "text": button})
		request["start_url"], request["allow_mutations"] = c.url+"/buttons", writes
		return c.Await(t, c.StartRun(t, request))
	}
	c.failed(press("Invalid", true), "422")
	c.failed(press("Broken", true), "500", "uncertain")
	c.failed(press("Asking", true), "Sure?", "dismissed")
	c.failed(press("Plain", false), "did not leave")
	c.succeeded(press("Tracked", true))
	c.succeeded(press("Details", false))
}

func TestAScriptGoesOnAfterAnOrderlyStop(t *testing.T) {
	o, own := newOffice(t), rig.Start(t, rig.Allow(sites.URL))
	account := own.NewAccount(t)
	request := allowed(rig.Script(rig.M{"action": "for_each", "in": "names", "as": "name", "steps": []rig.M{
		{"action": "fill", "label": "Full name", "value": "{{name}}"}, {"action": "wait", "seconds": 0.7}, {"action": "click", "text": "Add customer"},
	}}))
	request["start_url"], request["variables"] = o.url+"/", rig.M{"names": []string{"A", "B", "C"}}
	id := account.StartRun(t, request)
	rig.Eventually(t, func() error {
		for _, event := range account.Events(t, id) {
			if event.Str("data.action.action") == "wait" && event.Int("data.inner.0.item") >= 2 {
				return nil
			}
		}
		return fmt.Errorf("the writes are %q", o.written())
	})
	own.Stop()
	own.Start(t)
	rig.Equal(t, "the outcome", account.Await(t, id).Str("result.summary"), "The script ran to its end, at step 1.")
	rig.Equal(t, "the writes", o.written(), "/customers A; /customers B; /customers C")
}

func TestAScriptFillsItsFormAgainWhenItsPageWasLostWhileItWaited(t *testing.T) {
	o, own := newOffice(t), rig.Start(t, rig.Allow(sites.URL))
	account := own.NewAccount(t)
	request := rig.Script(rig.M{"action": "fill", "label": "Full name", "value": "Rosalind"}, rig.M{"action": "click", "text": "Add customer"})
	request["start_url"], request["allow_mutations"], request["policy"] = o.url+"/", true, rig.M{"approve_writes": true}
	id := account.AwaitStatus(t, account.StartRun(t, request), "waiting_for_input").Str("id")
	own.Restart(t)
	account.Console(t).Answer(t, id, "Approve")
	next := account.Run(t, id).Str("continued_by")
	if next == "" {
		next = account.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id")
	}
	rig.Equal(t, "the outcome", account.Await(t, next).Str("result.outcome"), "success")
	rig.Equal(t, "the writes", o.written(), "/customers Rosalind")
}
