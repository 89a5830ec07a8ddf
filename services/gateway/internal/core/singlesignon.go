package core

import (
	"context"
	"crypto/rand"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/platform/singlesignon"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// AccountsOf names the accounts that have a person with this address.
func (c *Core) AccountsOf(ctx context.Context, email string) (names []string, _ error) {
	ids, err := c.accountIDs(ctx)
	for _, id := range ids {
		a, err := c.Account(ctx, id)
		if fault.Is(err, fault.HistoryBroken) {
			continue
		} else if err != nil {
			return nil, err
		}
		if _, has := a.PersonWithEmail(email); has {
			names = append(names, a.Name)
		}
	}
	return names, err
}

// SignInAs starts a session for whom a provider vouches, and returns its token. They must have been invited to the account.
func (c *Core) SignInAs(ctx context.Context, accountName string, who singlesignon.Identity, address string) (string, error) {
	id := account.ID(accountName)
	a, err := c.Account(ctx, id)
	if err != nil {
		return "", err
	}
	p, _ := a.PersonWithEmail(who.Email)
	admits := func(a *account.Account) error {
		switch now, invited := a.PersonWithEmail(who.Email); {
		case !invited || now.ID != p.ID:
			return fault.New(fault.Forbidden, "nobody with the address %.100s has been invited", who.Email).Advise("Ask an owner of the account to invite you.")
		case now.Identity != "" && now.Identity != who.ID:
			return fault.New(fault.Forbidden, "someone else at the provider has signed in with the address %.100s before", who.Email).
				Advise("Ask an owner to remove that person, and to invite you.")
		}
		return nil
	}
	if err := admits(a); err != nil {
		return "", err
	}
	token := account.Token(account.SessionToken, id, rand.Text())
	return token, c.startSession(ctx, id, token, p, account.SignedIn{Address: address, Identity: who.ID}, admits)
}
