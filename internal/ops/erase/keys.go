package erase

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/streams"
)

// RetireKeys ends every master key but the newest, and returns their ids. No account's secret stays sealed with one.
func (e Eraser) RetireKeys(ctx context.Context) (retired []string, err error) {
	v := e.Store.Vault
	signers, err := e.Store.Signers(ctx)
	switch {
	case err != nil:
		return nil, err
	case v == nil:
		return nil, errors.New("retiring a key needs the master keys; set RAM_MASTER_KEY")
	case signers.State.Newest() != v.NewestID():
		return nil, errors.New("the installation does not use the last of these master keys; restart every process with them first")
	case len(signers.State.Active) == 1:
		return nil, errors.New("only one master key is in use; add a line with a new one, and restart every process first")
	}
	if err := e.Reseal(ctx); err != nil {
		return nil, err
	}
	through := map[string]uint64{}
	for _, stream := range streams.Truth() {
		end, err := readmodel.End(ctx, e.Store.JS, stream)
		if err != nil {
			return nil, err
		}
		through[stream] = uint64(end) //nolint:gosec // sequences are positive
	}
	err = signers.Decide(ctx, e.Actor, func(known *installation.Signers) (facts []fact.Fact, _ error) {
		retired = nil
		for _, signer := range known.Active {
			if signer.KeyID != v.NewestID() && v.Has(signer.KeyID) {
				retired = append(retired, signer.KeyID)
				facts = append(facts, installation.SignerRetired{KeyID: signer.KeyID, Through: through, Opener: v.Opener(signer.KeyID)})
			}
		}
		return facts, nil
	})
	return retired, err
}
