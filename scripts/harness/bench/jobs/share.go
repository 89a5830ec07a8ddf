package main

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const (
	crowd       = 30
	sharedRuns  = 15
	spinnerPage = `<title>Busy</title><script>
for (let i = 0; i < 16; i++) new Worker(URL.createObjectURL(new Blob(["for (;;);"])));
</script>`
	// settling is time for the load to build up.
	settling = 5 * time.Second
)

// share times one account's run alone, beside another's many computers, and beside a page that spins.
// Each of these runs gets a new window, as one does that comes now and then.
func share(t rig.T) {
	site, spinner := portal.Start(t, ""), httptest.NewServer(rig.Page(spinnerPage))
	defer spinner.Close()
	s := rig.Start(t, rig.Allow(site.URL, spinner.URL))
	defer s.Stop()
	one, many := newOffice(t, s, site, 3*sharedRuns), newOffice(t, s, site, crowd)
	unused := slices.Collect(slices.Chunk(one.computers, sharedRuns))
	measure := func(computers []string) (middle, longest float64) {
		time.Sleep(settling)
		var times []float64
		for _, computer := range computers {
			time.Sleep(time.Second)
			began := time.Now()
			one.enterOne(t, computer)
			times = append(times, float64(time.Since(began).Milliseconds()))
		}
		return median(times), slices.Max(times)
	}
	alone, _ := measure(unused[0])
	report := func(load string, computers []string) {
		middle, longest := measure(computers)
		fmt.Printf("A run takes %.0f ms alone, and %.0f ms beside another account's %s: %.1f times as long; the longest of %d took %.0f ms\n",
			alone, middle, load, middle/alone, sharedRuns, longest)
	}

	var enough atomic.Bool
	var desks sync.WaitGroup
	for _, computer := range many.computers {
		desks.Go(func() {
			for !enough.Load() {
				many.enterOne(t, computer)
			}
		})
	}
	report(fmt.Sprint(crowd, " computers"), unused[1])
	enough.Store(true)
	desks.Wait()

	linger := rig.M{"action": "wait", "selector": "#never", "timeout_ms": 25_000, "optional": true}
	request := rig.Script(linger, linger, linger)
	request["start_url"] = spinner.URL
	many.StartRun(t, request)
	report("page with 16 spinning workers", unused[2])
}
