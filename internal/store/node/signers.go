package node

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/streams"
)

var errWrongKey = errors.New("the master key is not this installation's: " +
	"give this process the master.key (or RAM_MASTER_KEY) that the streams were written with, oldest key first")

// registerSigners commits the public half of each master key that the log does
// not know yet, each signed by the key before it.
func (n *Node) registerSigners(ctx context.Context) error {
	keys := n.Vault.PublicKeys()
	for i, key := range keys {
		log := n.Log.SigningWith(n.Vault.Through(max(i-1, 0)))
		subject, err := eventlog.Load(ctx, log, streams.Installation, &installation.Signers{})
		if err != nil {
			return err
		}
		err = subject.Decide(ctx, n.Actor("node"), func(known *installation.Signers) ([]fact.Fact, error) {
			for j, signer := range *known {
				if j >= len(keys) || !keys[j].Equal(signer.PublicKey) {
					return nil, errWrongKey
				}
			}
			if i < len(*known) {
				return nil, nil
			}
			return fact.List(installation.SignerAdded{KeyID: vault.KeyID(key), PublicKey: key}), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
