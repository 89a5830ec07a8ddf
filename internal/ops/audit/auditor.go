package audit

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Auditor reads one installation.
type Auditor struct {
	store   *node.Store
	log     *eventlog.Log
	signers []eventlog.Record
	checker
	// pinned says that the key came from outside the streams.
	pinned bool
}

// New makes an auditor of a store whose log is open. It trusts the given key;
// without one, the store's master key; without that, the key that the streams name.
func New(ctx context.Context, store *node.Store, key PublicKey) (*Auditor, error) {
	a := &Auditor{store: store, log: store.Log.Public(), pinned: key != nil || store.Vault != nil}
	var err error
	if a.signers, err = a.log.Records(ctx, streams.Installation); err != nil {
		return nil, err
	}
	named := newRing(a.signers, nil).root
	if key == nil && store.Vault != nil {
		// A first key that was retired is vouched for by its opener, which only a later master key could have sealed.
		if key = PublicKey(store.Vault.PublicKeys()[0]); named != nil && store.Vault.Opens(vault.KeyID([]byte(named))) {
			key = named
		}
	}
	a.checker = checker{ring: newRing(a.signers, key), blob: func(ctx context.Context, account, id string) ([]byte, error) {
		_, data, err := store.Blobs.Get(ctx, account, id)
		return data, err
	}}
	switch {
	case a.root == nil:
		return nil, fault.New(fault.HistoryBroken, "%s names no signing key", streams.Installation).Advise("Give the installation's key with --public-key.")
	case named != nil && named.String() != a.root.String():
		return nil, fault.New(fault.HistoryBroken, "the streams are signed by the key %s, and not by %s", named, a.root).
			Advise("They are another installation's, or were replaced. Check RAM_DATA, RAM_MASTER_KEY, --public-key and --checkpoint.")
	}
	return a, nil
}

// Key is the installation's first public key.
func (a *Auditor) Key() PublicKey { return a.root }

// ErrNoMasterKey is why an auditor cannot sign.
var ErrNoMasterKey = errors.New("signing needs the installation's master key; set RAM_DATA or RAM_MASTER_KEY")

func (a *Auditor) seal(kind string, document any) (*Seal, error) {
	if a.store.Vault == nil {
		return nil, ErrNoMasterKey
	}
	s, err := seal(a.store.Vault, kind, document)
	if err == nil && a.checkSeal(s, kind, document) != nil {
		return nil, ErrNoMasterKey
	}
	return s, err
}
