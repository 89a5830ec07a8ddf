package console_test

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func ordersTo(address string) (n int) {
	for _, order := range shop.Orders() {
		if order.Address == address {
			n++
		}
	}
	return n
}

func TestAYesIsGoodOnceForWhatWasShown(t *testing.T) {
	a := server.NewAccount(t)
	const address, goal = "12 Orchard Lane", "Order two tins of jasmine tea to 12 Orchard Lane, by express delivery."
	model.Play(goal, standin.Shopper(shopURL, address))
	p := arrive(t, a, "/new")
	p.fill("Goal", goal, "First page", shopURL)
	p.tick("Let it send forms")
	p.inspect("new")
	p.press("Start run")
	id := p.run()
	p.press("Resolve")
	p.sees("Place order", address, "purchase")
	p.inspect("pause-approval")
	proceed(t, a, id).WantError(t, http.StatusConflict, "requirement_unmet")
	a.Post(t, "/console/runs/"+id+"/decision", "answer=yes").Want(t, http.StatusSeeOther)
	rig.Equal(t, "a key's yes", a.Run(t, id).Has("required_action.approved"), false)
	rig.Equal(t, "orders before the yes", ordersTo(address), 0)
	p.open("")
	p.sees("Waiting for you")
	p.press(goal)

	p.press("Approve once")
	p.sees("Approved, once")
	p.press("Continue")
	child := p.run()
	p.sees("Result", "Approved by")
	p.inspect("run")
	rig.Equal(t, "orders", ordersTo(address), 1)
	rig.Equal(t, "who approved", a.Effects(t, child)[0].Str("approved_by"), a.AwaitEvent(t, id, "approval.decided").Str("data.person"))

	model.Play(goal, standin.Steps(standin.Tool("navigate", rig.M{"url": shopURL}), standin.Shopper(shopURL, address)))
	awaitNeed(t, a, proceed(t, a, child).OK(t).Str("run.id"), "approval")
	rig.Equal(t, "orders after trying again", ordersTo(address), 1)
	p.open("")
	p.inspect("runs")
}

func TestAChangedFormAsksAgainAndANoIsKept(t *testing.T) {
	a := server.NewAccount(t)
	shown, other, order := rig.Unique("shown"), rig.Unique("other"), standin.Click("Place order")
	id, _ := agent(t, a, rig.M{"start_url": shopURL + "/teas/assam", "allow_mutations": true},
		standin.Fill("Street address", shown), order, standin.Tool("navigate", rig.M{"url": shopURL + "/teas/assam"}),
		standin.Fill("Street address", other), order, order, report)
	for _, round := range [][3]string{{shown, "Approve once", "Approved, once"}, {other, "Refuse", "Refused."}} {
		awaitNeed(t, a, id, "approval")
		p := arrive(t, a, "/runs/"+id+"/intervention")
		p.sees(round[0])
		p.press(round[1])
		p.sees(round[2])
		id = proceed(t, a, id).OK(t).Str("run.id")
	}
	awaitSuccess(t, a, id)
	rig.Equal(t, "the approved order, and the refused", [2]int{ordersTo(shown), ordersTo(other)}, [2]int{1, 0})
}

func TestApproveWritesHoldsAnyWrite(t *testing.T) {
	a := server.NewAccount(t)
	address := rig.Unique("street")
	request := rig.Script(rig.M{"action": "fill", "label": "Street address", "value": address}, rig.M{"action": "click", "role": "button", "name": "Place order"})
	request["start_url"], request["allow_mutations"] = shopURL+"/teas/assam", true
	request["policy"] = rig.M{"approve_writes": true, "authorize": []string{"purchase"}}
	id := a.StartRun(t, request)
	rig.Equal(t, "the reason", awaitNeed(t, a, id, "approval").Str("required_action.reason"), "approve_writes")
	rig.Equal(t, "orders before the yes", ordersTo(address), 0)
	p := arrive(t, a, "/runs/"+id+"/intervention")
	p.press("Approve once")
	p.press("Continue")
	awaitSuccess(t, a, p.run())
	rig.Equal(t, "orders", ordersTo(address), 1)
}
