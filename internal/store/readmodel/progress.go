package readmodel

import (
	"context"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
)

// The core NATS subjects between projectors and readers. All carry hints alone: SQL has the last word.
const (
	// ProgressSubject carries a Progress after each batch.
	ProgressSubject = "projection.progress"
	// HurrySubject says that a reader waits, so that a projector should not gather a larger batch.
	HurrySubject = "projection.hurry"
	// DamageSubject says that a statement met damage, so that a projector should check the database.
	DamageSubject = "projection.damage"
)

// Progress says that a stream's checkpoint has moved.
type Progress struct {
	Stream  string `json:"stream"`
	After   int64  `json:"after"`
	Through int64  `json:"through"`
	// Runs are the ids of the runs that changed. Stopped are those of them that do not move on by themselves.
	Runs    []string `json:"runs,omitempty"`
	Stopped []string `json:"stopped,omitempty"`
}

// End is the sequence that a stream's checkpoint must reach to be current. It
// takes the same time however many subjects the stream has.
func End(ctx context.Context, js jetstream.JetStream, name string) (seq int64, err error) {
	err = natsclient.Persist(ctx, func(ctx context.Context) error {
		stream, err := js.Stream(ctx, name)
		if err == nil {
			seq = int64(stream.CachedInfo().State.LastSeq) //nolint:gosec // sequences are far below the limit
		}
		return err
	})
	return seq, err
}
