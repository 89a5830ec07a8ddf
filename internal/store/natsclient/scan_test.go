package natsclient_test

import (
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
)

func TestAScanReplacesAConsumerThatFallsSilent(t *testing.T) {
	ctx, n := t.Context(), nodetest.Open(t)
	stream, err := n.JS.CreateStream(ctx, jetstream.StreamConfig{Name: "BULK", Subjects: []string{"bulk"}, Storage: jetstream.MemoryStorage})
	if err != nil {
		t.Fatal(err)
	}
	// Twice what a scan fetches ahead.
	var want, got []uint64
	for range 64 {
		ack, err := n.JS.Publish(ctx, "bulk", make([]byte, 256<<10))
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, ack.Sequence)
	}
	asked, err := n.Conn.SubscribeSync("$JS.API.STREAM.MSG.GET.BULK")
	if err != nil {
		t.Fatal(err)
	}
	_, err = natsclient.Scan(ctx, n.JS, natsclient.Span{Stream: "BULK"}, func(m *natsclient.Message) (err error) {
		if got = append(got, m.Sequence); len(got) == 1 {
			_, err = stream.PauseConsumer(ctx, <-stream.ConsumerNames(ctx).Name(), time.Now().Add(time.Hour))
		}
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the scan gives %v, and %v", got, err)
	}
	// One question is for the last message, and each other follows a silence.
	if questions, _, _ := asked.Pending(); questions < 2 || questions > 10 {
		t.Errorf("the leader was asked for %d messages", questions)
	}
}
