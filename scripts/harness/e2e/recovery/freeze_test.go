package recovery

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// apart starts one service in a process of its own, on the NATS and the folder of a server.
func apart(t *testing.T, server *rig.Server, service string, options []rig.Option) *rig.Server {
	p := rig.New(t, slices.Concat(options, []rig.Option{
		rig.Set("RAM_DATA", server.Data), rig.Set("RAM_NATS_URL", server.Config.NATSURL), rig.Set("RAM_SERVICES", service),
	})...)
	p.Name = service
	p.Spawn(t)
	return p
}

func TestAThawedExecutorLetsNoWriteOut(t *testing.T) {
	t.Parallel()
	clicked, frozen := make(chan struct{}), make(chan struct{})
	shop, options := setUp(t, standin.Steps(
		standin.Click("Place order"),
		func(*standin.Request) standin.Reply { close(clicked); <-frozen; return standin.Do("snapshot", nil) },
		standin.GiveUp("The browser is gone."),
	))
	server := rig.Start(t, append(options, rig.Set("RAM_SERVICES", "gateway,scheduler,projector"))...)
	executor := apart(t, server, "browser-executor", options)
	id := server.Owner.StartRun(t, shop.order("/late"))
	cue := await(t, "the page's wait", shop.held)
	await(t, "the click's answer", clicked)
	executor.Freeze()
	close(frozen)
	close(cue)

	server.Owner.AwaitEvent(t, id, "session.lost")
	server.Owner.AwaitStatus(t, id, "completed")
	executor.Thaw()
	// The same executor serves the next run, by when the old page has had its chance.
	server.Owner.AwaitStatus(t, server.Owner.StartRun(t, shop.visit()), "completed")
	if code := executor.Stop(); code != 0 {
		t.Errorf("exit %d", code)
	}
	shop.wantOrders(t, 0)
}

func TestAThawedSchedulerDispatchesNothing(t *testing.T) {
	t.Parallel()
	asked, frozen := make(chan struct{}), make(chan struct{})
	shop, options := setUp(t, standin.Steps(
		func(r *standin.Request) standin.Reply { close(asked); <-frozen; return standin.Click("Place order")(r) },
		standin.Click("Place order"),
		standin.Finish("Ordered."),
	))
	server := rig.Start(t, append(options, rig.Set("RAM_SERVICES", "gateway,browser-executor,projector"))...)
	first := apart(t, server, "scheduler", options)
	id := server.Owner.StartRun(t, shop.order("/"))
	await(t, "the model call", asked)
	first.Freeze()
	close(frozen)
	apart(t, server, "scheduler", options)

	release := await(t, "the order", shop.held)
	first.Thaw()
	close(release)
	server.Owner.AwaitStatus(t, id, "completed")
	if code := first.Stop(); code != 0 {
		t.Errorf("exit %d", code)
	}
	counts := map[string]int{}
	for _, event := range server.Owner.Events(t, id) {
		counts[event.Str("type")]++
	}
	if got := fmt.Sprint(counts["run.claimed"], counts["model.answered"], counts["action.requested"]); got != "2 2 1" {
		t.Errorf("want two claims, two replies and one action, got %v", counts)
	}
	shop.wantOrders(t, 1)
}
