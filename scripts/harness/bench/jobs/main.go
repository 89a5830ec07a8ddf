// Command jobs measures whole jobs: script runs beside plain Playwright, a heavy page beside
// the same Chromium with no gate, what a step leaves on disk, a run beside another account's load, and a soak.
package main

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	only          = flag.String("only", "runs,page,disk,share,soak", "the works to measure")
	rounds        = flag.Int("rounds", 5, "rounds of each work that has a peer")
	runCount      = flag.Int("runs", 40, "script runs in a round")
	computers     = flag.Int("computers", 4, "computers for those runs, and the peer's contexts at once")
	scripts       = flag.Int("scripts", 200, "scripts on the heavy page")
	steps         = flag.Int("steps", 40, "steps whose disk is measured")
	soakRuns      = flag.Int("soak-runs", 5000, "runs in the soak")
	soakComputers = flag.Int("soak-computers", 50, "computers in the soak")
)

func main() {
	flag.Parse()
	works := map[string]func(rig.T){"runs": scriptRuns, "page": heavyPage, "disk": diskForAStep, "share": share, "soak": soak}
	rig.Main(func(t rig.T) int {
		for name := range strings.SplitSeq(*only, ",") {
			if works[name] == nil {
				t.Fatalf("there is no work %q: choose among runs, page, disk, share and soak", name)
			}
			works[name](t)
		}
		return 0
	})
}

func must(t rig.T, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// playwright runs a peer's script, and returns the milliseconds that it prints.
func playwright(t rig.T, script string, args ...any) float64 {
	return number(t, rig.Playwright(t, script, args...).Stdout)
}

func number(t rig.T, text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	must(t, err)
	return value
}

// compare measures both sides in turn, after one round of each that does not count.
func compare(work, peer string, ours, theirs func() float64) {
	var our, their []float64
	for range *rounds + 1 {
		our, their = append(our, ours()), append(their, theirs())
	}
	a, b := median(our[1:]), median(their[1:])
	fmt.Printf("%s, median of %d rounds: ramtrail %.0f ms, %s %.0f ms, ratio %.2f\n", work, *rounds, a, peer, b, a/b)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
