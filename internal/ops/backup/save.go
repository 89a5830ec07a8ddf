package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/jsm.go"

	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	requestTimeout = time.Minute
	// stall is how long a snapshot may send nothing. A server that dies says no goodbye.
	stall = time.Minute
)

// ErrPurged says that history was purged between two snapshots. Another attempt is likely to succeed.
var ErrPurged = errors.New("an erasure removed history while the backup was being made")

// Hold asks the serving processes to purge nothing until release is called.
func Hold(ctx context.Context, store *node.Store) (release func(), err error) {
	if store.Embedded() {
		return func() {}, nil
	}
	ctx, stop := context.WithCancel(ctx)
	roll, err := presence.Open(ctx, store.JS)
	if err != nil {
		stop()
		return nil, err
	}
	boot := node.RandomID("boot")
	roll.Announce(ctx, presence.Member{Service: presence.Backup, Boot: boot})
	return func() { roll.Leave(presence.Backup, boot); stop() }, nil
}

// Save writes a backup of a store whose log is open. masterKey, if it is not empty, goes into it.
func Save(ctx context.Context, store *node.Store, w io.Writer, masterKey string) (Manifest, error) {
	s := &saver{store: store, zip: zip.NewWriter(w), Manifest: Manifest{
		Version: format, At: time.Now().UTC().Truncate(time.Second), Release: release.Version(), HasKey: masterKey != "",
	}}
	before, err := erase.Journal(ctx, store.Log)
	if err != nil {
		return Manifest{}, err
	}
	for _, stream := range order() {
		if err := s.snapshot(ctx, stream); err != nil {
			return Manifest{}, fmt.Errorf("save stream %s: %w", stream, err)
		}
	}
	after, err := erase.Journal(ctx, store.Log)
	if err != nil {
		return Manifest{}, err
	} else if after.State.Purges != before.State.Purges {
		return Manifest{}, ErrPurged
	}
	err = s.finish(ctx, masterKey)
	return s.Manifest, err
}

type saver struct {
	Manifest
	store *node.Store
	zip   *zip.Writer
}

func (s *saver) create(name string) (io.Writer, error) {
	return s.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: s.At})
}

func (s *saver) add(name string, data []byte) error {
	w, err := s.create(name)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// sink is a writer that the snapshot may close, and that tells of each write.
type sink struct {
	io.Writer
	wrote func()
}

func (s sink) Write(p []byte) (int, error) { s.wrote(); return s.Writer.Write(p) }
func (sink) Close() error                  { return nil }

func (s *saver) snapshot(ctx context.Context, name string) error {
	manager, err := jsm.New(s.store.Conn, jsm.WithTimeout(requestTimeout))
	if err != nil {
		return err
	}
	stream, err := manager.LoadStream(name)
	if err != nil {
		return err
	}
	data, err := s.create(dataFile(name))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stall, func() { cancel(errors.New("NATS stopped sending")) })
	defer watchdog.Stop()
	alive, reconnects := func() { watchdog.Reset(stall) }, s.store.Conn.Stats().Reconnects
	var config bytes.Buffer
	if _, err := stream.SnapshotToBuffer(ctx, sink{data, alive}, sink{&config, alive}); err != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	if s.store.Conn.Stats().Reconnects != reconnects {
		return errors.New("the connection to NATS broke, and pieces may be lost")
	}
	var saved snapshotConfig
	if err := errors.Join(json.Unmarshal(config.Bytes(), &saved), s.add(configFile(name), config.Bytes())); err != nil {
		return err
	}
	s.StreamBytes += saved.State.Bytes
	if name == blob.Stream {
		return s.profiles(ctx, saved.State.LastSeq)
	}
	s.Commits += saved.State.Msgs
	return nil
}

// profiles saves those that were replaced since the snapshot began: it may hold only a part of their old selves.
func (s *saver) profiles(ctx context.Context, after uint64) error {
	names, err := s.store.Blobs.ProfilesAfter(ctx, after)
	if err != nil {
		return err
	}
	for _, name := range names {
		sealed, err := s.store.Blobs.GetProfile(ctx, name.Account, name.ID)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return err
		}
		if err := s.add(profileFile(len(s.Profiles)), sealed); err != nil {
			return err
		}
		s.Profiles = append(s.Profiles, name)
	}
	return nil
}

func (s *saver) finish(ctx context.Context, masterKey string) error {
	signers, err := s.store.Signers(ctx)
	if err != nil {
		return err
	}
	for _, signer := range signers.State.Active {
		s.PublicKeys = append(s.PublicKeys, signer.PublicKey)
	}
	if s.HasKey {
		v, err := vault.Parse(masterKey)
		if err != nil {
			return err
		}
		if err := errors.Join(s.Fits(v), s.add(vault.FileName, []byte(masterKey))); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(s.Manifest, "", "  ")
	return errors.Join(err, s.add(manifestFile, text), s.zip.Close())
}
