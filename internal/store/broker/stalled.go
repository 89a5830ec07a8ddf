package broker

import "github.com/nats-io/nats-server/v2/server"

// Stalled reports whether a stream has met a write error. It then refuses every
// write until the server starts anew, also once the disk has room again.
func (e *Embedded) Stalled() bool { return e.server.Healthz(&server.HealthzOptions{}).Error != "" }
