// Command cluster runs a cluster as plain processes until it is interrupted, and then removes its data.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/cluster"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// passedOn are the beginnings of the variables that the services take from this process.
var passedOn = []string{"RAM_BRAIN_", "RAM_GOOGLE_", "RAM_EGRESS_ALLOW", "RAM_LOG_"}

func main() {
	rig.Main(func(t rig.T) int {
		t.Logf("Starting three NATS nodes, PostgreSQL and two copies of each service…")
		c := cluster.Start(t, func(env map[string]string) {
			for _, entry := range os.Environ() {
				if slices.ContainsFunc(passedOn, func(prefix string) bool { return strings.HasPrefix(entry, prefix) }) {
					name, value, _ := strings.Cut(entry, "=")
					env[name] = value
				}
			}
		})
		for _, node := range c.NATS.Nodes {
			fmt.Printf("%-19s pid %-8d %-23s %s\n", node.Name, node.PID(), "", node.LogFile())
		}
		for _, server := range c.Services() {
			fmt.Printf("%-19s pid %-8d %-23s %s\n", server.Name, server.PID(), server.URL, server.LogFile())
		}
		settings := maps.Clone(c.Settings)
		settings["RAM_DATA"] = c.Gateways[0].Data
		var exports strings.Builder
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			fmt.Fprintf(&exports, "export %s='%s'\n", name, strings.ReplaceAll(settings[name], "'", `'\''`))
		}
		file := c.Gateways[0].Data + "/env.sh"
		if err := os.WriteFile(file, []byte(exports.String()), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
		fmt.Printf("\nThe cluster is ready. In another shell:\n\n    . %s\n    bin/ramtrail runs list\n    bin/ramtrail audit verify\n\nCtrl-C stops it and removes its data.\n", file)
		select {}
	})
}
