// Package liveview sends a session's picture to those who watch it, and passes
// on the input of the person in control.
package liveview

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

const (
	// watchLapse is how long frames flow after the last sign of a watcher.
	watchLapse = 15 * time.Second
	// frameInterval caps the live picture at about 30 frames a second.
	frameInterval = 30 * time.Millisecond
	inputTimeout  = 5 * time.Second
)

// View is a session's side of the live view. Its lock is taken before the session's.
type View struct {
	// Life ends with the session.
	Life    context.Context
	Conn    *nats.Conn
	Page    *driver.Session
	Account string
	// Person says who is in control, if anyone is.
	Person func() string
	// Recorder is set while the run records what that person does.
	Recorder atomic.Pointer[driver.Recorder]
	// Attendant takes that person's answers to what the page asks.
	Attendant driver.Attendant

	mu            sync.Mutex
	scope         string
	subscriptions []*nats.Subscription
	// casting ends the frames when it fires. It is nil while none flow.
	casting *time.Timer
	last    live.Frame
	// personSeen is when the person in control last gave a sign.
	personSeen time.Time
}

// ShowAs listens for the viewers of a scope, in place of the one before.
func (v *View) ShowAs(scope string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if scope == v.scope || v.Life.Err() != nil {
		return
	}
	v.unsubscribe()
	v.scope = scope
	for subject, handle := range map[string]nats.MsgHandler{live.Watchers(v.Account, scope): v.watch, live.Inputs(v.Account, scope): v.input} {
		if subscription, err := v.Conn.Subscribe(subject, handle); err == nil {
			v.subscriptions = append(v.subscriptions, subscription)
		}
	}
}

// Stop listens for viewers no more.
func (v *View) Stop() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.unsubscribe()
}

func (v *View) unsubscribe() {
	for _, subscription := range v.subscriptions {
		_ = subscription.Unsubscribe()
	}
	v.subscriptions = nil
}

func (v *View) watch(msg *nats.Msg) {
	var watch live.Watch
	if json.Unmarshal(msg.Data, &watch) != nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if watch.Person != "" && watch.Person == v.Person() {
		v.personSeen = time.Now()
	}
	if v.casting == nil {
		ctx, cancel := context.WithCancel(v.Life)
		v.casting = time.AfterFunc(watchLapse, cancel)
		go v.cast(ctx)
	} else if v.casting.Reset(watchLapse); watch.Fresh {
		v.publish()
	}
}

func (v *View) cast(ctx context.Context) {
	// If it fails, the watcher's next sign starts it again.
	_ = v.Page.Watch(ctx, func(frame live.Frame) {
		v.mu.Lock()
		v.last = frame
		v.publish()
		v.mu.Unlock()
		sleep.For(ctx, frameInterval)
	})
	v.mu.Lock()
	defer v.mu.Unlock()
	v.casting.Reset(0)
	v.casting, v.last = nil, live.Frame{}
}

// publish sends the newest frame. It needs the view's lock.
func (v *View) publish() {
	v.last.Person = v.Person()
	if body, err := json.Marshal(v.last); err == nil && v.last.Width > 0 {
		_ = v.Conn.Publish(live.Frames(v.Account, v.scope), body) // Another frame follows.
	}
}

// PersonChanged tells the viewers who is in control now.
func (v *View) PersonChanged() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.personSeen = time.Now()
	if v.Person() == "" {
		v.Page.Attend(nil)
	} else {
		v.Page.Attend(&v.Attendant)
	}
	v.publish()
}

// Silence is how long the person in control has given no sign.
func (v *View) Silence() time.Duration {
	v.mu.Lock()
	defer v.mu.Unlock()
	return time.Since(v.personSeen)
}

// input passes on what the person in control does. Unless the run records, nothing of it is logged, not even a failure.
func (v *View) input(msg *nats.Msg) {
	var in live.Input
	if json.Unmarshal(msg.Data, &in) != nil || in.Person == "" || in.Person != v.Person() {
		return
	}
	ctx, cancel := context.WithTimeout(v.Life, inputTimeout)
	defer cancel()
	if recorder := v.Recorder.Load(); recorder != nil {
		_ = recorder.Input(ctx, in)
	} else {
		_ = v.Page.Input(ctx, in)
	}
}
