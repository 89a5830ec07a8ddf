package main

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// office is an account with several computers, each of which enters references into the portal.
type office struct {
	rig.Account
	site      *portal.Portal
	computers []string
	webhook   string
}

func newOffice(t rig.T, s *rig.Server, site *portal.Portal, computers int) office {
	o := office{Account: s.NewAccount(t), site: site}
	for i := range computers {
		o.computers = append(o.computers, o.NewComputer(t, rig.M{"label": fmt.Sprint("Desk ", i)}))
	}
	return o
}

// enter does the steps of the peer's script so many times, one run at a time on each computer. Ended hears how many have ended.
func (o office) enter(t rig.T, runs int, ended func(n int)) {
	var taken, done atomic.Int64
	var desks sync.WaitGroup
	for _, computer := range o.computers {
		desks.Go(func() {
			for taken.Add(1) <= int64(runs) {
				o.enterOne(t, computer)
				ended(int(done.Add(1)))
			}
		})
	}
	desks.Wait()
}

func (o office) enterOne(t rig.T, computer string) {
	reference := rig.Unique("r")
	request := rig.Script(
		rig.M{"action": "fill", "label": "Reference", "value": reference}, rig.M{"action": "fill", "label": "Note", "value": ""},
		rig.M{"action": "click", "role": "button", "name": "Save"}, rig.M{"action": "extract", "selector": "#receipt", "as": "receipt"})
	request["computer_id"], request["idempotency_key"], request["webhook_url"] = computer, reference, o.webhook
	request["start_url"], request["allow_mutations"] = o.site.URL+"/entry", true
	id := o.Post(t, "/api/runs", request).Want(t, http.StatusCreated).Str("run.id")
	rig.Equal(t, "the receipt", o.AwaitStatus(t, id, "completed").Str("result.data.receipt"), "Saved "+reference)
}

// scriptRuns times runs that open, fill and submit. Neither side's start-up counts.
func scriptRuns(t rig.T) {
	site := portal.Start(t, "")
	s := rig.Start(t, rig.Allow(site.URL))
	defer s.Stop()
	o := newOffice(t, s, site, *computers)
	compare(fmt.Sprintf("%d script runs on %d computers", *runCount, *computers), "Playwright", func() float64 {
		began := time.Now()
		o.enter(t, *runCount, func(int) {})
		return float64(time.Since(began).Milliseconds())
	}, func() float64 { return playwright(t, "rows.js", site.URL, *runCount, *computers) })
}
