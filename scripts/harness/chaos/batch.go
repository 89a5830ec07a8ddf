package chaos

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// BatchPlan is how much to do to a batch.
type BatchPlan struct{ Rows, Strikes, Concurrency int }

// RunBatch enters rows into a counting site while it deals the strikes, evenly over the batch. Every
// third falls between an entry and its answer. It fails t unless each row's state agrees with the site.
func RunBatch(t rig.T, plan BatchPlan, deploy func(options ...rig.Option) Deployment) {
	const password = "a long password"
	site := portal.Start(t, password)
	d := deploy(rig.Allow(site.URL))
	a := d.Gateways[0].NewAccount(t)
	site.Store(t, a, password)
	arrivals := make(chan chan struct{})
	site.Hook(portal.Hooks{Entry: func(string) {
		release := make(chan struct{})
		select {
		case arrivals <- release:
			<-release
		default:
		}
	}})
	began := time.Now()
	id := a.StartBatch(t, site.Run(a), portal.Rows(plan.Rows, nil), rig.M{"key": "reference", "concurrency": plan.Concurrency, "pause_after_failures": 1})
	for i := range plan.Strikes {
		// The last rows are left, so that an aimed strike has one to wait for.
		awaitEntries(t, site, (i+1)*max(plan.Rows-3*plan.Concurrency, 1)/(plan.Strikes+1))
		release := make(chan struct{})
		if i%aimEvery == 0 {
			select {
			case release = <-arrivals:
			case <-time.After(rig.Patience):
				t.Fatalf("no row reached the site before strike %d: %s", i+1, a.Get(t, "/api/batches/"+id))
			}
		} else {
			time.Sleep(rand.N(200 * time.Millisecond))
		}
		fault := d.Faults[i%len(d.Faults)]
		fault.Strike(t)
		if close(release); fault.Mend != nil {
			fault.Mend(t)
		}
		for _, gateway := range d.Gateways {
			gateway.AwaitReady(t)
		}
	}
	var batch rig.JSON
	for left := plan.Rows + 1; left > 0; {
		// Patience is for each step forward, so that a long batch may take its time.
		rig.Eventually(t, func() error {
			batch = a.Get(t, "/api/batches/"+id+"?wait=2").At("batch")
			if batch.Has("pause") {
				t.Fatalf("a kill counted as a failure: %s\n%s", batch, a.Get(t, "/api/batches/"+id+"/rows?state=failed"))
			}
			now := batch.Int("counts.queued") + batch.Int("counts.running")
			if !batch.Has("id") || now >= left {
				return fmt.Errorf("the batch does not move: %s", batch)
			}
			left = now
			return nil
		})
	}
	judgeBatch(t, a, id, site)
	t.Logf("%d rows through %d strikes in %s, with %d sign-ins: %s", plan.Rows, plan.Strikes, time.Since(began).Round(time.Second), site.SignIns(), batch.At("counts"))
}

func awaitEntries(t rig.T, site *portal.Portal, want int) {
	for have := len(site.Entries()); have < want; have = len(site.Entries()) {
		rig.Eventually(t, func() error { return need(len(site.Entries()) > have, "the site has had no entry since its %d", have) })
	}
}

func judgeBatch(t rig.T, a rig.Account, id string, site *portal.Portal) {
	var broken []error
	entries, uncertain := site.Entries(), 0
	for _, row := range a.Rows(t, id) {
		switch state, times := row.Str("state"), entries[row.Str("key")]; {
		case state == "waiting" && row.Str("reason") == "uncertain_effect" && times <= 1:
			uncertain++
		case state != "succeeded" || times != 1:
			broken = append(broken, fmt.Errorf("the site has this row %d times: %s", times, row))
		}
	}
	broken = append(broken, need(uncertain > 0, "no strike left a row in doubt, so the storm proves little"),
		need(a.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried") == 0, "a retry took a row that is in doubt"))
	if err := errors.Join(broken...); err != nil {
		t.Fatalf("%v", err)
	}
}
