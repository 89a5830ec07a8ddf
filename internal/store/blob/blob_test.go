package blob_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/streams"
)

// A change of leader loses some messages and not others. A limit on their size does the same to chunks.
func TestALostChunkLeavesNoHalfObject(t *testing.T) {
	n, ctx := nodetest.Open(t), t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	stream, err := n.JS.Stream(ctx, blob.Stream)
	must(err)
	limit := func(size int32) {
		config := stream.CachedInfo().Config
		config.MaxMsgSize = size
		_, err := n.JS.UpdateStream(ctx, config)
		must(err)
	}
	briefly := func() context.Context {
		brief, cancel := context.WithTimeout(ctx, time.Second)
		t.Cleanup(cancel)
		return brief
	}
	small, large := bytes.Repeat([]byte("0123456"), 1000), bytes.Repeat([]byte("0123456"), 200_000)
	must(n.Blobs.PutProfile(ctx, "a", "shop", []byte("first")))
	must(n.Blobs.PutProfile(ctx, "a", "shop", []byte("second")))

	limit(2000)
	if _, err := n.Blobs.Put(briefly(), "a", "r", "f", "text/plain", small); err == nil {
		t.Error("a blob counts as stored with no chunk")
	}
	if n.Blobs.PutProfile(briefly(), "a", "shop", small) == nil {
		t.Error("a profile counts as stored with no chunk")
	}
	limit(-1)

	if got, err := n.Blobs.GetProfile(ctx, "a", "shop"); err != nil || string(got) != "second" {
		t.Errorf("the profile is %.20q, %v", got, err)
	}
	for _, data := range [][]byte{small, large, nil} {
		b, err := n.Blobs.Put(ctx, "a", "r", "f", "text/plain", data)
		must(err)
		if _, got, err := n.Blobs.Get(ctx, "a", b.ID); err != nil || !bytes.Equal(got, data) {
			t.Errorf("the blob has %d of %d bytes, %v", len(got), len(data), err)
		}
		must(n.Blobs.Delete(ctx, "a", b.ID))
	}
	must(n.Blobs.DeleteProfile(ctx, "a", "shop"))
	if info, err := stream.Info(ctx); err != nil || info.State.Msgs != 0 {
		t.Errorf("%s keeps something: %+v, %v", streams.Blobs, info, err)
	}
}
