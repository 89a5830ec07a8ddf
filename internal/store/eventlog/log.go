package eventlog

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/catalog"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Log appends to and reads the four streams that hold the truth.
type Log struct {
	js      jetstream.JetStream
	streams map[string]jetstream.Stream
	// lanes has the streams that one server syncs write by write. A cluster groups writes itself.
	lanes map[string]*lane
	blobs *blob.Store
	vault *vault.Vault
	types map[string]factType
	// opens says whether reading fills the sealed fields of facts.
	opens bool
	// halted is shared by every view of the log.
	halted *atomic.Bool
}

// New opens the log. Without a vault it can only read, and only what is public.
func New(ctx context.Context, js jetstream.JetStream, blobs *blob.Store, v *vault.Vault) (*Log, error) {
	l := &Log{
		js: js, streams: map[string]jetstream.Stream{}, lanes: map[string]*lane{},
		blobs: blobs, vault: v, types: factTypes(catalog.Facts()), opens: v != nil, halted: &atomic.Bool{},
	}
	for _, name := range streams.Truth() {
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("open stream %s: %w", name, err)
		}
		if l.streams[name] = stream; stream.CachedInfo().Config.Replicas == 1 {
			l.lanes[name] = &lane{publish: l.publish}
		}
	}
	return l, nil
}

// Public returns the same log for a reader that has no use for secrets: the
// sealed fields of the facts that it reads stay empty.
func (l *Log) Public() *Log {
	public := *l
	public.opens = false
	return &public
}

// WithVault returns the same log with other keys.
func (l *Log) WithVault(v *vault.Vault) *Log {
	other := *l
	other.vault = v
	return &other
}

// Halt refuses every append from now on, as a full disk would.
func (l *Log) Halt() { l.halted.Store(true) }

// Halted returns fault.StorageFull once the log is halted.
func (l *Log) Halted() error {
	if l.halted.Load() {
		return errStorageFull()
	}
	return nil
}

func errStorageFull() error {
	return fault.New(fault.StorageFull, "the log cannot be written: its disk is full or failing")
}

func (l *Log) stream(subject string) jetstream.Stream {
	return l.streams[streams.Parse(subject).Stream()]
}

// The JetStream error codes that the log tells apart.
const (
	codeWrongSequence  = 10071
	codeWriteInFlight  = 10164
	codeStoreFailed    = 10077
	codeNoStorageSpace = 10047
	codeNoResources    = 10023
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	for _, code := range codes {
		if ok && api.ErrorCode == code {
			return true
		}
	}
	return false
}

// storeFault says in the caller's terms why NATS did not do what it was asked.
func storeFault(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case hasCode(err, codeStoreFailed, codeNoStorageSpace, codeNoResources):
		return errors.Join(errStorageFull(), err)
	}
	return errors.Join(fault.New(fault.Unavailable, "the log cannot be reached"), err)
}
