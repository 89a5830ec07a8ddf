package broker

import (
	"errors"

	"github.com/nats-io/nats-server/v2/server"
)

// Stalled reports whether a stream has met a write error. It then refuses every
// write until the server starts anew, also once the disk has room again.
func (e *Embedded) Stalled() bool { return e.streamFault() != nil }

// streamFault is what is wrong with the streams, if anything is. The server's check first gives its
// listener a millisecond, which a busy machine can miss. That says nothing of the streams, so it is asked again.
func (e *Embedded) streamFault() error {
	for e.server.Running() {
		switch faults := e.server.Healthz(&server.HealthzOptions{Details: true}).Errors; {
		case len(faults) == 0:
			return nil
		case faults[0].Type != server.HealthzErrorConn:
			return errors.New(faults[0].Error)
		}
	}
	return errors.New("the server has stopped")
}
