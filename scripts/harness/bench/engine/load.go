package main

// The peers' program links to this file, so that one loop times every engine.

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	steps   = 20
	crowd   = 64
	warmUp  = time.Second
	stretch = 4 * time.Second
)

// payload is what every step returns, and its engine stores.
var payload = strings.Repeat("x", 400)

// timing is what one engine did.
type timing struct {
	// StepMS is the median time of a whole run, alone, over its steps.
	StepMS float64 `json:"step_ms"`
	// StepsPerSecond is with a crowd of runs at once.
	StepsPerSecond float64 `json:"steps_per_second"`
}

// report times run, which must do one whole run for a client, and prints the timing as JSON.
func report(run func(client int) error) {
	press(run, 1, warmUp)
	alone, _ := press(run, 1, stretch)
	press(run, crowd, warmUp)
	together, took := press(run, crowd, stretch)
	check(json.NewEncoder(os.Stdout).Encode(timing{
		StepMS:         milliseconds(median(alone)) / steps,
		StepsPerSecond: float64(len(together)*steps) / took.Seconds(),
	}))
}

// press has each client start one run after another for so long, and waits for the last to end.
func press(run func(client int) error, clients int, length time.Duration) (runs []time.Duration, took time.Duration) {
	var mu sync.Mutex
	var all sync.WaitGroup
	began := time.Now()
	for client := range clients {
		all.Go(func() {
			for start := time.Now(); start.Sub(began) < length; start = time.Now() {
				check(run(client))
				mu.Lock()
				runs = append(runs, time.Since(start))
				mu.Unlock()
			}
		})
	}
	all.Wait()
	return runs, time.Since(began)
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
