package core

import (
	"encoding/json"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/streams"
)

// View is a person's line to the browser of one of their runs or sessions. Nothing on it is stored.
type View struct {
	// Frames gives each live.Frame as JSON. A slow reader gets only the newest.
	Frames <-chan []byte
	// Closing is closed when the gateway stops.
	Closing <-chan struct{}

	conn   *nats.Conn
	who    Caller
	scope  string
	frames *nats.Subscription
}

// View opens a line. Its subjects name the caller's account, so another account's id leads nowhere.
func (c *Core) View(who Caller, scope string) (*View, error) {
	if !streams.Token(scope) {
		return nil, noSuch("browser", scope)
	} else if err := who.inPerson(); err != nil {
		return nil, err
	}
	newest := make(chan []byte, 1)
	frames, err := c.node.Conn.Subscribe(live.Frames(who.Account, scope), func(msg *nats.Msg) {
		select {
		case <-newest:
		default:
		}
		newest <- msg.Data
	})
	return &View{Frames: newest, Closing: c.waiters.closing, conn: c.node.Conn, who: who, scope: scope, frames: frames}, err
}

// Watch keeps frames flowing. While the person is present, it also keeps their control from lapsing.
func (v *View) Watch(present, fresh bool) error {
	watch := live.Watch{Fresh: fresh}
	if present && v.who.May(Operate) == nil {
		watch.Person = v.who.Person
	}
	return v.publish(live.Watchers(v.who.Account, v.scope), watch)
}

// Send passes on what the person did. The executor drops it unless they are in control.
func (v *View) Send(in live.Input) error {
	if in.Person = v.who.Person; v.who.May(Operate) != nil {
		return nil
	}
	return v.publish(live.Inputs(v.who.Account, v.scope), in)
}

// Close ends the line.
func (v *View) Close() { _ = v.frames.Unsubscribe() }

func (v *View) publish(subject string, message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return v.conn.Publish(subject, data)
}
