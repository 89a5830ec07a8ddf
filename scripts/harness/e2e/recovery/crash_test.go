package recovery

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
	"github.com/ramtrail/ramtrail/streams"
)

func TestAKillDuringAWritePausesAndTheNextTryIsHeld(t *testing.T) {
	t.Parallel()
	shop, options := setUp(t, nil)
	server := rig.Start(t, options...)
	owner := server.Owner
	id := owner.StartRun(t, shop.order("/"))
	await(t, "the order", shop.held)
	server.Restart(t)

	wantPause(t, owner.Client, id, "takeover/uncertain_effect")
	wantEffects(t, owner.Client, id, "uncertain")
	next := owner.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": "again"}).OK(t).Str("run.id")
	wantPause(t, owner.Client, next, "approval/held_write")
	shop.wantOrders(t, 1)
}

func TestAKillAfterAnAnsweredWriteTellsTheModelAndHoldsItsNextTry(t *testing.T) {
	t.Parallel()
	answered, told := make(chan struct{}, 1), make(chan string, 1)
	var shop *shop
	shop, options := setUp(t, standin.Steps(
		standin.Click("Place order"),
		func(r *standin.Request) standin.Reply { answered <- struct{}{}; return standin.Hang(r) },
		standin.Tool("snapshot", nil),
		func(r *standin.Request) standin.Reply {
			told <- r.News()
			return standin.Do("navigate", rig.M{"url": shop.url})
		},
		standin.Click("Place order"),
	))
	server := rig.Start(t, options...)
	id := server.Owner.StartRun(t, shop.order("/"))
	close(await(t, "the order", shop.held))
	await(t, "the model's next call", answered)
	server.Restart(t)

	if news := await(t, "word of the loss", told); !strings.Contains(news, "POST "+shop.url+"/order: sent, and answered 200") {
		t.Errorf("the model was told: %s", news)
	}
	wantPause(t, server.Owner.Client, id, "approval/held_write")
	shop.wantOrders(t, 1)
}

func TestAnUnknownPreparationWaitsForReconcileAndFreesTheComputer(t *testing.T) {
	t.Parallel()
	shop, options := setUp(t, nil)
	server := rig.Start(t, options...)
	owner := server.Owner
	id, behind := owner.StartRun(t, shop.order("/slow")), owner.StartRun(t, shop.visit())
	await(t, "the first page", shop.held)
	server.Restart(t)

	owner.AwaitStatus(t, behind, "completed")
	if run := owner.AwaitStatus(t, id, "preparing"); run.Str("preparation.state") != "unknown" || len(shop.held) > 0 {
		t.Fatalf("the page was asked for %d more times, and the run is %s", len(shop.held), run)
	}
	if run := owner.Post(t, "/api/runs/"+id+"/reconcile", nil).OK(t); run.Str("run.result.code") != "preparation_unknown" {
		t.Fatalf("got %s", run)
	}
}

func TestSIGTERMLetsTheActionInFlightFinish(t *testing.T) {
	t.Parallel()
	shop, options := setUp(t, nil)
	server := rig.Start(t, options...)
	id := server.Owner.StartRun(t, shop.order("/"))
	release := await(t, "the order", shop.held)
	server.Signal(syscall.SIGTERM)
	awaitLog(t, server.Process, "stopping")
	close(release)
	if code := server.Wait(); code != 0 {
		t.Fatalf("exit %d", code)
	}
	server.Start(t)

	server.Owner.AwaitStatus(t, id, "completed")
	wantEffects(t, server.Owner.Client, id, "answered")
	shop.wantOrders(t, 1)
}

func TestABrokenHistoryIsSetAsideAndStopsNoOtherRun(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 16)
	shop, options := setUp(t, func(r *standin.Request) standin.Reply { asked <- struct{}{}; return standin.Hang(r) })
	server := rig.Start(t, options...)
	owner := server.Owner
	broken, behind := owner.StartRun(t, shop.order("/")), owner.StartRun(t, shop.visit())
	await(t, "the model call", asked)

	conn, err := nats.Connect(server.Config.NATSURL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	js, _ := jetstream.New(conn)
	if _, err := js.Publish(t.Context(), streams.Run(owner.ID, broken), []byte(`{"v": 1, "prev": "nothing", "first": 99}`)); err != nil {
		t.Fatal(err)
	}
	owner.AwaitStatus(t, behind, "completed")
	awaitLog(t, server.Process, "set aside")
	server.Restart(t)

	owner.AwaitStatus(t, owner.StartRun(t, shop.visit()), "completed")
	if answer := owner.Get(t, "/api/runs/"+broken); answer.Str("code") != "history_broken" {
		t.Fatalf("got %s", answer)
	}
}

func awaitLog(t *testing.T, p *rig.Process, words string) {
	t.Helper()
	rig.Eventually(t, func() error {
		if !strings.Contains(p.Log(), words) {
			return fmt.Errorf("the log does not say %q", words)
		}
		return nil
	})
}
