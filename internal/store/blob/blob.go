// Package blob keeps what is too large for a commit in the object store.
//
// A blob belongs to one account and one owner (a run, a session or an upload),
// and its id holds its hash, so a commit that names it also vouches for it.
package blob

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Store is the object store.
type Store struct {
	js      jetstream.JetStream
	objects jetstream.ObjectStore
	stream  jetstream.Stream
}

// Blob describes stored bytes.
type Blob struct {
	// ID is the owner, a dot and the SHA-256.
	ID        string
	Name      string
	MediaType string
	Size      int64
}

// Open opens the object store, which must exist.
func Open(ctx context.Context, js jetstream.JetStream) (s *Store, err error) {
	s = &Store{js: js}
	if s.objects, err = js.ObjectStore(ctx, streams.Blobs); err == nil {
		s.stream, err = js.Stream(ctx, Stream)
	}
	if err != nil {
		return nil, fmt.Errorf("open bucket %s: %w", streams.Blobs, err)
	}
	return s, nil
}

// Owner is the owner in a blob's id.
func Owner(id string) string {
	owner, _, _ := strings.Cut(id, ".")
	return owner
}

// SHA256 is the hash in a blob's id, in hex.
func SHA256(id string) string {
	_, hash, _ := strings.Cut(id, ".")
	return hash
}

// Put stores bytes for an owner. The name and media type are given back by Get.
func (s *Store) Put(ctx context.Context, account, owner, name, mediaType string, data []byte) (Blob, error) {
	digest := digestOf(data)
	b := Blob{ID: owner + "." + hex.EncodeToString(digest.Sum(nil)), Name: name, MediaType: mediaType, Size: int64(len(data))}
	meta := jetstream.ObjectMeta{Name: account + "/" + b.ID, Metadata: map[string]string{"name": name, "media_type": mediaType}}
	err := natsclient.Persist(ctx, func(ctx context.Context) error {
		// Storing the same bytes again would pull them from under a reader or a backup.
		_, err := s.objects.GetInfo(ctx, meta.Name)
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			err = s.write(ctx, meta, data, digest)
		}
		return err
	})
	if err != nil {
		return Blob{}, fmt.Errorf("store blob %s: %w", b.ID, err)
	}
	return b, nil
}

// Get returns an account's blob, checked against its hash, or fault.NotFound.
func (s *Store) Get(ctx context.Context, account, id string) (Blob, []byte, error) {
	info, data, err := s.read(ctx, account+"/"+id)
	if err != nil {
		return Blob{}, nil, err
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != SHA256(id) {
		return Blob{}, nil, fault.New(fault.HistoryBroken, "blob %s does not match its hash", id)
	}
	return Blob{ID: id, Name: info.Metadata["name"], MediaType: info.Metadata["media_type"], Size: int64(len(data))}, data, nil
}

// Delete removes a blob. One that is gone already is no error.
func (s *Store) Delete(ctx context.Context, account, id string) error {
	return s.remove(ctx, account+"/"+id)
}

// Profiles are the one kind of object that is replaced: only the newest logins
// are of use, and older ones are a liability. Their keys cannot be blob ids.
func profileKey(account, name string) string { return profilePrefix + account + "/" + name }

// PutProfile stores sealed logins under a name, replacing what was there.
func (s *Store) PutProfile(ctx context.Context, account, name string, sealed []byte) error {
	key := profileKey(account, name)
	var replaced []string
	err := natsclient.Persist(ctx, func(ctx context.Context) error {
		if old, err := s.objects.GetInfo(ctx, key); err == nil {
			replaced = append(replaced, old.NUID)
		} else if !errors.Is(err, jetstream.ErrObjectNotFound) {
			return err
		}
		return s.write(ctx, jetstream.ObjectMeta{Name: key}, sealed, digestOf(sealed))
	})
	for i := 0; i < len(replaced) && err == nil; i++ {
		err = natsclient.Persist(ctx, func(ctx context.Context) error { return s.dropChunks(ctx, replaced[i]) })
	}
	return err
}

// GetProfile returns sealed logins, or fault.NotFound.
func (s *Store) GetProfile(ctx context.Context, account, name string) ([]byte, error) {
	_, data, err := s.read(ctx, profileKey(account, name))
	return data, err
}

// DeleteProfile removes sealed logins, or returns fault.NotFound.
func (s *Store) DeleteProfile(ctx context.Context, account, name string) error {
	if _, err := s.objects.GetInfo(ctx, profileKey(account, name)); err != nil {
		return missing(err)
	}
	return s.remove(ctx, profileKey(account, name))
}

func (s *Store) read(ctx context.Context, key string) (info *jetstream.ObjectInfo, data []byte, err error) {
	err = natsclient.Persist(ctx, func(ctx context.Context) error {
		info, data, err = s.readOnce(ctx, key)
		return err
	})
	if errors.Is(err, jetstream.ErrDigestMismatch) {
		err = fault.New(fault.HistoryBroken, "the stored file %s does not match its hash", key)
	}
	return info, data, missing(err)
}

func (s *Store) readOnce(ctx context.Context, key string) (*jetstream.ObjectInfo, []byte, error) {
	object, err := s.objects.Get(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = object.Close() }()
	info, err := object.Info()
	if err != nil {
		return nil, nil, err
	}
	data, err := io.ReadAll(object)
	return info, data, err
}

// remove also purges the marker of the deletion, which would keep the file's name.
func (s *Store) remove(ctx context.Context, key string) error {
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		err := s.objects.Delete(ctx, key)
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return s.stream.Purge(ctx, jetstream.WithPurgeSubject(metaSubject(key)))
	})
}

func missing(err error) error {
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return fault.New(fault.NotFound, "no such file")
	}
	return err
}
