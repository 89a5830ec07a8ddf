package executor

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/live"
)

const (
	// watchLapse is how long frames flow after the last sign of a watcher.
	watchLapse = 15 * time.Second
	// frameInterval caps the live picture at about 30 frames a second.
	frameInterval = 30 * time.Millisecond
	inputTimeout  = 5 * time.Second
)

// viewer is a session's side of the live view. Its lock is taken before the session's.
type viewer struct {
	s *session

	mu            sync.Mutex
	scope         string
	subscriptions []*nats.Subscription
	// casting ends the frames when it fires. It is nil while none flow.
	casting *time.Timer
	last    live.Frame
	// personSeen is when the person in control last gave a sign.
	personSeen time.Time
}

// showAs listens for the viewers of a scope, in place of the one before.
func (v *viewer) showAs(scope string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if scope == v.scope || v.s.life.Err() != nil {
		return
	}
	v.unsubscribe()
	v.scope = scope
	account := v.s.owner.account
	for subject, handle := range map[string]nats.MsgHandler{live.Watchers(account, scope): v.watch, live.Inputs(account, scope): v.input} {
		if subscription, err := v.s.e.Conn.Subscribe(subject, handle); err == nil {
			v.subscriptions = append(v.subscriptions, subscription)
		}
	}
}

func (v *viewer) stop() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.unsubscribe()
}

func (v *viewer) unsubscribe() {
	for _, subscription := range v.subscriptions {
		_ = subscription.Unsubscribe()
	}
	v.subscriptions = nil
}

func (v *viewer) watch(msg *nats.Msg) {
	var watch live.Watch
	if json.Unmarshal(msg.Data, &watch) != nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if watch.Person != "" && watch.Person == v.s.look().standing.Person {
		v.personSeen = time.Now()
	}
	if v.casting == nil {
		ctx, cancel := context.WithCancel(v.s.life)
		v.casting = time.AfterFunc(watchLapse, cancel)
		go v.cast(ctx)
	} else if v.casting.Reset(watchLapse); watch.Fresh {
		v.publish()
	}
}

func (v *viewer) cast(ctx context.Context) {
	// If it fails, the watcher's next sign starts it again.
	_ = v.s.page.Watch(ctx, func(frame live.Frame) {
		v.mu.Lock()
		v.last = frame
		v.publish()
		v.mu.Unlock()
		pause(ctx, frameInterval)
	})
	v.mu.Lock()
	defer v.mu.Unlock()
	v.casting.Reset(0)
	v.casting, v.last = nil, live.Frame{}
}

// publish sends the newest frame. It needs the viewer's lock.
func (v *viewer) publish() {
	v.last.Person = v.s.look().standing.Person
	if body, err := json.Marshal(v.last); err == nil && v.last.JPEG != nil {
		_ = v.s.e.Conn.Publish(live.Frames(v.s.owner.account, v.scope), body) // Another frame follows.
	}
}

func (v *viewer) personChanged() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.personSeen = time.Now()
	v.publish()
}

// silence is how long the person in control has given no sign.
func (v *viewer) silence() time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return time.Since(v.personSeen)
}

// input passes on what the person in control does. Nothing of it is logged, not even a failure.
func (v *viewer) input(msg *nats.Msg) {
	var in live.Input
	if json.Unmarshal(msg.Data, &in) != nil || in.Person == "" || in.Person != v.s.look().standing.Person {
		return
	}
	ctx, cancel := context.WithTimeout(v.s.life, inputTimeout)
	defer cancel()
	_ = v.s.page.Input(ctx, in)
}

// dismissPerson takes the browser back from whoever is in control.
func (s *session) dismissPerson() {
	s.change(func() {
		if s.standing.Person != "" {
			s.standing.Person, s.used, s.kept = "", time.Now(), time.Time{}
		}
		if s.home != nil && s.job == nil {
			s.moveTo(s.home)
		}
	})
	s.viewer.personChanged()
}
