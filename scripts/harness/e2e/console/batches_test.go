package console_test

import (
	"fmt"
	"path"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func saveOrderRecipe(t *testing.T, a rig.Account) {
	order := demoshop.ScriptedOrder(shopURL, "Recorded Street")
	a.Put(t, "/api/recipes/order-tea", rig.M{"steps": order.Steps, "variables": order.Variables}).OK(t)
}

func TestASpreadsheetIsShownTriedAndApprovedAsOneTable(t *testing.T) {
	a := server.NewAccount(t)
	saveOrderRecipe(t, a)
	street := rig.Unique("<i>Street")
	upload := func(p person, text string) {
		p.attach(p.GetByLabel("Spreadsheet"), "orders.csv", text)
		p.press("Show the rows")
	}
	p := arrive(t, a, "/batches/new")
	p.fill("First page", shopURL, "Key column", "address")
	p.tick("Let it send forms")
	upload(p, "Address;Tins\nx;1\nx;2\n")
	p.sees("Rows 2 and 3 have the same key")
	p.inspect("batch-new")
	upload(p, fmt.Sprintf("Orders\nAddress;Tins;Remark\n%[1]s 1;1;\n%[1]s 2;2;\n%[1]s 3;3;\n%[1]s 4;4;\n", street))
	p.sees("fills tins", "not used", "No column fills", street+" 4")
	p.inspect("batch-unstarted")
	id := path.Base(p.URL())
	rig.Equal(t, "the runs before a person has seen the rows", len(a.Get(t, "/api/runs").OK(t).List("runs")), 0)

	p.press("Try the first row")
	p.press("Review 1 request")
	p.press("Approve the ticked rows")
	p.sees("The first row has been tried (succeeded)")
	p.inspect("batch")
	p.fill("Rows side by side", "3")
	p.press("Run the rest")
	p.press("Review 3 requests")
	p.sees("POST "+shopURL+"/orders", street+" 3")
	p.inspect("batch-approvals")
	p.use(p.GetByLabel(street+" 3"), "Space")
	p.press("Approve the ticked rows")
	p.press("Review 1 request")
	p.press("Refuse the ticked rows")
	// The batch counts as waiting until the refused row has stopped.
	p.sees("Cancelled 1")
	rig.Equal(t, "the rows cancelled", a.AwaitBatch(t, id, "completed").Int("counts.cancelled"), 1)
	for row, want := range []int{1, 1, 0, 1} {
		rig.Equal(t, "the orders of a row", ordersTo(fmt.Sprint(street, " ", row+1)), want)
	}
	p.open("/batches")
	p.sees("3 of 4 rows succeeded")
	p.inspect("batches")
	p.open("/batches/" + id)
	p.sees("receipt: Order")
	p.inspect("batch-done")
	p.open("/batches/" + id + "/approvals")
	p.inspect("batch-approvals-empty")
}

func TestAScheduleIsAddedFiredAndPaused(t *testing.T) {
	a := server.NewAccount(t)
	saveOrderRecipe(t, a)
	street := rig.Unique("Street")
	p := arrive(t, a, "/schedules")
	p.fill("Name", "Weekly tea", "Times", "0 7 * * MON", "Time zone", "Europe/Atlantis", "First page", shopURL, "Variables", "address = "+street)
	p.tick("Let it send forms")
	p.tick("purchase")
	p.press("Save schedule")
	p.sees("must be an IANA name")
	p.inspect("schedules-error")
	p.fill("Time zone", "Asia/Tokyo")
	p.press("Save schedule")
	p.sees("07:00 JST")
	p.inspect("schedule-empty")
	p.press("Run now")
	p.sees("succeeded")
	p.inspect("schedule")
	rig.Equal(t, "the orders", ordersTo(street), 1)
	p.press("Pause")
	p.sees("The schedule was paused")
	p.press("Schedules")
	p.inspect("schedules")
}
