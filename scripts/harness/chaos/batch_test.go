package chaos_test

import (
	"flag"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/chaos"
	"github.com/ramtrail/ramtrail/scripts/harness/cluster"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/streams"
)

var (
	rows       = flag.Int("rows", 40, "how many rows a batch enters")
	batchKills = flag.Int("batch-kills", 5, "how many processes to kill under that batch")
)

func TestABatchEntersNoRowTwice(t *testing.T) {
	chaos.RunBatch(t, chaos.BatchPlan{Rows: *rows, Strikes: *batchKills, Concurrency: 3}, func(options ...rig.Option) chaos.Deployment {
		server := rig.Start(t, options...)
		whole := chaos.Kill(server.Process)
		return chaos.Deployment{Gateways: []*rig.Server{server}, Faults: []chaos.Fault{whole, whole, chaos.KillChild(server.Process), whole, whole}}
	})
}

// both deals a fault to each copy of a service at once, so that it hits whichever has the work.
func both(name string, copies []*rig.Server) chaos.Fault {
	first, second := chaos.Kill(copies[0].Process), chaos.Kill(copies[1].Process)
	return chaos.Fault{Name: name, Strike: func(t rig.T) { first.Strike(t); second.Strike(t) }, Mend: func(t rig.T) { first.Mend(t); second.Mend(t) }}
}

func TestABatchOnAClusterEntersNoRowTwice(t *testing.T) {
	chaos.RunBatch(t, chaos.BatchPlan{Rows: *rows * 3 / 5, Strikes: *batchKills * 3 / 5, Concurrency: 3}, func(options ...rig.Option) chaos.Deployment {
		c := cluster.Start(t, options...)
		return chaos.Deployment{Gateways: c.Gateways, Faults: []chaos.Fault{
			both("kill -9 the executors", c.Executors),
			both("kill -9 the schedulers", c.Schedulers),
			anew("kill -9 the NATS leader", func(t rig.T) chaos.Fault {
				c.NATS.AwaitHealthy(t)
				return chaos.Kill(c.NATS.Leader(t, streams.Accounts))
			}),
			inTurn("kill -9 a scheduler", c.Schedulers, chaos.Kill),
		}}
	})
}
