package eventlog

import (
	"context"
	"crypto/rand"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

// guarded is a record that may be stored only while its subject's last sequence is after.
type guarded struct {
	Record
	after uint64
}

// send makes one attempt to store the records, all or none, and returns the sequence of the last.
func (l *Log) send(ctx context.Context, records []guarded) (uint64, error) {
	if lane := l.lanes[streams.Parse(records[0].Subject).Stream()]; lane != nil && len(records) == 1 {
		return lane.send(ctx, records[0])
	}
	return l.publish(ctx, records)
}

// publish sends the records at once, as an atomic batch if they are several.
func (l *Log) publish(ctx context.Context, records []guarded) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	last := records[len(records)-1].message()
	if len(records) > 1 {
		batch := rand.Text()
		number := func(msg *nats.Msg, n int) *nats.Msg {
			msg.Header.Set("Nats-Batch-Id", batch)
			msg.Header.Set("Nats-Batch-Sequence", strconv.Itoa(n))
			return msg
		}
		for i, r := range records[:len(records)-1] {
			if err := l.js.Conn().PublishMsg(number(r.message(), i+1)); err != nil {
				return 0, err
			}
		}
		number(last, len(records)).Header.Set("Nats-Batch-Commit", "1")
	}
	ack, err := l.js.PublishMsg(ctx, last, jetstream.WithRetryAttempts(0))
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

func (g guarded) message() *nats.Msg {
	return &nats.Msg{Subject: g.Subject, Data: g.Body, Header: nats.Header{
		KeyHeader:                           {g.KeyID},
		SignatureHeader:                     {g.Signature},
		jetstream.ExpectedLastSubjSeqHeader: {strconv.FormatUint(g.after, 10)},
	}}
}
