// Command batches measures how soon a large batch is accepted, what a row costs
// early and late in a long one, and rows a second beside a plain Playwright script.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	only        = flag.String("only", "", "one of accept, peer and growth")
	long        = flag.Int("rows", 10_000, "the row whose cost is compared with row 100")
	sample      = flag.Int("sample", 200, "rows in each round beside the peer")
	concurrency = flag.Int("concurrency", 4, "rows side by side")
)

const (
	largest = 100_000
	rounds  = 3
	// window is how many rows are timed around row 100, and around the late one.
	window = 100
)

type bench struct {
	t rig.T
	*rig.Server
	site *portal.Portal
}

func main() {
	flag.Parse()
	rig.Main(func(t rig.T) int {
		b := bench{t: t, site: portal.Start(t, "")}
		b.Server = rig.Start(t, rig.Allow(b.site.URL))
		for _, work := range []struct {
			name    string
			measure func()
		}{{"accept", func() { b.accept("short", 0); b.accept("long (50 MB)", 480) }}, {"peer", b.besidePeer}, {"growth", b.growth}} {
			if *only == "" || *only == work.name {
				work.measure()
			}
		}
		return 0
	})
}

func (b bench) besidePeer() {
	var ours, theirs []float64
	for range rounds {
		ours = append(ours, rate(b.timed(*sample, func() { b.enter(*sample) })))
		theirs = append(theirs, rate(b.timed(*sample, func() { rig.Playwright(b.t, "rows.js", b.site.URL, *sample, *concurrency) })))
	}
	fmt.Printf("Rows a second at concurrency %d, median of %d rounds: ramtrail %.2f, Playwright %.2f\n", *concurrency, rounds, median(ours), median(theirs))
}

func (b bench) growth() {
	times := b.timed(*long+window/2, func() { b.enter(*long + window/2) })
	early, late := 1000/rate(times[window/2:window*3/2]), 1000/rate(times[len(times)-window:])
	fmt.Printf("A row takes %.1f ms at row 100 and %.1f ms at row %d: %.2f times as long\n", early, late, *long, late/early)
}

// accept times the largest batch on a fresh process, and reads all its results.
func (b bench) accept(kind string, padding int) {
	b.Restart(b.t)
	var body strings.Builder
	fmt.Fprintf(&body, `{"idempotency_key": %q, "paused": true, "key": "reference", "run": %s, "rows": [`, rig.Unique("large"), rig.JSON{Value: b.site.Run(b.Owner)})
	for i := range largest {
		fmt.Fprintf(&body, `%s{"reference": "r%d", "note": "%s"}`, strings.Repeat(",", min(i, 1)), i, strings.Repeat("n", padding))
	}
	body.WriteString("]}")
	began := time.Now()
	id := b.Owner.Post(b.t, "/api/batches", body.String()).OK(b.t).Str("batch.id")
	took := time.Since(began)
	b.Owner.Get(b.t, "/api/batches/"+id+"/results.csv").OK(b.t)
	b.Owner.Post(b.t, "/api/batches/"+id+"/cancel", nil).OK(b.t)
	fmt.Printf("%d %s rows: accepted in %.2f s; the server's peak memory, with their results read, is %d MB\n", largest, kind, took.Seconds(), b.peakMegabytes())
}

func (b bench) peakMegabytes() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", b.PID()))
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if peak == nil {
		b.t.Fatalf("the server's peak memory cannot be read: %v", err)
	}
	kilobytes, _ := strconv.Atoi(string(peak[1])) // it is digits
	return kilobytes >> 10
}

// timed returns when the site got each entry of some work, so that neither side's start-up counts.
func (b bench) timed(want int, work func()) (times []time.Time) {
	var mu sync.Mutex
	b.site.Hook(portal.Hooks{Entry: func(string) { mu.Lock(); defer mu.Unlock(); times = append(times, time.Now()) }})
	work()
	mu.Lock()
	defer mu.Unlock()
	rig.Equal(b.t, "the entries", len(times), want)
	return times
}

func (b bench) enter(rows int) {
	id := b.Owner.StartBatch(b.t, b.site.Run(b.Owner), portal.Rows(rows, nil), rig.M{"concurrency": *concurrency})
	rig.Equal(b.t, "the rows that succeeded", b.Owner.AwaitBatch(b.t, id, "completed").Int("counts.succeeded"), rows)
}

// rate is entries a second.
func rate(times []time.Time) float64 {
	return float64(len(times)-1) / times[len(times)-1].Sub(times[0]).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
