// Package session holds an executor's browser sessions: it opens them, lends
// each to one action at a time, saves their logins and ends them.
package session

import (
	"context"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/turns"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/window"
)

// Host is what all of an executor's sessions share.
type Host struct {
	*node.Node
	Actor   fact.Actor
	Logger  *slog.Logger
	Windows *window.Pools
	Turns   *turns.Turns
	Ledgers *ledger.Set
	// Life outlasts the service's context, so that work in flight can finish.
	Life context.Context
	// Background counts what must end before the service does, besides actions.
	Background sync.WaitGroup

	limits   settings.Browser
	metrics  metrics
	sessions *table
	gauge    gauge
	// pageStopped is when a page was last stopped for its memory.
	pageStopped atomic.Pointer[time.Time]
}

// NewHost makes a host with no sessions. Its Chromium starts with Windows.Run.
func NewHost(life context.Context, n *node.Node) (*Host, error) {
	s := n.Settings.Browser
	gates, err := gate.New(gate.Options{Allow: s.EgressAllow, Passthrough: s.Passthrough, Proxy: s.Proxy, NoProxy: s.NoProxy, Own: n.Ports.Has})
	if err != nil {
		return nil, err
	}
	h := &Host{Node: n, Actor: n.Actor(presence.Executor), Logger: n.Logger.With("service", presence.Executor), Life: life, limits: s, sessions: newTable()}
	h.Windows = window.NewPools(life, window.NewPool(gates, s.Chromium, h.Logger), s.BrowserPerAccount)
	h.Turns, h.Ledgers = turns.New(runtime.GOMAXPROCS(0)), ledger.NewSet(life, n.Log, h.Actor, h.Logger)
	h.metrics = newMetrics(h)
	h.gauge.ceiling, err = capacity.Ceiling(capacity.Use{MemoryMB: s.BrowserMemoryMB, Threads: s.BrowserThreads})
	return h, err
}

// Count is how many sessions are open.
func (h *Host) Count() int { return len(h.sessions.all()) }

// CloseAll saves what the sessions have signed in to, and ends them.
func (h *Host) CloseAll() {
	var closing sync.WaitGroup
	for _, s := range h.sessions.all() {
		closing.Go(func() {
			s.SaveLogins()
			s.End(fault.New(fault.SessionUnavailable, "the browser's executor was stopped"))
			<-s.quiet
		})
	}
	closing.Wait()
	h.sessions.ending.Wait()
}

// Panicked logs a panic with its stack, and returns the error that stands for it.
func (h *Host) Panicked(value any, where ...any) *fault.Error {
	h.Logger.Error("a session is set aside after a panic", append(where, "panic", value, "stack", string(debug.Stack()))...)
	return fault.New(fault.BrowserDisconnected, "the executor failed inside this session; its log has the details")
}
