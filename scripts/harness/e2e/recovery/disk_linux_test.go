package recovery

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// limitFiles makes every write of a process past this size fail, as on a full disk. It needs no privilege.
func limitFiles(t *testing.T, p *rig.Process, size uint64) {
	t.Helper()
	if err := unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestAFullDiskLetsNoWriteOutAndWorkGoesOnAfterIt(t *testing.T) {
	t.Parallel()
	clicked := make(chan struct{})
	shop, options := setUp(t, standin.Steps(
		standin.Click("Place order"),
		func(r *standin.Request) standin.Reply { close(clicked); return standin.Hang(r) },
		standin.GiveUp("The order did not go out."),
	))
	server := rig.Start(t, options...)
	owner := server.Owner
	id := owner.StartRun(t, shop.order("/late"))
	cue := await(t, "the page's wait", shop.held)
	await(t, "the click's answer", clicked)
	owner.Run(t, id)

	limitFiles(t, server.Process, 0)
	close(cue)
	await(t, "the page's failed order", shop.tried)
	shop.wantOrders(t, 0)
	refused := owner.Request(shop.visit())
	if answer := owner.Post(t, "/api/runs", refused); answer.Str("code") != "storage_full" {
		t.Fatalf("got %s", answer)
	}

	limitFiles(t, server.Process, unix.RLIM_INFINITY)
	var created rig.Response
	rig.Eventually(t, func() (err error) {
		if created, err = owner.Try(t.Context(), http.MethodPost, "/api/runs", refused); err == nil && created.Status/100 != 2 {
			err = fmt.Errorf("%s", created)
		}
		return err
	})
	owner.AwaitStatus(t, id, "completed")
	owner.AwaitStatus(t, created.Str("run.id"), "completed")
	shop.wantOrders(t, 0)
	server.CLI(t, "audit", "verify").Want(t, 0)
}

func TestANearlyFullDiskRefusesNewWorkAndNamesTheSetting(t *testing.T) {
	t.Parallel()
	shop, options := setUp(t, nil)
	server := rig.Start(t, options...)
	id := server.Owner.StartRun(t, shop.visit())
	server.Owner.AwaitStatus(t, id, "completed")
	server.Kill()
	server.Env["RAM_MIN_FREE_MB"] = "1000000000"
	server.Spawn(t)

	rig.Eventually(t, func() error {
		answer, err := server.Owner.Try(t.Context(), http.MethodPost, "/api/runs", server.Owner.Request(shop.visit()))
		if err == nil && (answer.Str("code") != "storage_full" || !strings.Contains(answer.Str("error"), "RAM_MIN_FREE_MB")) {
			t.Fatalf("got %s", answer)
		}
		return err
	})
	if server.Owner.AwaitStatus(t, id, "completed"); server.Ready() == nil {
		t.Error("the server says that it is ready")
	}
}

func TestACancelOnAFullDiskHolds(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	shop, options := setUp(t, standin.Steps(
		func(r *standin.Request) standin.Reply { close(asked); return standin.Hang(r) },
		standin.Click("Place order"),
	))
	server := rig.Start(t, options...)
	id := server.Owner.StartRun(t, shop.order("/"))
	await(t, "the model's call", asked)

	limitFiles(t, server.Process, 0)
	rig.Equal(t, "it is cancelling", server.Owner.Post(t, "/api/runs/"+id+"/cancel", nil).OK(t).Bool("run.cancelling"), true)
	server.Restart(t)
	server.Owner.AwaitStatus(t, id, "cancelled")
	shop.wantOrders(t, 0)
	server.CLI(t, "audit", "verify").Want(t, 0)
}
