package console_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestAnOrderByHandVoidsTheYesAndIsWarnedOf(t *testing.T) {
	a, address, page := server.NewAccount(t), rig.Unique("street"), shopURL+"/teas/assam"
	fill, order := standin.Fill("Street address", address), standin.Click("Place order")
	id, _ := agent(t, a, rig.M{"start_url": page, "allow_mutations": true}, fill, order, standin.Tool("navigate", rig.M{"url": page}), fill, order, report)
	awaitNeed(t, a, id, "approval")
	p := arrive(t, a, "/runs/"+id+"/intervention")
	p.sees("What will be sent", address)
	p.press("Approve once")
	p.open("/runs/" + id + "/viewer")
	p.takeControl()
	p.showsTab("Assam")
	// The refused form is as it was, with the focus on its button.
	p.check(p.Locator("#keys").Press("Enter"))
	p.showsTab("Thank you")
	p.press("Release control")

	id = proceed(t, a, id).OK(t).Str("run.id")
	earlier := awaitNeed(t, a, id, "approval").At("required_action.details.earlier.0")
	rig.Equal(t, "the warning names the person", earlier.Has("person"), true)
	for _, effect := range a.Effects(t, id) {
		rig.Equal(t, "it is listed as signing in", effect.Bool("sign_in"), false)
	}
	p.open("/runs/" + id + "/intervention")
	p.sees("This may have been done already", "sent by a person")
	p.inspect("pause-approval-again")
	rig.Equal(t, "orders", ordersTo(address), 1)
}
