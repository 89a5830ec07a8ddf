package blob

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"hash"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/streams"
)

// Stream is the stream behind the object store. An object is its chunks and
// then one message of metadata, whose subject ends in its name in base64.
const Stream = "OBJ_" + streams.Blobs

const (
	chunkPrefix   = "$O." + streams.Blobs + ".C."
	metaPrefix    = "$O." + streams.Blobs + ".M."
	profilePrefix = "profile:"
)

// Name is a blob, or a profile, with its account.
type Name struct {
	Account string `json:"account_id"`
	ID      string `json:"id"`
}

func parseKey(key string) Name {
	account, id, _ := strings.Cut(key, "/")
	return Name{account, id}
}

// Survey reads the whole store in one pass, and calls intact with each blob that matches its hash.
func (s *Store) Survey(ctx context.Context, intact func(Name)) error {
	hashes := map[string]hash.Hash{}
	_, err := natsclient.Scan(ctx, s.js, natsclient.Span{Stream: Stream}, func(m *natsclient.Message) error {
		if object, isChunk := strings.CutPrefix(m.Subject, chunkPrefix); isChunk {
			if hashes[object] == nil {
				hashes[object] = sha256.New()
			}
			_, err := hashes[object].Write(m.Data)
			return err
		}
		var info jetstream.ObjectInfo
		if json.Unmarshal(m.Data, &info) != nil || info.Deleted || info.Name != keyOf(m.Subject) {
			return nil //nolint:nilerr // what cannot be read is not intact
		}
		sum := hashes[info.NUID]
		if delete(hashes, info.NUID); sum == nil {
			sum = sha256.New()
		}
		if name := parseKey(info.Name); hex.EncodeToString(sum.Sum(nil)) == SHA256(name.ID) {
			intact(name)
		}
		return nil
	})
	return err
}

// Stored lists the blobs that were stored within a span of time, whether or not a commit names them.
func (s *Store) Stored(ctx context.Context, since, until time.Time, visit func(Name)) error {
	_, err := natsclient.Scan(ctx, s.js, natsclient.Span{Stream: Stream, Subject: metaPrefix + ">", Since: since, HeadersOnly: true}, func(m *natsclient.Message) error {
		if m.Time.After(until) {
			return natsclient.ErrStop
		}
		if key := keyOf(m.Subject); !strings.HasPrefix(key, profilePrefix) {
			visit(parseKey(key))
		}
		return nil
	})
	return err
}

// ProfilesAfter lists the profiles that were replaced after a sequence of Stream.
func (s *Store) ProfilesAfter(ctx context.Context, seq uint64) (names []Name, err error) {
	_, err = natsclient.Scan(ctx, s.js, natsclient.Span{Stream: Stream, Subject: metaPrefix + ">", After: seq, HeadersOnly: true}, func(m *natsclient.Message) error {
		if key, isProfile := strings.CutPrefix(keyOf(m.Subject), profilePrefix); isProfile {
			names = append(names, parseKey(key))
		}
		return nil
	})
	return names, err
}

func keyOf(subject string) string {
	key, _ := base64.URLEncoding.DecodeString(strings.TrimPrefix(subject, metaPrefix)) // a foreign subject is nobody's key
	return string(key)
}
