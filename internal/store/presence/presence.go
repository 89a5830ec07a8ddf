// Package presence tells which processes are alive.
//
// It is a hint for when to give up on a process, never a proof: safety rests
// on guarded appends, so a wrong answer costs time or a session and no more.
package presence

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	heartbeat = streams.PresenceTTL / 5
	prefix    = "$KV." + streams.Presence + "."
)

// The services, as members and settings name them.
const (
	Gateway   = "gateway"
	Scheduler = "scheduler"
	Executor  = "browser-executor"
	Projector = "projector"
)

// The members that are no service.
const (
	// Upkeep is a process that could apply retention. The first by boot id does.
	Upkeep = "upkeep"
	// Backup is a command that is making a backup. Nothing is purged meanwhile.
	Backup = "backup"
)

// Member is one service in one process.
type Member struct {
	Service string `json:"service"`
	// Boot is the process's id. It is new at each start.
	Boot string `json:"boot"`
	// Pool is the pool that an executor serves.
	Pool string `json:"pool,omitempty"`
	// Ready says that an executor has a working browser, or that a scheduler has a Brain.
	Ready bool `json:"ready,omitempty"`
	// Models names a scheduler's models, the default first.
	Models []string `json:"models,omitempty"`
}

func (m Member) encoded() []byte {
	value, _ := json.Marshal(m) // strings and a flag
	return value
}

func key(service, boot string) string { return service + "." + boot }

// Roll is the list of live members, kept current in memory.
type Roll struct {
	kv   jetstream.KeyValue
	conn *nats.Conn

	mu    sync.Mutex
	heard hearing
	own   map[string]Member
}

// Open reads the roll and keeps it, and this process's place on it, current until ctx ends.
func Open(ctx context.Context, js jetstream.JetStream) (*Roll, error) {
	r := &Roll{conn: js.Conn(), heard: newHearing(time.Now()), own: map[string]Member{}}
	// Beats are heard on their way into the bucket, so hearing needs no leader and no consumer.
	sub, err := r.conn.Subscribe(prefix+">", func(m *nats.Msg) { r.note(m.Subject, m.Data) })
	if err != nil {
		return nil, fmt.Errorf("watch presence: %w", err)
	}
	stop := func() { _ = sub.Unsubscribe() }
	if err := r.load(ctx, js); err != nil {
		stop()
		return nil, fmt.Errorf("read bucket %s: %w", streams.Presence, err)
	}
	context.AfterFunc(ctx, stop)
	go r.beat(ctx)
	return r, nil
}

func (r *Roll) load(ctx context.Context, js jetstream.JetStream) error {
	err := natsclient.Persist(ctx, func(ctx context.Context) (err error) {
		r.kv, err = js.KeyValue(ctx, streams.Presence)
		return err
	})
	if err != nil {
		return err
	}
	_, err = natsclient.Scan(ctx, js, natsclient.Span{Stream: "KV_" + streams.Presence}, func(m *natsclient.Message) error {
		r.note(m.Subject, m.Data)
		return nil
	})
	return err
}

// note takes a beat, or the empty marker of a deletion.
func (r *Roll) note(subject string, value []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var m Member
	_ = json.Unmarshal(value, &m) // what names no service is a departure
	r.heard.note(strings.TrimPrefix(subject, prefix), m, time.Now())
}

// beat publishes without waiting, since the next beat tries again.
func (r *Roll) beat(ctx context.Context) {
	tick := time.NewTicker(heartbeat)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		r.mu.Lock()
		own := slices.Collect(maps.Values(r.own))
		r.heard.forget(time.Now())
		r.mu.Unlock()
		if len(own) == 0 {
			// The echo tells a process with no member that it can hear.
			_ = r.conn.Publish(prefix+"echo", nil)
		}
		for _, m := range own {
			_ = r.conn.Publish(prefix+key(m.Service, m.Boot), m.encoded())
		}
	}
}

// Announce puts a service of this process on the roll, or changes its entry.
func (r *Roll) Announce(ctx context.Context, m Member) {
	r.mu.Lock()
	r.own[key(m.Service, m.Boot)] = m
	r.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	_, _ = r.kv.Put(ctx, key(m.Service, m.Boot), m.encoded()) // the next beat tries again
}

// Leave takes a service of this process off the roll, so that others need not
// wait for its entry to expire.
func (r *Roll) Leave(service, boot string) {
	k := key(service, boot)
	r.mu.Lock()
	delete(r.own, k)
	delete(r.heard.seen, k)
	r.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), heartbeat)
	defer cancel()
	_ = r.kv.Delete(ctx, k) // it expires anyway
}

// Members lists the live members of a service.
func (r *Roll) Members(service string) []Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	var members []Member
	for _, m := range r.own {
		if m.Service == service {
			members = append(members, m)
		}
	}
	now := time.Now()
	for k, s := range r.heard.seen {
		if _, own := r.own[k]; !own && s.Service == service && r.heard.alive(s, now) {
			members = append(members, s.Member)
		}
	}
	return members
}

// Alive reports whether a service in the process with this boot id is alive.
func (r *Roll) Alive(service, boot string) bool {
	for _, m := range r.Members(service) {
		if m.Boot == boot {
			return true
		}
	}
	return false
}

// Pool reports whether a pool has a live executor, and one with a working browser.
func (r *Roll) Pool(pool string) (live, ready bool) {
	for _, m := range r.Members(Executor) {
		if m.Pool == pool {
			live, ready = true, ready || m.Ready
		}
	}
	return live, ready
}
