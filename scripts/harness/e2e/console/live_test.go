package console_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestTheLiveViewDoesWhatChromiumDrawsOutsideThePage(t *testing.T) {
	a := server.NewAccount(t)
	id, _ := agent(t, a, rig.M{"start_url": bank + "/office"}, askForPerson)
	awaitNeed(t, a, id, "takeover")
	p := invited(t, a, "Olu", "operator")
	p.open("/runs/" + id + "/viewer")
	p.takeControl()
	p.showsTab("Office")
	use := func(control int, asks string) {
		t.Helper()
		p.clickRemote(60, float64(40*control+20))
		p.check(p.Locator("#prompt").GetByText(asks).First().WaitFor())
	}
	use(0, "Are you sure?")
	p.inspect("viewer-dialog")
	p.press("OK")
	p.showsTab("Confirmed true")
	use(1, "Your name?")
	p.check(p.Keyboard().Type("Olu\n"))
	p.showsTab("Named Olu")
	use(2, "Size")
	p.check(p.Keyboard().Press("ArrowDown"))
	p.check(p.Keyboard().Press("Enter"))
	p.showsTab("Size Large")
	use(3, "Day")
	p.fill("Value", "2030-02-03")
	p.press("OK")
	p.showsTab("Day 2030-02-03")
	use(4, "asks for a file")
	p.attach(p.Locator("#prompt-value"), "scan.txt", "signed")
	p.press("OK")
	p.showsTab("scan.txt signed")

	p.clickRemote(60, 220)
	p.showsTab("Small")
	must(p.WaitForFunction("() => screen && document.getElementById('screen').naturalWidth === 500", nil))(t)
	p.clickRemote(460, 360)
	p.showsTab("Hit")
	p.press("Close Hit")

	p.check(p.SetViewportSize(375, 700))
	p.press("Zoom in")
	p.press("Zoom in")
	must(p.WaitForFunction("() => { const s = document.getElementById('screen'); return s.naturalWidth > 500 && s.clientWidth > 700 }", nil))(t)
	use(6, "asks you to sign in")
	p.fill("User name", customer, "Password", typedPassword)
	p.press("OK")
	p.showsTab("Unlocked")

	next := arrive(t, a, "/runs/"+id+"/viewer")
	next.sees("Olu is in control")
	p.open("/account")
	p.press("Sign out")
	rig.Equal(t, "why control ended", a.AwaitEvent(t, id, "control.released").Str("data.reason"), "they signed out")
	next.takeControl()
	rig.Lacks(t, string(a.Get(t, "/api/runs/"+id+"/events?limit=1000").Body), typedPassword)
}
