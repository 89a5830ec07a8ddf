// Command scale measures the built binary with a short history and a long one, and under many waiting clients.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	most    = flag.Int("runs", 100_000, "the long history; the short one is a tenth of it")
	pollers = flag.Int("pollers", 2000, "clients that wait at once")
)

const samples = 500

type bench struct {
	t rig.T
	*rig.Server
	// parked is a computer in a pool with no executor, so that its runs stay queued and start no browser.
	parked string
}

func main() {
	flag.Parse()
	rig.Main(func(t rig.T) int {
		b := bench{t: t, Server: rig.Start(t)}
		b.parked = b.Owner.NewComputer(t, rig.M{"label": "Parked", "pool": "nowhere"})
		model := b.Owner.StartRun(t, rig.Script(slices.Repeat([]rig.M{{"action": "snapshot"}}, 3)...))
		b.Owner.AwaitStatus(t, model, "completed")

		b.grow(model, 0, *most/10)
		short := b.requests(*most / 10)
		b.grow(model, *most/10, *most)
		long := b.requests(*most)
		fmt.Printf("| Median, in ms | %d runs | %d runs | Growth |\n|---|---|---|---|\n", *most/10, *most)
		for i, name := range []string{"Create", "Get", "Filtered list page", "Event poll"} {
			fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", name, short[i], long[i], long[i]/short[i])
		}
		fmt.Printf("\nMemory of the Go process after those requests: %d MB\n", b.megabytes())
		fmt.Printf("Idle: %.1f%% of a core\n", b.load(20*time.Second))
		b.Kill()
		fmt.Printf("Start-up after kill -9: %.2f s\n", b.startUp())
		b.Stop()
		fmt.Printf("Start-up after SIGTERM: %.2f s\n", b.startUp())
		b.wake()
		b.Stop()
		fmt.Printf("On disk: %d bytes a run\n", b.bytes()/int64(*most))
		b.upgrade()
		for _, command := range [][]string{{"audit", "verify", "--json"}, {"rebuild", "--json"}} {
			report := b.CLI(t, command...).Want(t, 0).JSON(t)
			fmt.Printf("%s: %d commits, %.0f a second\n", command[len(command)-2], report.Int("commits"), float64(report.Int("commits"))/report.At("seconds").Value.(float64))
		}
		return 0
	})
}

func (b bench) check(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

func (b bench) park() string {
	request := rig.Script(rig.M{"action": "snapshot"})
	request["computer_id"] = b.parked
	return b.Owner.StartRun(b.t, request)
}

// requests gives the median milliseconds of a create, a get, a list page and an event poll, on runs from all over the history.
func (b bench) requests(runs int) (medians [4]float64) {
	var times [4][]time.Duration
	old := func() string { return "/api/runs/" + run.ID(b.Owner.ID, seedKey(rand.N(runs))) }
	for range samples {
		var id string
		for i, request := range []func(){
			func() { id = b.park() },
			func() { b.Owner.Get(b.t, old()).OK(b.t) },
			func() { b.Owner.Get(b.t, "/api/runs?status=completed&computer_id="+b.Owner.ComputerID).OK(b.t) },
			func() { b.Owner.Get(b.t, old()+"/events?after=3").OK(b.t) },
		} {
			began := time.Now()
			request()
			if times[i] = append(times[i], time.Since(began)); i == 0 {
				b.Owner.Post(b.t, "/api/runs/"+id+"/cancel", nil).OK(b.t)
				b.Owner.AwaitStatus(b.t, id, "cancelled")
			}
		}
	}
	for i := range times {
		medians[i] = percentile(times[i], 50)
	}
	return medians
}

func percentile(times []time.Duration, p int) (milliseconds float64) {
	return slices.Sorted(slices.Values(times))[len(times)*p/100].Seconds() * 1000
}

func (b bench) startUp() (seconds float64) {
	began := time.Now()
	b.Start(b.t)
	return time.Since(began).Seconds()
}

func (b bench) process() *process.Process { return &process.Process{Pid: int32(b.PID())} }

func (b bench) megabytes() uint64 {
	memory, err := b.process().MemoryInfo()
	b.check(err)
	return memory.RSS >> 20
}

// load is the percentage of a core that the Go process uses over some time.
func (b bench) load(over time.Duration) float64 {
	percent, err := b.process().Percent(over)
	b.check(err)
	return percent
}

func (b bench) bytes() (total int64) {
	b.check(filepath.Walk(b.Data, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return err
	}))
	return total
}
