package node

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/accounts"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/broker"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/vault"
)

// Store is an open connection to an installation's streams.
type Store struct {
	// Folder is the data folder.
	Folder string
	// NATSURL is how another process reaches the same NATS, credential included.
	NATSURL string
	Conn    *nats.Conn
	JS      jetstream.JetStream
	// Vault is nil for a command that was given no master key.
	Vault *vault.Vault
	// Log, Blobs and Accounts are set by OpenLog.
	Log      *eventlog.Log
	Blobs    *blob.Store
	Accounts *accounts.Store

	embedded *broker.Embedded
}

// Attach connects a command to an installation, and makes no stream and no key.
// It uses the external NATS if one is set, else the server that is running on
// the data folder, else one of its own on that folder.
func Attach(s settings.Storage, logger *slog.Logger) (*Store, error) {
	store, err := newStore(s, vault.Load)
	if errors.Is(err, fs.ErrNotExist) {
		if s.NATSURL == "" {
			return nil, fmt.Errorf("%s holds no installation; set RAM_DATA or RAM_NATS_URL", store.Folder)
		}
	} else if err != nil {
		return nil, err
	}
	if err := store.embed(s, logger); err != nil && !errors.Is(err, broker.ErrLocked) {
		return nil, err
	}
	return store, store.connect(s, logger)
}

func newStore(s settings.Storage, keys func(dir string) (*vault.Vault, error)) (store *Store, err error) {
	store = &Store{}
	if store.Folder, err = s.Folder(); err != nil {
		return store, err
	}
	if s.MasterKey == "" {
		store.Vault, err = keys(store.Folder)
	} else if store.Vault, err = vault.Parse(s.MasterKey); err != nil {
		err = fmt.Errorf("RAM_MASTER_KEY: %w", err)
	}
	return store, err
}

func (s *Store) password(user string) string {
	// The oldest key serves, so that adding a key leaves handed-out URLs good.
	return hex.EncodeToString(s.Vault.Oldest().Secret("nats/" + user))
}

// AuditorURL is a URL of the embedded NATS whose credential can only read.
func (s *Store) AuditorURL() string {
	return broker.LocalURL(s.Folder, broker.Auditor, s.password(broker.Auditor))
}

// Embedded reports whether this process runs the NATS server, and so is the folder's only user.
func (s *Store) Embedded() bool { return s.embedded != nil }

func (s *Store) embed(storage settings.Storage, logger *slog.Logger) (err error) {
	if storage.NATSURL != "" {
		return nil
	}
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	s.embedded, err = broker.Embed(s.Folder, s.password, logger)
	return err
}

func (s *Store) connect(storage settings.Storage, logger *slog.Logger) (err error) {
	if s.NATSURL = storage.NATSURL; s.NATSURL == "" {
		s.NATSURL = broker.LocalURL(s.Folder, broker.Owner, s.password(broker.Owner))
	}
	if s.Conn, err = broker.Connect(s.NATSURL, storage, s.embedded, logger); err == nil {
		s.JS, err = jetstream.New(s.Conn)
	}
	if err != nil {
		s.Close()
	}
	return err
}

// OpenLog opens the log and the blobs. The streams must exist.
func (s *Store) OpenLog(ctx context.Context) error {
	err := natsclient.Persist(ctx, func(ctx context.Context) (err error) {
		if s.Blobs, err = blob.Open(ctx, s.JS); err == nil {
			s.Log, err = eventlog.New(ctx, s.JS, s.Blobs, s.Vault)
		}
		return err
	})
	if err == nil {
		s.Vault, err = s.withRetiredKeys(ctx)
	}
	if err == nil {
		s.Log = s.Log.WithVault(s.Vault)
		s.Accounts = accounts.New(s.Log, s.Blobs, s.Vault)
	}
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return errors.New("there is no installation here: its streams do not exist; check RAM_DATA or RAM_NATS_URL")
	}
	return err
}

// Close disconnects, and stops the embedded server if this process started one.
func (s *Store) Close() {
	if s.Conn != nil {
		s.Conn.Close()
	}
	if s.embedded != nil {
		s.embedded.Close()
	}
}
