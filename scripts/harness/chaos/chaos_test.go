package chaos_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/chaos"
	"github.com/ramtrail/ramtrail/scripts/harness/cluster"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/streams"
)

var (
	kills   = flag.Int("kills", 15, "how many processes to kill")
	strikes = flag.Int("strikes", 7, "how many faults to deal a cluster")
)

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

func TestKillsRepeatNoOrderAndLoseNothing(t *testing.T) {
	var server *rig.Server
	report := chaos.Run(t, chaos.Plan{Strikes: *kills, Customers: 4, ProbeEvery: 7}, func(options ...rig.Option) chaos.Deployment {
		server = rig.Start(t, options...)
		whole, child := chaos.Kill(server.Process), chaos.KillChild(server.Process)
		return chaos.Deployment{Gateways: []*rig.Server{server}, Faults: []chaos.Fault{whole, whole, whole, whole, child}}
	})
	if report.MidWrite < *kills/10 || report.Endings["approval"] == 0 || len(report.AtYes) < 3 {
		t.Error("too few kills fell into a write or an approval, or no repeated order was held, so the storm proves little")
	}
}

// lease is how long a silent process stays in presence.
const lease = 10 * time.Second

// inTurn deals a fault to each copy of a service, one strike after another.
func inTurn(name string, copies []*rig.Server, fault func(*rig.Process) chaos.Fault) chaos.Fault {
	return anew(name, func(rig.T) chaos.Fault {
		slices.Reverse(copies)
		return fault(copies[0].Process)
	})
}

// anew picks a fault's victim at each strike.
func anew(name string, pick func(rig.T) chaos.Fault) chaos.Fault {
	var fault chaos.Fault
	return chaos.Fault{Name: name, Strike: func(t rig.T) { fault = pick(t); fault.Strike(t) }, Mend: func(t rig.T) { fault.Mend(t) }}
}

func TestAClusterKeepsThePromises(t *testing.T) {
	var c *cluster.Cluster
	chaos.Run(t, chaos.Plan{Strikes: *strikes, Customers: 3, ProbeEvery: 1}, func(options ...rig.Option) chaos.Deployment {
		c = cluster.Start(t, options...)
		freeze := func(p *rig.Process) chaos.Fault { return chaos.Freeze(p, lease+5*time.Second) }
		return chaos.Deployment{Gateways: c.Gateways, Faults: []chaos.Fault{
			inTurn("kill -9 an executor", c.Executors, chaos.Kill),
			inTurn("kill -9 a gateway", slices.Clone(c.Gateways), chaos.Kill),
			inTurn("kill -9 a scheduler", c.Schedulers, chaos.Kill),
			anew("kill -9 the NATS leader", func(t rig.T) chaos.Fault {
				c.NATS.AwaitHealthy(t)
				return chaos.Kill(c.NATS.Leader(t, []string{streams.Runs, streams.Actions}[time.Now().Unix()%2]))
			}),
			inTurn("kill -9 a projector", c.Projectors, chaos.Kill),
			{Name: "restart PostgreSQL", Strike: func(rig.T) { c.Postgres.Stop() }, Mend: func(rig.T) { c.Postgres.Start() }},
			inTurn("freeze a scheduler", c.Schedulers, freeze),
		}}
	})

	c.AwaitReady(t)
	a := c.Gateways[0].NewAccount(t)
	for range 10 {
		key, id := a.NewKey(t, rig.M{"purpose": "runner"})
		other := c.Gateways[1].Client(key.Key)
		run := a.StartRun(t, rig.Script(rig.M{"action": "snapshot"}))
		rig.Equal(t, "the newest run through the other gateway", other.Get(t, "/api/runs?limit=1").OK(t).Str("runs.0.id"), run)
		c.Gateways[0].Admin.Delete(t, "/api/admin/keys/"+id).OK(t)
		other.Get(t, "/api/runs").Want(t, 401)
	}
	rig.Run(t, rig.Command(t, c.NATS.Settings("auditor"), "audit", "verify")).Want(t, 0)
	// The others go on around a damaged replica or a history that is set aside, so only the logs tell.
	for _, node := range c.NATS.Nodes {
		rig.Lacks(t, node.Log(), "Critical write error", "Stream create failed")
	}
	for _, service := range c.Services() {
		rig.Lacks(t, service.Log(), "history is broken")
	}
}
