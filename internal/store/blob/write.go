package blob

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/streams"
)

const chunkSize = 512 << 10

// write stores an object, and names it only once every chunk is acknowledged.
// The library's Put sends them all at once, so a change of leader can leave
// the name of an object that lacks a chunk.
func (s *Store) write(ctx context.Context, meta jetstream.ObjectMeta, data []byte, digest hash.Hash) error {
	meta.Opts = &jetstream.ObjectMetaOptions{ChunkSize: chunkSize}
	info := jetstream.ObjectInfo{
		ObjectMeta: meta, Bucket: streams.Blobs, NUID: rand.Text(), Size: uint64(len(data)), Digest: jetstream.GetObjectDigestValue(digest),
	}
	for chunk := range slices.Chunk(data, chunkSize) {
		if _, err := s.js.Publish(ctx, chunkPrefix+info.NUID, chunk); err != nil {
			return errors.Join(err, s.dropChunks(context.WithoutCancel(ctx), info.NUID))
		}
		info.Chunks++
	}
	body, err := json.Marshal(info)
	if err != nil {
		return err
	}
	_, err = s.js.PublishMsg(ctx, &nats.Msg{
		Subject: metaSubject(meta.Name), Data: body, Header: nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}},
	})
	return err
}

func digestOf(data []byte) hash.Hash {
	digest := sha256.New()
	digest.Write(data)
	return digest
}

func (s *Store) dropChunks(ctx context.Context, nuid string) error {
	return s.stream.Purge(ctx, jetstream.WithPurgeSubject(chunkPrefix+nuid))
}

func metaSubject(key string) string {
	return metaPrefix + base64.URLEncoding.EncodeToString([]byte(key))
}
