// Command engine times durable steps on ramtrail and its peers, in turns, and
// prints the medians. `make bench-engine` fetches the peers and runs it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime/pprof"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	peers    = flag.String("peers", "", "the program in scripts/peers/engines")
	restate  = flag.String("restate", "restate-server", "Restate's server")
	temporal = flag.String("temporal", "temporal", "Temporal's command line")
	rounds   = flag.Int("rounds", 3, "how often each engine is timed")
	output   = flag.String("json", "", "a file to write the figures to")
	profile  = flag.String("cpuprofile", "", "with the arguments WHAT FOLDER, a file to write a profile to")
)

type contestant struct {
	name string
	// own names one of this program's subjects. A peer has start instead.
	own   string
	start func(rig.T) (args []string, stop func())
}

var contestants = []contestant{
	{name: "ramtrail", own: "steps"},
	{name: "DBOS", start: startPostgres},
	{name: "Restate", start: startRestate},
	{name: "Temporal (development server)", start: startTemporal},
	{name: "bare synced append", own: "appends"},
	{name: "ramtrail, as a browser action", own: "actions"},
}

// figure is one row of a benchmark's JSON.
type figure struct {
	Work   string             `json:"work"`
	Unit   string             `json:"unit"`
	Values map[string]float64 `json:"values"`
}

func main() {
	if flag.Parse(); own[flag.Arg(0)] == nil {
		rig.Main(compare)
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		check(err)
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	own[flag.Arg(0)](flag.Arg(1))
}

func compare(t rig.T) int {
	alone, together := map[string][]float64{}, map[string][]float64{}
	for round := range *rounds {
		for _, c := range contestants {
			var took timing
			c.measure(t, &took)
			t.Logf("round %d, %s: %+v", round+1, c.name, took)
			alone[c.name], together[c.name] = append(alone[c.name], took.StepMS), append(together[c.name], took.StepsPerSecond)
		}
	}
	step, rate := figure{"One step, alone", "ms", map[string]float64{}}, figure{"Steps a second, 64 runs at once", "steps/s", map[string]float64{}}
	fmt.Printf("| Engine | %s (ms) | %s |\n|---|---|---|\n", step.Work, rate.Work)
	for _, c := range contestants {
		step.Values[c.name], rate.Values[c.name] = median(alone[c.name]), median(together[c.name])
		fmt.Printf("| %s | %.2f | %.0f |\n", c.name, step.Values[c.name], rate.Values[c.name])
	}
	fmt.Printf("| ramtrail over the faster peer | %.2f | %.2f |\n",
		step.Values["ramtrail"]/min(step.Values["DBOS"], step.Values["Restate"]), rate.Values["ramtrail"]/max(rate.Values["DBOS"], rate.Values["Restate"]))
	var cost earlyAndLate
	contestant{own: "growth"}.measure(t, &cost)
	fmt.Printf("\nStep 10 takes %.2f ms and step 500 takes %.2f ms: %.2f times.\n", cost.EarlyMS, cost.LateMS, cost.LateMS/cost.EarlyMS)
	if *output != "" {
		text, err := json.MarshalIndent([]figure{step, rate}, "", " ")
		check(err)
		check(os.WriteFile(*output, text, 0o600))
	}
	return 0
}

// measure runs a contestant on an empty store, in a process of its own.
func (c contestant) measure(t rig.T, into any) {
	command := exec.Command(os.Args[0], c.own, rig.TempDir(t))
	if c.start != nil {
		args, stop := c.start(t)
		defer stop()
		command = exec.Command(*peers, args...)
	}
	rig.Run(t, command).Want(t, 0).JSON(t).Decode(t, into)
}
