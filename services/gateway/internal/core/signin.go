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
	// maxSessions bounds a person's sessions. A further one ends their oldest.
	maxSessions = 200
)

// Visitor finds the person behind a session's token, and their account's name. It reads
// the account's newest commit each time, so a removal or a new role holds at once on every gateway.
func (c *Core) Visitor(ctx context.Context, token string) (who Caller, accountName string, err error) {
	id, ok := account.Issuer(account.SessionToken, token)
	if !ok {
		return who, "", signedOut()
	}
	a, err := c.Account(ctx, id)
	if err != nil {
		return who, "", err
	}
	session, _ := a.Session(account.Digest(token), time.Now())
	p, ok := a.Person(session.Person)
	if !ok {
		return who, "", signedOut()
	}
	return Caller{Account: id, Person: p.ID, Session: session.ID, Name: p.Name, Role: p.Role, NeedsApprover: a.SeparateApprover}, a.Name, nil
}

func signedOut() error { return fault.New(fault.Unauthorized, "you are not signed in") }

func hasSession(a *account.Account, id string) bool {
	return slices.ContainsFunc(a.Sessions, func(s account.SignedIn) bool { return s.ID == id })
}

// SignIn starts a session with a password, and returns its token. With no
// email it is the first owner's. The caller limits the attempts.
func (c *Core) SignIn(ctx context.Context, accountName, email, password, address string) (string, error) {
	wrong := fault.New(fault.Unauthorized, "the account, the email or the password is wrong")
	id := account.ID(accountName)
	a, err := c.Account(ctx, id)
	if err != nil {
		return "", err
	}
	checked, _ := a.PersonWithEmail(email)
	if email == "" {
		checked, _ = a.Person(a.FirstOwner())
	}
	if !checked.HasPassword(password) {
		return "", wrong
	}
	token := account.Token(account.SessionToken, id, rand.Text())
	return token, c.startSession(ctx, id, token, checked, account.SignedIn{Address: address}, func(a *account.Account) error {
		if now, _ := a.Person(checked.ID); now.PasswordHash != checked.PasswordHash {
			return wrong
		}
		return nil
	})
}

// startSession commits a person's session if admits still allows it. The same token again is the same session.
func (c *Core) startSession(ctx context.Context, id, token string, p account.Person, s account.SignedIn, admits func(*account.Account) error) error {
	s.ID, s.Person, s.Hash, s.Expires = node.RandomID("session"), p.ID, account.Digest(token), time.Now().UTC().Add(SessionLife)
	return c.amend(ctx, fact.Person(p.ID).Named(p.Name), id, func(a *account.Account) ([]fact.Fact, error) {
		if _, started := a.Session(s.Hash, time.Now()); started {
			return nil, nil
		}
		theirs := slices.DeleteFunc(slices.Clone(a.Sessions), func(s account.SignedIn) bool { return s.Person != p.ID })
		if len(theirs) >= maxSessions {
			return fact.List(account.SignedOut{ID: theirs[0].ID}, s), admits(a)
		}
		return fact.List(s), admits(a)
	})
}

// SignOut ends a session: one of the caller's own, or for an owner anyone's. Ending it again is no error.
func (c *Core) SignOut(ctx context.Context, who Caller, sessionID string) error {
	if err := who.inPerson(); err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		i := slices.IndexFunc(a.Sessions, func(s account.SignedIn) bool { return s.ID == sessionID })
		switch {
		case i < 0:
			return nil, nil
		case a.Sessions[i].Person != who.Person:
			return fact.List(account.SignedOut{ID: sessionID}), who.May(Manage)
		}
		return fact.List(account.SignedOut{ID: sessionID}), nil
	})
}

// AsksPassword reports whether a person must give their password to change it.
// One who came by a link need not, since that is how a forgotten one is replaced.
func AsksPassword(a *account.Account, who Caller) bool {
	p, _ := a.Person(who.Person)
	byLink := slices.ContainsFunc(a.Sessions, func(s account.SignedIn) bool { return s.ID == who.Session && s.Link != "" })
	return p.PasswordHash != "" && !byLink
}

// SetPassword replaces the caller's password, ends their other sessions and voids their links.
func (c *Core) SetPassword(ctx context.Context, who Caller, current, password string) error {
	if err := first(who.inPerson(), checkPassword(password)); err != nil {
		return err
	}
	set := account.PasswordSet{Person: who.Person, Keep: who.Session, Sealed: hashPassword(password)}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		// A form that is sent again finds its new password in place, and proves as much with that one.
		if p, _ := a.Person(who.Person); AsksPassword(a, who) && !p.HasPassword(current) && !p.HasPassword(password) {
			return nil, fault.New(fault.Unauthorized, "the current password is wrong")
		}
		return fact.List(set), nil
	})
}
