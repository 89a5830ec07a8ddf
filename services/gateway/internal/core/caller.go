package core

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Owner is the name of the account that the first start makes.
const Owner = "owner"

// Caller is who asks: a key, or a person who has signed in to the console.
type Caller struct {
	Account string
	// Key is the id of the key.
	Key        string
	Purpose    api.Purpose
	Restricted bool
	Person     string
}

// Person is the caller of someone who has signed in to an account.
func Person(accountID, personID string) Caller {
	return Caller{Account: accountID, Purpose: api.Runner, Person: personID}
}

// Actor is the caller as the author of a commit.
func (c Caller) Actor() fact.Actor {
	if c.Person != "" {
		return fact.Person(c.Person)
	}
	return fact.Key(c.Key)
}

// Right is a kind of thing that a caller may do.
type Right int

// The rights.
const (
	// Observe is to list and read an account's runs and their events.
	Observe Right = iota
	// Operate is everything of an account but the browser API.
	Operate
	// Browse is to use the browser API.
	Browse
	// Administer is to act on the whole installation. The owner may, in person.
	Administer
)

// May returns fault.Forbidden unless the caller has a right.
func (c Caller) May(right Right) error {
	switch {
	case right == Administer && (c.Purpose == api.Admin || (c.Person != "" && c.Account == account.ID(Owner))):
		return nil
	case right == Administer:
		return fault.New(fault.Forbidden, "this needs an admin key")
	case right == Browse && c.Restricted:
		return fault.New(fault.Forbidden, "a restricted key may not use the browser API")
	case c.Purpose == api.Runner, c.Purpose == api.TaskObserver && right == Observe:
		return nil
	}
	return fault.New(fault.Forbidden, "this needs a runner key, and this key's purpose is %s", c.Purpose)
}

// mayManage lets an admin manage any account, and a person their own.
func (c Caller) mayManage(accountID string) error {
	if c.Person != "" && c.Account == accountID {
		return nil
	}
	return c.May(Administer)
}

// Authenticate finds the caller behind a key's secret. It reads the account's
// newest commit each time, so a revoked key is dead at once on every gateway.
func (c *Core) Authenticate(ctx context.Context, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, fault.New(fault.Unauthorized, "the request has no key")
	}
	id, ok := account.Issuer(account.KeyToken, secret)
	if !ok {
		return Caller{}, unknownKey()
	}
	a, err := c.Account(ctx, id)
	if err != nil {
		return Caller{}, err
	}
	key, ok := a.Key(account.Digest(secret))
	if !ok {
		return Caller{}, unknownKey()
	}
	return Caller{Account: id, Key: key.ID, Purpose: key.Purpose, Restricted: key.Restricted}, nil
}

// stillValid checks again a key whose request has waited.
func (c *Core) stillValid(ctx context.Context, who Caller) error {
	if who.Key == "" {
		return nil
	}
	a, err := c.Account(ctx, who.Account)
	if err == nil && !hasKey(a, who.Key) {
		return unknownKey()
	}
	return err
}

func unknownKey() error { return fault.New(fault.Unauthorized, "the key is unknown or revoked") }

type callerKey struct{}

// WithCaller passes a caller on to the handlers that a request reaches.
func WithCaller(ctx context.Context, who Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, who)
}

// CallerFrom is the caller of a request. The zero Caller has no right.
func CallerFrom(ctx context.Context) Caller {
	who, _ := ctx.Value(callerKey{}).(Caller)
	return who
}
