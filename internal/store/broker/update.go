package broker

import (
	"cmp"
	"context"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

func update(ctx context.Context, js jetstream.JetStream, has, wants jetstream.StreamConfig) (err error) {
	if config, changed := updated(has, wants); changed {
		_, err = js.UpdateStream(ctx, config)
	}
	return err
}

// updated gives a stream what this release needs of it and an earlier release or server left out: its subjects, atomic batches
// and compression. A later release may have added more, so it takes away only the compression of replicas, which can damage them.
func updated(has, wants jetstream.StreamConfig) (_ jetstream.StreamConfig, changed bool) {
	missing := slices.DeleteFunc(slices.Clone(wants.Subjects), func(subject string) bool { return slices.Contains(has.Subjects, subject) })
	compression := cmp.Or(has.Compression, wants.Compression)
	if has.Replicas > 1 {
		compression = jetstream.NoCompression
	}
	changed = len(missing) > 0 || (wants.AllowAtomicPublish && !has.AllowAtomicPublish) || has.Compression != compression
	has.Subjects, has.AllowAtomicPublish = slices.Concat(has.Subjects, missing), has.AllowAtomicPublish || wants.AllowAtomicPublish
	has.Compression = compression
	return has, changed
}
