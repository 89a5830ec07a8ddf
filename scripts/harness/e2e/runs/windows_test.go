package runs_test

import (
	"fmt"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

const visitPage = `<h1></h1><script>
document.querySelector("h1").textContent = [document.cookie, localStorage.visits, sessionStorage.seen, name].join("|");
localStorage.visits = Number(localStorage.visits ?? 0) + 1;
document.cookie = sessionStorage.seen = window.name = "seen=1";
</script>`

func TestAWindowIsReusedOnlyByItsComputerAndKeepsOnlyTheLogins(t *testing.T) {
	s := rig.Start(t, rig.Allow(site), rig.Set("RAM_WINDOW_REUSE", "10m"))
	visit := func(a rig.Account, computer, want string, reused int) {
		t.Helper()
		request := rig.Script(rig.M{"action": "extract", "selector": "h1", "as": "found"})
		request["start_url"], request["computer_id"] = site+"/visit", computer
		rig.Equal(t, "what the page found", a.AwaitStatus(t, a.StartRun(t, request), "completed").Str("result.data.found"), want)
		rig.Contains(t, string(s.Admin.Get(t, "/metrics").OK(t).Body), fmt.Sprintf("\nramtrail_browser_windows_reused_total %d\n", reused))
	}
	a, other := s.NewAccount(t), s.NewAccount(t)
	visit(a, a.ComputerID, "|||", 0)
	visit(other, other.ComputerID, "|||", 0)
	visit(a, a.NewComputer(t, rig.M{"label": "Second"}), "|||", 0)
	visit(a, a.ComputerID, "seen=1|1||", 1)
	visit(a, a.ComputerID, "seen=1|2||", 2)
}

func TestAContinuationStoresOnlyNewPictures(t *testing.T) {
	a := server.NewAccount(t)
	stay, leave := standin.Tool("snapshot", rig.M{}), standin.Tool("navigate", rig.M{"url": site + "/teas/assam"})
	request, _ := agent(standin.Steps(stay, stay, leave))
	request["start_url"], request["max_calls"] = site+"/recall", 1
	id := a.StartRun(t, request)
	for i, want := range []int{1, 1, 2} {
		if i > 0 {
			id = a.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": rig.Unique("on")}).OK(t).Str("run.id")
		}
		a.AwaitStatus(t, id, "waiting_for_input")
		stored := map[string]bool{}
		for _, picture := range a.Get(t, "/api/runs/"+id+"/artifacts").OK(t).List("artifacts") {
			stored[picture.Str("id")] = true
		}
		rig.Equal(t, fmt.Sprint("the pictures up to run ", i+1), len(stored), want)
	}
}
