package eventlog

import (
	"context"
	"maps"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

// Subjects lists, in order, the subjects under a wildcard that hold a commit.
func (l *Log) Subjects(ctx context.Context, pattern string) ([]string, error) {
	// Info changes its stream's cached state, so the shared handle is not used.
	stream, err := l.js.Stream(ctx, streams.Parse(pattern).Stream())
	if err != nil {
		return nil, storeFault(err)
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(pattern))
	if err != nil {
		return nil, storeFault(err)
	}
	return slices.Sorted(maps.Keys(info.State.Subjects)), nil
}
