package chaos_test

import (
	"flag"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/chaos"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var kills = flag.Int("kills", 15, "how many processes to kill")

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

func TestKillsRepeatNoOrderAndLoseNothing(t *testing.T) {
	var server *rig.Server
	report := chaos.Run(t, chaos.Plan{Strikes: *kills, Customers: 4, ProbeEvery: 7}, func(options ...rig.Option) chaos.Deployment {
		server = rig.Start(t, options...)
		whole, child := chaos.Kill(server.Process), chaos.KillChild(server.Process)
		return chaos.Deployment{Gateways: []*rig.Server{server}, Faults: []chaos.Fault{whole, whole, whole, whole, child}}
	})
	if report.MidWrite < *kills/10 || report.Endings["approval"] == 0 {
		t.Error("too few kills fell into a write, or no repeated order was held, so the storm proves little")
	}
}
