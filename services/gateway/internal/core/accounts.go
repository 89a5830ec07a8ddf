package core

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const minPassword, maxPassword = 8, 1024

// Account is an account as the log has it now, secrets included. It authorises nobody.
func (c *Core) Account(ctx context.Context, id string) (*account.Account, error) {
	s, err := c.loadAccount(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.State, nil
}

func (c *Core) loadAccount(ctx context.Context, id string) (*eventlog.Subject[*account.Account], error) {
	if !streams.Token(id) {
		return nil, noSuch("account", id)
	}
	return c.node.Accounts.Load(ctx, id)
}

// existing is Account for an id that came from outside.
func (c *Core) existing(ctx context.Context, id string) (*account.Account, error) {
	a, err := c.Account(ctx, id)
	if err == nil && !a.Exists() {
		return nil, noSuch("account", id)
	}
	return a, err
}

// own is the account of a caller who may operate it.
func (c *Core) own(ctx context.Context, who Caller) (*account.Account, error) {
	if err := who.May(Operate); err != nil {
		return nil, err
	}
	return c.Account(ctx, who.Account)
}

// readable is the account of a caller who may read it.
func (c *Core) readable(ctx context.Context, who Caller) (*account.Account, error) {
	if err := who.May(Read); err != nil {
		return nil, err
	}
	return c.Account(ctx, who.Account)
}

// amend commits a decision about an account that exists.
func (c *Core) amend(ctx context.Context, actor fact.Actor, id string, decide func(*account.Account) ([]fact.Fact, error)) error {
	s, err := c.loadAccount(ctx, id)
	if err != nil {
		return err
	}
	if !s.State.Exists() {
		return noSuch("account", id)
	}
	return s.Decide(context.WithoutCancel(ctx), actor, decide)
}

// CreateAccount makes an account. Its name is unique, in any letter case.
func (c *Core) CreateAccount(ctx context.Context, who Caller, r api.AccountRequest) (api.AccountAnswer, error) {
	r.Name = strings.TrimSpace(r.Name)
	if err := first(who.May(Administer), checkLine("name", r.Name, maxName)); err != nil {
		return api.AccountAnswer{}, err
	}
	facts := fact.List(account.Created{Name: r.Name}, newWebhookSecret())
	if r.Password != "" {
		if err := checkPassword(r.Password); err != nil {
			return api.AccountAnswer{}, err
		}
		facts = append(facts, account.PasswordSet{Sealed: hashPassword(r.Password)})
	}
	id := account.ID(r.Name)
	commits, err := c.node.Log.Append(context.WithoutCancel(ctx), who.Actor(), eventlog.Change{Subject: streams.Account(id), Facts: facts})
	if errors.Is(err, eventlog.ErrConflict) {
		return api.AccountAnswer{}, fault.New(fault.Conflict, "the name %q belongs to account %s", r.Name, id).Advise("Use that account, or another name.")
	} else if err != nil {
		return api.AccountAnswer{}, err
	}
	return api.AccountAnswer{Account: api.Account{ID: id, Name: r.Name, CreatedAt: commits[0].At}}, nil
}

// Accounts lists every account, oldest first.
func (c *Core) Accounts(ctx context.Context, who Caller) (api.AccountList, error) {
	list := api.AccountList{Accounts: []api.Account{}}
	if err := who.May(Administer); err != nil {
		return list, err
	}
	rows, err := current(ctx, c, streams.Accounts, "", c.db.Queries.Accounts)
	for _, row := range rows {
		a := api.Account{ID: row.ID, Name: row.Name, CreatedAt: time.UnixMicro(row.CreatedAt).UTC()}
		if row.SignedInAt != 0 {
			a.LastSignIn = &api.SignIn{At: time.UnixMicro(row.SignedInAt).UTC()}
			if row.SignedInFrom.Valid {
				a.LastSignIn.Address = row.SignedInFrom.IPNet.IP.String()
			}
		}
		list.Accounts = append(list.Accounts, a)
	}
	return list, err
}

// WebhookSecret is the secret that signs the account's notices.
func (c *Core) WebhookSecret(ctx context.Context, who Caller) (api.WebhookSecret, error) {
	a, err := c.own(ctx, who)
	if err != nil {
		return api.WebhookSecret{}, err
	}
	return api.WebhookSecret{Secret: a.WebhookSecret}, nil
}

// RotateWebhookSecret replaces that secret at once.
func (c *Core) RotateWebhookSecret(ctx context.Context, who Caller) (api.WebhookSecret, error) {
	if err := who.May(Operate); err != nil {
		return api.WebhookSecret{}, err
	}
	set := newWebhookSecret()
	return api.WebhookSecret{Secret: set.Sealed}, c.amend(ctx, who.Actor(), who.Account, always(set))
}

func always(facts ...fact.Fact) func(*account.Account) ([]fact.Fact, error) {
	return func(*account.Account) ([]fact.Fact, error) { return facts, nil }
}

func newWebhookSecret() account.WebhookSecretSet {
	return account.WebhookSecretSet{Sealed: "whsec_" + base64.StdEncoding.EncodeToString(random(32))}
}

func checkPassword(password string) error {
	if n := utf8.RuneCountInString(password); n < minPassword || n > maxPassword {
		return invalid("password must have %d to %d characters", minPassword, maxPassword)
	}
	return nil
}

func hashPassword(password string) string { return account.HashPassword(password, random(16)) }

func random(size int) []byte {
	b := make([]byte, size)
	_, _ = rand.Read(b) // it never fails
	return b
}
