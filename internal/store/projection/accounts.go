package projection

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"net/netip"

	"github.com/sqlc-dev/pqtype"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// applyAccounts keeps what no one subject can tell: which accounts there are,
// whose each key is, and each ledger's entries. The rest of an account is read from the log.
func (p *Projection) applyAccounts(ctx context.Context, batch readmodel.Batch, commits []Decoded) (err error) {
	heads := map[string]queries.Head{}
	for _, c := range commits {
		name := streams.Parse(c.Subject)
		if name.Kind != "account" && name.Kind != "credit" {
			continue
		}
		subject := text(c.Subject)
		head, known := heads[subject]
		if !known {
			if head, err = p.db.Queries.Head(ctx, subject); err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		if head.Broken {
			continue
		}
		err := c.follows(eventlog.Head{Seq: unsigned(head.Seq), Hash: head.Hash, Facts: int(head.Facts)})
		for i := 0; i < len(c.Entries) && err == nil; i++ {
			err = panics.Contain(func() error { return accountRows(ctx, batch, text(name.Account), c.Entries[i]) })
		}
		if fault.Is(err, fault.HistoryBroken) {
			p.setAside(subject, err)
			heads[subject] = queries.Head{Subject: subject, Seq: head.Seq, Broken: true}
			continue
		} else if err != nil {
			return err
		}
		heads[subject] = queries.Head{Subject: subject, Seq: signed(c.Seq), Hash: c.head.Hash, Facts: int64(c.head.Facts)}
	}
	for _, head := range heads {
		if err := batch.PutHead(ctx, queries.PutHeadParams(head)); err != nil {
			return err
		}
	}
	return nil
}

func accountRows(ctx context.Context, batch readmodel.Batch, id string, e fact.Entry) error {
	at := e.At.UnixMicro()
	entry := queries.PutCreditParams{Account: id, Position: int64(e.ID), At: at}
	switch f := e.Fact.(type) {
	case account.Created:
		return batch.PutAccount(ctx, queries.PutAccountParams{ID: id, Name: text(f.Name), CreatedAt: at})
	case account.KeyIssued:
		return batch.PutKey(ctx, queries.PutKeyParams{ID: text(f.ID), Account: id})
	case account.SignedIn:
		return batch.SignIn(ctx, queries.SignInParams{ID: id, SignedInAt: at, SignedInFrom: inet(f.Address)})
	case credit.Granted:
		entry.Amount, entry.Balance, entry.GrantKey = f.Amount, f.Standing.Balance, text(f.IdempotencyKey)
	case credit.Settled:
		entry.Amount, entry.Balance, entry.RunID = -f.Amount, f.Standing.Balance, text(f.Run)
	}
	if entry.Amount == 0 {
		return nil
	}
	return batch.PutCredit(ctx, entry)
}

func inet(address string) pqtype.Inet {
	ip, err := netip.ParseAddr(address)
	ip = ip.Unmap()
	return pqtype.Inet{IPNet: net.IPNet{IP: ip.AsSlice(), Mask: net.CIDRMask(ip.BitLen(), ip.BitLen())}, Valid: err == nil}
}
