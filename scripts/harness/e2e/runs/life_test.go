package runs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestAModelOrdersOnceAndOnlyIfItMayWrite(t *testing.T) {
	a := server.NewAccount(t)
	for _, mayWrite := range []bool{false, true} {
		before := len(shop.Orders())
		request, part := agent(standin.Steps(standin.Fill("Street address", "1 Mill Road", "Delivery", "Express", "Gift wrap", true),
			standin.Click("Place order"), standin.Finish("Done.")))
		request["start_url"], request["allow_mutations"], request["policy"] = site+"/teas/assam", mayWrite, rig.M{"authorize": []string{"purchase"}}
		id := a.StartRun(t, request)
		a.AwaitStatus(t, id, "completed")
		gapless(t, a, id)
		told, placed := part.Requests()[2].News(), shop.Orders()[before:]
		if mayWrite {
			rig.Contains(t, told, "Assam, gift-wrapped, to 1 Mill Road by Express")
			rig.Equal(t, "orders", len(placed), 1)
		} else {
			rig.Contains(t, told, "allow_mutations")
			rig.Equal(t, "orders", len(placed), 0)
			rig.Equal(t, "the effect", a.Effects(t, id)[0].Str("state"), "blocked")
		}
	}
}

func TestAComputerDoesOneRunAtATimeInOrder(t *testing.T) {
	a := server.NewAccount(t)
	thinking, part := agent(standin.Hang)
	first := a.StartRun(t, thinking)
	a.AwaitEvent(t, first, "model.requested")
	waiting := a.StartRun(t, rig.Script(rig.M{"action": "wait", "selector": "#never", "timeout_ms": 25000}, rig.M{"action": "navigate", "url": site}))
	late := rig.Script(look)
	late["start_by"] = time.Now().Add(time.Second)
	expiring, last := a.StartRun(t, late), a.StartRun(t, rig.Script(look))
	beside := rig.Script(look)
	beside["computer_id"] = a.NewComputer(t, rig.M{"label": "Second"})
	a.AwaitStatus(t, a.StartRun(t, beside), "completed")
	rig.Equal(t, "the code", a.AwaitStatus(t, expiring, "failed").Str("result.code"), "expired")
	rig.Equal(t, "the second run", a.Run(t, waiting).Str("status"), "queued")
	rig.Equal(t, "the computer", a.Get(t, "/api/status?computer_id="+a.ComputerID).Str("computer.availability"), "in_use")

	a.Post(t, "/api/runs/"+first+"/cancel", nil).OK(t)
	a.AwaitStatus(t, first, "cancelled")
	for _, request := range part.Requests() {
		<-request.Context.Done()
	}
	a.AwaitEvent(t, waiting, "action.requested")
	rig.Equal(t, "the last run", a.Run(t, last).Str("status"), "queued")
	for range 2 {
		a.Post(t, "/api/runs/"+waiting+"/cancel", nil).OK(t)
	}
	a.AwaitStatus(t, waiting, "cancelled")
	_, afterCancel, _ := strings.Cut(gapless(t, a, waiting), "run.cancel_requested")
	rig.Equal(t, "an action after the cancel", strings.Contains(afterCancel, "action.requested"), false)
	rig.Equal(t, "the wait ran out", strings.Contains(afterCancel, "action_timeout"), false)
	a.AwaitStatus(t, last, "completed")
}

func TestRunsAndLoginsOutliveACrashAndTheDatabase(t *testing.T) {
	s := start(t)
	a := s.NewAccount(t)
	done := a.StartRun(t, rig.Script(rig.M{"action": "navigate", "url": site + "/remember"}))
	ended := a.AwaitStatus(t, done, "completed")
	thinking, _ := agent(standin.Steps(standin.Hang, standin.Finish("Back.")))
	running := a.StartRun(t, thinking)
	a.AwaitEvent(t, running, "model.requested")
	recall := rig.Script(rig.M{"action": "navigate", "url": site + "/recall"}, rig.M{"action": "extract", "selector": "h1", "as": "known"})
	queued := []string{a.StartRun(t, recall), a.StartRun(t, recall)}
	acknowledged := map[string]string{}
	for _, id := range slices.Concat(queued, []string{done, running}) {
		acknowledged[id] = strings.TrimSuffix(gapless(t, a, id), "]")
	}
	rig.Contains(t, s.CLI(t, "serve", "--listen", rig.FreeAddress(t)).Want(t, 1).Stderr, "in use")

	s.Kill()
	files, _ := filepath.Glob(filepath.Join(s.Data, "projection.db*"))
	rig.Equal(t, "there is a database", len(files) > 0, true)
	for _, file := range files {
		_ = os.Remove(file)
	}
	s.Start(t)
	rig.Equal(t, "the ended run", a.Run(t, done).String(), ended.String())
	for _, id := range queued {
		rig.Equal(t, "what the computer kept", a.AwaitStatus(t, id, "completed").Str("result.data.known"), "I know: visitor=known 12A")
	}
	a.AwaitStatus(t, running, "completed")
	for id, events := range acknowledged {
		rig.Equal(t, "the events begin as before", strings.HasPrefix(gapless(t, a, id), events), true)
	}
	other := s.NewAccount(t)
	rig.Equal(t, "what another computer knows", other.Await(t, other.StartRun(t, recall)).Str("result.data.known"), "I know: undefined")
}

func TestPlainHTTPOffLoopbackIsRefused(t *testing.T) {
	rig.Contains(t, rig.New(t).CLI(t, "serve", "--listen", "0.0.0.0:0").Want(t, 1).Stderr, "RAM_TLS_CERT")
}
