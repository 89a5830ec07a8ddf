package broker

import (
	"cmp"
	"context"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// update gives a stream what this release needs of it and an earlier release or server left out:
// its subjects, atomic batches and compression. It takes nothing away, since a later release may have added it.
func update(ctx context.Context, js jetstream.JetStream, has, wants jetstream.StreamConfig) error {
	missing := slices.DeleteFunc(slices.Clone(wants.Subjects), func(subject string) bool { return slices.Contains(has.Subjects, subject) })
	compression := cmp.Or(has.Compression, wants.Compression)
	if len(missing) == 0 && (has.AllowAtomicPublish || !wants.AllowAtomicPublish) && has.Compression == compression {
		return nil
	}
	has.Subjects, has.AllowAtomicPublish = append(has.Subjects, missing...), has.AllowAtomicPublish || wants.AllowAtomicPublish
	has.Compression = compression
	_, err := js.UpdateStream(ctx, has)
	return err
}
