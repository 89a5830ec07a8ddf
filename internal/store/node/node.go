// Package node opens what every service of one process shares: the data
// folder, NATS, the log, the master key, presence, metrics and health.
package node

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/shirou/gopsutil/v4/disk"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/heap"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/broker"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Node is one serving process.
type Node struct {
	*Store
	Settings settings.Settings
	// Boot is this process's id. It is new at each start.
	Boot     string
	Logger   *slog.Logger
	Presence *presence.Roll
	Metrics  *prometheus.Registry
	Health   *Health
	// Ports lists the ports that this process listens on, which no page may reach.
	Ports *Ports
	// GatewayURL is the address that this process's gateway listens on. The gateway sets it before it is ready.
	GatewayURL string
	// SignInLink is set by a gateway that has just made the owner's first keys. It is kept out of the log.
	SignInLink string

	stop    context.CancelFunc
	cancels cancels
}

// Open starts or joins an installation, making whatever it lacks.
func Open(ctx context.Context, s settings.Settings, logger *slog.Logger) (*Node, error) {
	heap.LimitGarbage()
	store, err := newStore(s.Storage, func(dir string) (*vault.Vault, error) {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("make the data folder: %w", err)
		}
		return vault.LoadOrCreate(dir)
	})
	if err != nil {
		return nil, err
	}
	if err := store.embed(s.Storage, logger); err != nil {
		return nil, err
	}
	if err := store.connect(s.Storage, logger); err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	n := &Node{
		Store: store, Settings: s, Boot: RandomID("boot"), Logger: logger,
		Metrics: prometheus.NewRegistry(), Health: &Health{}, Ports: &Ports{}, stop: stop,
	}
	if err := n.join(ctx, life); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Node) join(ctx, life context.Context) error {
	replicas := broker.Replicas(n.Conn, n.Settings.Storage)
	if !n.Embedded() && replicas == 1 {
		n.Logger.Warn("this NATS keeps one copy of each stream: unless it has 'sync_interval: always', a power cut can lose what was acknowledged")
	}
	if err := broker.Ensure(ctx, n.JS, replicas); err != nil {
		return err
	}
	if err := n.OpenLog(ctx); err != nil {
		return err
	}
	if err := n.registerSigners(ctx); err != nil {
		return err
	}
	err := n.commitKeptCancels(ctx)
	if err != nil {
		return err
	}
	if n.Presence, err = presence.Open(life, n.JS); err != nil {
		return err
	}
	n.Ports.AddURLs(append(n.Conn.Servers(), n.NATSURL, n.Settings.DatabaseURL)...)
	n.Metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	n.Health.Add("nats", func(ctx context.Context) error {
		if !n.Conn.IsConnected() {
			return errors.New("not connected")
		}
		_, _, err := n.Log.Last(ctx, streams.Installation)
		return err
	})
	n.Health.Add("disk", func(context.Context) error { return n.Room() })
	return nil
}

// Actor is a service of this process, as the author of a commit.
func (n *Node) Actor(service string) fact.Actor { return fact.Service(service, n.Boot) }

// Room returns fault.StorageFull while the embedded streams' disk is nearly
// full. Ask before taking on new work: what is left is for work under way.
func (n *Node) Room() error {
	if !n.Embedded() {
		return nil
	}
	usage, err := disk.Usage(n.Folder)
	if err != nil {
		return fmt.Errorf("measure the data folder's disk: %w", err)
	}
	if free := usage.Free >> 20; free < n.Settings.MinFreeMB {
		return fault.New(fault.StorageFull, "the disk is full: %d MB are free, and new work needs %d (RAM_MIN_FREE_MB)", free, n.Settings.MinFreeMB)
	}
	return nil
}

// Close ends the node. Stop its services first.
func (n *Node) Close() {
	n.stop()
	n.cancels.close()
	n.Store.Close()
}

// RandomID returns a new id that is safe in a subject and a URL.
func RandomID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()) }
