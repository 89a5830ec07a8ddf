package core

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// linkLife is how long a sign-in link stays good if nobody uses it.
const linkLife = 24 * time.Hour

// IssueLink makes a link that signs a person in once. With no person it is for the account's oldest owner.
func (c *Core) IssueLink(ctx context.Context, who Caller, accountID, personID string) (api.Link, error) {
	if err := who.mayManage(accountID); err != nil {
		return api.Link{}, err
	}
	issued, link := c.newLink(accountID, personID)
	return link, c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		issued.Person = cmp.Or(personID, a.Owners()[0].ID)
		_, err := personOf(a, issued.Person)
		return fact.List(issued), err
	})
}

func (c *Core) newLink(accountID, personID string) (account.LinkIssued, api.Link) {
	token := account.Token(account.LinkToken, accountID, rand.Text())
	return account.LinkIssued{Person: personID, Hash: account.Digest(token), Expires: time.Now().UTC().Add(linkLife)},
		api.Link{URL: c.PublicURL + "/console/sign-in/link?token=" + url.QueryEscape(token)}
}

// Invitation is who a sign-in link is good for.
type Invitation struct {
	Account string
	Person  account.Person
}

// ReadLink says who a link would sign in, without spending it. See SignInWithLink for browser.
func (c *Core) ReadLink(ctx context.Context, token, browser string) (Invitation, error) {
	id, ok := account.Issuer(account.LinkToken, token)
	if !ok {
		return Invitation{}, spentLink()
	}
	a, err := c.Account(ctx, id)
	if err != nil {
		return Invitation{}, err
	}
	link, _ := a.Link(account.Digest(token), time.Now())
	begun, _ := a.Session(account.Digest(linkSession(id, token, browser)), time.Now())
	p, ok := a.Person(cmp.Or(link.Person, begun.Person))
	if !ok {
		return Invitation{}, spentLink()
	}
	return Invitation{Account: a.Name, Person: p}, nil
}

// SignInWithLink spends a link on a session, and returns the session's token. browser is a secret
// that only the visitor's browser has. With it a second click, whose first lost its answer, gets the same session.
func (c *Core) SignInWithLink(ctx context.Context, token, browser, address string) (string, error) {
	invited, err := c.ReadLink(ctx, token, browser)
	if err != nil {
		return "", err
	}
	id, hash := account.ID(invited.Account), account.Digest(token)
	session := linkSession(id, token, browser)
	return session, c.startSession(ctx, id, session, invited.Person, account.SignedIn{Address: address, Link: hash}, func(a *account.Account) error {
		if _, good := a.Link(hash, time.Now()); !good {
			return spentLink()
		}
		return nil
	})
}

func linkSession(accountID, token, browser string) string {
	return account.Token(account.SessionToken, accountID, account.Digest(token+" "+cmp.Or(browser, rand.Text())))
}

func spentLink() error {
	return fault.New(fault.Unauthorized, "this link has been used or has expired; sign in with a password, or ask an owner of the account for a new link")
}
