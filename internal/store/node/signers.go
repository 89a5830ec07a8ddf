package node

import (
	"context"
	"errors"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

var errWrongKey = errors.New("the master key is not this installation's: " +
	"give this process the master.key (or RAM_MASTER_KEY) that the streams were written with, oldest key first")

// Signers reads the installation's keys. What is committed through it is signed by the newest that the log knows.
func (s *Store) Signers(ctx context.Context) (*eventlog.Subject[*installation.Signers], error) {
	known, err := eventlog.Load(ctx, s.Log, streams.Installation, &installation.Signers{})
	if err != nil || s.Vault == nil {
		return known, err
	}
	signing := eventlog.At(s.Log.WithVault(s.Vault.Until(known.State.Newest())), known.Name, known.State)
	signing.Head = known.Head
	return signing, nil
}

// withRetiredKeys is the vault, also able to open what the keys that were retired sealed.
func (s *Store) withRetiredKeys(ctx context.Context) (*vault.Vault, error) {
	signers, err := s.Signers(ctx)
	if s.Vault == nil || fault.Is(err, fault.HistoryBroken) {
		// An audit must still be able to say where it is broken.
		return s.Vault, nil
	} else if err != nil {
		return nil, err
	}
	v := s.Vault
	for _, retired := range slices.Backward(signers.State.Retired) {
		if v, err = v.WithOpener(retired.KeyID, retired.Opener); err != nil {
			return nil, errWrongKey
		}
	}
	return v, nil
}

// registerSigners commits the public half of each master key that the log does
// not know yet, each signed by the key before it.
func (n *Node) registerSigners(ctx context.Context) error {
	for _, key := range n.Vault.PublicKeys() {
		id := vault.KeyID(key)
		signers, err := n.Signers(ctx)
		if err != nil {
			return err
		}
		err = signers.Decide(ctx, n.Actor("node"), func(known *installation.Signers) ([]fact.Fact, error) {
			switch {
			case slices.ContainsFunc(known.Active, func(a installation.SignerAdded) bool { return !n.Vault.Has(a.KeyID) }):
				return nil, errWrongKey
			case known.Knows(id) && (id == known.Newest() || id != n.Vault.NewestID()):
				return nil, nil
			case known.Knows(id) || len(known.Active) > 0 && !n.Vault.Until(id).Has(known.Newest()):
				// The keys are out of order.
				return nil, errWrongKey
			}
			return fact.List(installation.SignerAdded{KeyID: id, PublicKey: key}), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
