package eventlog

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

// maxBatch is the most records that a follower is handed at once.
const maxBatch = 512

// Span says which of a stream's messages to follow.
type Span struct {
	Stream string
	// Subject filters the stream and may hold wildcards. Empty means all.
	Subject string
	// After is the last sequence already seen. Since, if set, replaces it.
	After uint64
	Since time.Time
}

// Follow hands a stream's records to handle, in order and in batches of what
// has arrived, until ctx ends or handle fails. It outlasts reconnections and
// changes of leader. It works on the two feeds too.
func (l *Log) Follow(ctx context.Context, span Span, handle func([]Record) error) error {
	config := jetstream.OrderedConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: span.After + 1,
		InactiveThreshold: time.Minute,
	}
	if !span.Since.IsZero() {
		config.DeliverPolicy, config.OptStartSeq, config.OptStartTime = jetstream.DeliverByStartTimePolicy, 0, &span.Since
	}
	if span.Subject != "" {
		config.FilterSubjects = []string{span.Subject}
	}
	consumer, err := l.js.OrderedConsumer(ctx, span.Stream, config)
	if err != nil {
		return fmt.Errorf("follow %s: %w", span.Stream, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arrived := make(chan Record, maxBatch)
	consuming, err := consumer.Consume(func(msg jetstream.Msg) {
		if meta, err := msg.Metadata(); err == nil {
			select {
			case arrived <- newRecord(msg.Subject(), meta.Sequence.Stream, msg.Headers(), msg.Data()):
			case <-ctx.Done():
			}
		}
	}, jetstream.PullExpiry(10*time.Second), jetstream.PullHeartbeat(2*time.Second), jetstream.PullMaxMessages(2*maxBatch))
	if err != nil {
		return fmt.Errorf("follow %s: %w", span.Stream, err)
	}
	defer consuming.Stop()
	return inBatches(ctx, arrived, handle)
}

// inBatches hands on what has arrived, each record once. After a change of leader a consumer may begin again some way back.
func inBatches(ctx context.Context, arrived <-chan Record, handle func([]Record) error) error {
	for last := uint64(0); ; {
		batch := make([]Record, 0, 1+len(arrived))
		for len(batch) == 0 || (len(batch) < maxBatch && len(arrived) > 0) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case r := <-arrived:
				if r.Seq > last {
					batch, last = append(batch, r), r.Seq
				}
			}
		}
		if err := handle(batch); err != nil {
			return err
		}
	}
}

// Watch calls seen with each record that is stored on a subject from now on,
// until stop is called. The subject may hold wildcards. It costs no consumer
// and is quicker than Follow, but may miss records while NATS is unreachable.
func (l *Log) Watch(subject string, seen func(Record)) (stop func(), err error) {
	sub, err := l.js.Conn().Subscribe(streams.Stored(subject), func(msg *nats.Msg) {
		if seq, err := strconv.ParseUint(msg.Header.Get(jetstream.SequenceHeader), 10, 64); err == nil {
			seen(newRecord(msg.Header.Get(jetstream.SubjectHeader), seq, msg.Header, msg.Data))
		}
	})
	if err != nil {
		return nil, storeFault(err)
	}
	return func() { _ = sub.Unsubscribe() }, nil
}
