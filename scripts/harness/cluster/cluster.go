// Package cluster runs the topology of docker-compose.yml as plain processes:
// three NATS nodes, PostgreSQL, and two copies of each service.
package cluster

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ramtrail/ramtrail/internal/dev/postgrestest"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const copies = 2

// Cluster is a running installation. Each process has a data folder of its own, as on separate hosts.
type Cluster struct {
	NATS     *NATS
	Postgres *postgrestest.Server
	// The first gateway has the admin key. The URL of any other service serves its /readyz and /metrics.
	Gateways, Schedulers, Executors, Projectors []*rig.Server
	// Settings are what every process shares, and what an operator's command needs.
	Settings map[string]string
}

// Start starts a cluster whose services have these options, and waits until all of it is ready.
func Start(t rig.T, options ...rig.Option) *Cluster {
	t.Helper()
	c := New(t, options...)
	c.Serve(t)
	return c
}

// New starts NATS and PostgreSQL, and prepares the services without starting them.
func New(t rig.T, options ...rig.Option) *Cluster {
	t.Helper()
	c := &Cluster{Postgres: postgrestest.Start(t), NATS: StartNATS(t)}
	c.Settings = c.NATS.Settings("ramtrail")
	c.Settings["RAM_MASTER_KEY"], c.Settings["RAM_DATABASE_URL"] = vault.NewKey(), c.Postgres.URL
	for _, option := range options {
		option(c.Settings)
	}
	prepare := func(service string) (servers []*rig.Server) {
		for i := range copies {
			server := rig.New(t, func(env map[string]string) {
				maps.Copy(env, c.Settings)
				if env["RAM_SERVICES"] = service; service != "gateway" {
					env["RAM_METRICS_LISTEN"] = env["RAM_LISTEN"]
				}
				if service == "browser-executor" {
					delete(env, "RAM_DATABASE_URL")
				}
			})
			server.Name = fmt.Sprintf("%s-%d", service, i+1)
			servers = append(servers, server)
		}
		return servers
	}
	c.Projectors, c.Executors, c.Schedulers, c.Gateways = prepare("projector"), prepare("browser-executor"), prepare("scheduler"), prepare("gateway")
	return c
}

// Serve starts the services all at once, but for the second gateway: the first is to make the owner.
func (c *Cluster) Serve(t rig.T) {
	t.Helper()
	for _, server := range slices.Concat(c.Projectors, c.Executors, c.Schedulers) {
		server.Spawn(t)
	}
	c.Gateways[0].Start(t)
	c.Gateways[1].Spawn(t)
	c.AwaitReady(t)
}

// Services lists every copy of every service.
func (c *Cluster) Services() []*rig.Server {
	return slices.Concat(c.Gateways, c.Schedulers, c.Executors, c.Projectors)
}

// AwaitReady waits until every service is ready.
func (c *Cluster) AwaitReady(t rig.T) {
	t.Helper()
	for _, server := range c.Services() {
		server.AwaitReady(t)
	}
}

// CLI runs a command of the binary as the cluster's operator.
func (c *Cluster) CLI(t rig.T, args ...string) rig.Output {
	t.Helper()
	return rig.Run(t, rig.Command(t, c.Settings, args...))
}
