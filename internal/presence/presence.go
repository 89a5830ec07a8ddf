// Package presence tells which processes are alive.
//
// It is a hint for when to give up on a process, never a proof: safety rests
// on guarded appends, so a wrong answer costs time or a session and no more.
package presence

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

const heartbeat = streams.PresenceTTL / 5

// The services, as members and settings name them.
const (
	Gateway   = "gateway"
	Scheduler = "scheduler"
	Executor  = "browser-executor"
	Projector = "projector"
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
}

func key(service, boot string) string { return service + "." + boot }

type sighting struct {
	Member
	at time.Time
}

// Roll is the list of live members, kept current in memory.
type Roll struct {
	kv jetstream.KeyValue

	mu   sync.Mutex
	seen map[string]sighting
	own  map[string]Member
}

// Open reads the roll and keeps it, and this process's place on it, current until ctx ends.
func Open(ctx context.Context, kv jetstream.KeyValue) (*Roll, error) {
	r := &Roll{kv: kv, seen: map[string]sighting{}, own: map[string]Member{}}
	watcher, err := kv.WatchAll(ctx)
	if err != nil {
		return nil, fmt.Errorf("watch presence: %w", err)
	}
	for entry := range watcher.Updates() {
		if entry == nil {
			break
		}
		r.note(entry)
	}
	go func() {
		for entry := range watcher.Updates() {
			if entry != nil {
				r.note(entry)
			}
		}
	}()
	go r.beat(ctx)
	return r, nil
}

func (r *Roll) note(entry jetstream.KeyValueEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var m Member
	if entry.Operation() != jetstream.KeyValuePut || json.Unmarshal(entry.Value(), &m) != nil {
		delete(r.seen, entry.Key())
		return
	}
	r.seen[entry.Key()] = sighting{m, time.Now()}
}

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
		var own []Member
		for _, m := range r.own {
			own = append(own, m)
		}
		for k, s := range r.seen {
			if time.Since(s.at) > streams.PresenceTTL {
				delete(r.seen, k)
			}
		}
		r.mu.Unlock()
		for _, m := range own {
			_ = r.put(ctx, m) // the next beat tries again
		}
	}
}

func (r *Roll) put(ctx context.Context, m Member) error {
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	value, err := json.Marshal(m)
	if err == nil {
		_, err = r.kv.Put(ctx, key(m.Service, m.Boot), value)
	}
	return err
}

// Announce puts a service of this process on the roll, or changes its entry.
func (r *Roll) Announce(ctx context.Context, m Member) {
	r.mu.Lock()
	r.own[key(m.Service, m.Boot)] = m
	r.mu.Unlock()
	_ = r.put(ctx, m) // the next beat tries again
}

// Leave takes a service of this process off the roll, so that others need not
// wait for its entry to expire.
func (r *Roll) Leave(service, boot string) {
	k := key(service, boot)
	r.mu.Lock()
	delete(r.own, k)
	delete(r.seen, k)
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
	for k, s := range r.seen {
		if _, own := r.own[k]; !own && s.Service == service && time.Since(s.at) <= streams.PresenceTTL {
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
