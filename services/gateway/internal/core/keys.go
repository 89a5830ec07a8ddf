package core

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const maxKeys = 1000

// IssueKey makes a key. Only this answer holds its secret.
func (c *Core) IssueKey(ctx context.Context, who Caller, accountID string, r api.KeyRequest) (api.KeyAnswer, error) {
	r.Label = strings.TrimSpace(r.Label)
	err := first(who.mayManage(accountID), oneOf("purpose", r.Purpose, api.Runner, api.TaskObserver, api.Admin))
	if r.Label != "" {
		err = first(err, checkLine("label", r.Label, maxName))
	}
	if r.Restricted && r.Purpose != api.Runner {
		err = first(err, invalid("restricted applies to runner keys alone"))
	}
	if r.Purpose == api.Admin {
		err = first(err, who.May(Administer))
	}
	if err != nil {
		return api.KeyAnswer{}, err
	}
	issued, secret := newKey(accountID, r)
	issued.ID = who.newID("key")
	var after *account.Account
	err = c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		if _, made := a.NameOf(issued.ID); made {
			return nil, fault.New(fault.Conflict, "this key has been made already, and its secret was shown then")
		}
		if after = a; len(a.Keys) >= maxKeys {
			return nil, full("keys", maxKeys)
		}
		return fact.List(issued), nil
	})
	if err != nil {
		return api.KeyAnswer{}, err
	}
	stored, _ := after.Key(issued.Hash)
	key := keyView(stored)
	key.Secret = secret
	return api.KeyAnswer{Key: key}, nil
}

func newKey(accountID string, r api.KeyRequest) (issued account.KeyIssued, secret string) {
	secret = account.Token(account.KeyToken, accountID, rand.Text())
	return account.KeyIssued{ID: node.RandomID("key"), Hash: account.Digest(secret), Purpose: r.Purpose, Restricted: r.Restricted, Label: r.Label}, secret
}

// Keys lists an account's live keys, without their secrets.
func (c *Core) Keys(ctx context.Context, who Caller, accountID string) (api.KeyList, error) {
	list := api.KeyList{Keys: []api.Key{}}
	if err := who.mayManage(accountID); err != nil {
		return list, err
	}
	a, err := c.existing(ctx, accountID)
	if err != nil {
		return list, err
	}
	for _, k := range a.Keys {
		list.Keys = append(list.Keys, keyView(k))
	}
	return list, nil
}

func keyView(k account.Key) api.Key {
	return api.Key{ID: k.ID, Purpose: k.Purpose, Restricted: k.Restricted, Label: k.Label, CreatedAt: k.CreatedAt}
}

// RevokeKey ends a key. Revoking it again is no error.
func (c *Core) RevokeKey(ctx context.Context, who Caller, id string) error {
	if err := who.mayManage(who.Account); err != nil {
		return err
	}
	if !streams.Token(id) {
		return noSuch("key", id)
	}
	accountID, err := current(ctx, c, streams.Accounts, "", func(ctx context.Context) (string, error) {
		return c.db.Queries.KeyAccount(ctx, id)
	})
	if errors.Is(err, sql.ErrNoRows) || (err == nil && who.mayManage(accountID) != nil) {
		return noSuch("key", id)
	} else if err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		if !hasKey(a, id) {
			return nil, nil
		}
		return fact.List(account.KeyRevoked{ID: id}), nil
	})
}

func hasKey(a *account.Account, id string) bool {
	return slices.ContainsFunc(a.Keys, func(k account.Key) bool { return k.ID == id })
}

func full(what string, limit int) error {
	return fault.New(fault.Conflict, "the account has %d %s, which is the limit", limit, what).Advise("Remove one, or use another account.")
}
