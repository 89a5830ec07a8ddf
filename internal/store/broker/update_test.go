package broker

import (
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

func TestOnlyAStreamWithOneCopyIsCompressed(t *testing.T) {
	for _, config := range streams.Configs(3) {
		if config.Compression != jetstream.NoCompression {
			t.Errorf("the replicas of %s are compressed", config.Name)
		}
	}
	const plain, packed = jetstream.NoCompression, jetstream.S2Compression
	for _, c := range []struct {
		replicas, configured int
		has, want            jetstream.StoreCompression
	}{{1, 1, plain, packed}, {1, 1, packed, packed}, {3, 3, packed, plain}, {3, 1, packed, plain}, {3, 1, plain, plain}} {
		runs := streams.Configs(c.replicas)[0]
		runs.Compression = c.has
		if got, changed := updated(runs, streams.Configs(c.configured)[0]); got.Compression != c.want || changed != (c.has != c.want) {
			t.Errorf("%+v gives %v, changed: %v", c, got.Compression, changed)
		}
	}
}
