package core

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// SessionLife is how long a person stays signed in.
	SessionLife = 14 * 24 * time.Hour
	// maxSessions bounds an account's sessions. A further one ends the oldest.
	maxSessions = 200
)

// Visitor finds the person behind a session's token, and their account's name.
// A person's id is that of their session: each sign-in is one person.
func (c *Core) Visitor(ctx context.Context, token string) (who Caller, name string, err error) {
	signedOut := fault.New(fault.Unauthorized, "you are not signed in")
	id, ok := account.Issuer(account.SessionToken, token)
	if !ok {
		return who, "", signedOut
	}
	a, err := c.Account(ctx, id)
	if err != nil {
		return who, "", err
	}
	session, ok := a.Session(account.Digest(token), time.Now())
	if !ok {
		return who, "", signedOut
	}
	return Person(id, session.ID), a.Name, nil
}

// SignIn starts a session with a password, and returns its token. The caller limits the attempts.
func (c *Core) SignIn(ctx context.Context, name, password, address string) (string, error) {
	wrong := fault.New(fault.Unauthorized, "the account or the password is wrong")
	id := account.ID(name)
	checked, err := c.Account(ctx, id)
	if err != nil {
		return "", err
	}
	if !checked.HasPassword(password) {
		return "", wrong
	}
	return c.startSession(ctx, id, account.SignedIn{Address: address}, func(a *account.Account) error {
		if a.PasswordHash != checked.PasswordHash {
			return wrong
		}
		return nil
	})
}

// LinkAccount is the name of the account that a sign-in link is good for. It does not spend the link.
func (c *Core) LinkAccount(ctx context.Context, token string) (string, error) {
	id, ok := account.Issuer(account.LinkToken, token)
	if !ok {
		return "", spentLink()
	}
	a, err := c.Account(ctx, id)
	if err != nil {
		return "", err
	}
	return a.Name, checkLink(a, token)
}

// SignInWithLink spends a link on a session, and returns the session's token.
func (c *Core) SignInWithLink(ctx context.Context, token, address string) (string, error) {
	name, err := c.LinkAccount(ctx, token)
	if err != nil {
		return "", err
	}
	session := account.SignedIn{Address: address, Link: account.Digest(token)}
	return c.startSession(ctx, account.ID(name), session, func(a *account.Account) error { return checkLink(a, token) })
}

func checkLink(a *account.Account, token string) error {
	if !a.HasLink(account.Digest(token), time.Now()) {
		return spentLink()
	}
	return nil
}

func spentLink() error {
	return fault.New(fault.Unauthorized, "this link has been used or has expired; sign in with a password, or ask the operator for a new link")
}

func (c *Core) startSession(ctx context.Context, id string, s account.SignedIn, admits func(*account.Account) error) (string, error) {
	token := account.Token(account.SessionToken, id, rand.Text())
	s.ID, s.Hash, s.Expires = node.RandomID("person"), account.Digest(token), time.Now().UTC().Add(SessionLife)
	return token, c.amend(ctx, fact.Person(s.ID), id, func(a *account.Account) ([]fact.Fact, error) {
		if len(a.Sessions) >= maxSessions {
			return fact.List(account.SignedOut{ID: a.Sessions[0].ID}, s), admits(a)
		}
		return fact.List(s), admits(a)
	})
}

// SignOut ends one of the sessions of a person's account. Ending it again is no error.
func (c *Core) SignOut(ctx context.Context, who Caller, sessionID string) error {
	if err := who.inPerson(); err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		if !slices.ContainsFunc(a.Sessions, func(s account.SignedIn) bool { return s.ID == sessionID }) {
			return nil, nil
		}
		return fact.List(account.SignedOut{ID: sessionID}), nil
	})
}

// AsksPassword reports whether a person must give the password to change it.
// One who came by a link need not, since that is how a forgotten one is replaced.
func AsksPassword(a *account.Account, who Caller) bool {
	byLink := slices.ContainsFunc(a.Sessions, func(s account.SignedIn) bool { return s.ID == who.Person && s.Link != "" })
	return a.PasswordHash != "" && !byLink
}

// SetPassword replaces the password of a person's account, and ends its other sessions.
func (c *Core) SetPassword(ctx context.Context, who Caller, current, password string) error {
	if err := first(who.inPerson(), checkPassword(password)); err != nil {
		return err
	}
	set := account.PasswordSet{Keep: who.Person, Sealed: hashPassword(password)}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		if AsksPassword(a, who) && !a.HasPassword(current) {
			return nil, fault.New(fault.Unauthorized, "the current password is wrong")
		}
		return fact.List(set), nil
	})
}
