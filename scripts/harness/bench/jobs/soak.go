package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const (
	// readings is how often the server is looked at. The first tenth is its warm-up.
	readings = 50
	// mostGrowth is how far a level measure may end above where it began.
	mostGrowth  = 1.25
	leastJudged = 1000
)

var gauges = []struct {
	name, metric string
	unit         float64
}{{"MB of memory", "process_resident_memory_bytes", 1 << 20}, {"goroutines", "go_goroutines", 1}, {"open files", "process_open_fds", 1}}

// soak does many runs whose webhooks go to a receiver that never answers, and fails unless the server stays level.
func soak(t rig.T) {
	site := portal.Start(t, "")
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the sender has left
		<-r.Context().Done()
	}))
	defer receiver.Close()
	s := rig.Start(t, rig.Allow(site.URL, receiver.URL))
	defer s.Stop()
	o := newOffice(t, s, site, *soakComputers)
	o.webhook = receiver.URL

	var mu sync.Mutex
	series := make([][]float64, len(gauges))
	o.enter(t, *soakRuns, func(ended int) {
		if ended < *soakRuns/10 || ended%max(*soakRuns/readings, 1) != 0 {
			return
		}
		metrics := s.Client("").Get(t, "/metrics").OK(t).Body
		mu.Lock()
		defer mu.Unlock()
		for i, g := range gauges {
			found := regexp.MustCompile(`(?m)^` + g.metric + ` (\S+)$`).FindSubmatch(metrics)
			if found == nil {
				t.Fatalf("/metrics has no %s", g.metric)
			}
			series[i] = append(series[i], number(t, string(found[1]))/g.unit)
		}
	})
	rig.Equal(t, "references that the site has", len(site.Entries()), *soakRuns)

	fmt.Printf("%d runs on %d computers ended, with a receiver that hangs. From run %d on, by the median of the first and of the last fifth of the readings:\n",
		*soakRuns, *soakComputers, *soakRuns/10)
	var growing []string
	for i, g := range gauges {
		fifth := max(len(series[i])/5, 1)
		first, last := median(series[i][:fifth]), median(series[i][len(series[i])-fifth:])
		fmt.Printf("  %s: %.0f, then %.0f; the most was %.0f\n", g.name, first, last, slices.Max(series[i]))
		if last > first*mostGrowth {
			growing = append(growing, g.name)
		}
	}
	if *soakRuns < leastJudged {
		fmt.Println("  So few runs are all warm-up, and say nothing of whether it stays level.")
	} else if growing != nil {
		t.Fatalf("not level: %q", growing)
	}
}
