package core

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/node"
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

	// Person is the id of the person, and Session that of their sign-in.
	Person, Session string
	Name            string
	Role            api.Role
	// NeedsApprover says that someone else must approve what this person starts.
	NeedsApprover bool
	// Once, if set, is the same for every copy of one request. What the request makes takes its id from it.
	Once string
}

// Actor is the caller as the author of a commit.
func (c Caller) Actor() fact.Actor {
	if c.Person != "" {
		return fact.Person(c.Person).Named(c.Name)
	}
	return fact.Key(c.Key)
}

// newID is the id of something that the caller makes.
func (c Caller) newID(prefix string) string {
	if c.Once == "" {
		return node.RandomID(prefix)
	}
	return fact.DeriveID(prefix, c.Account, c.Once)
}

// Right is a kind of thing that a caller may do.
type Right int

// The rights.
const (
	// Observe is to list and read an account's runs and their events.
	Observe Right = iota
	// Read is to see all else of an account but its secrets.
	Read
	// Operate is to start and steer runs, and to keep what they use: credentials, recipes and their like.
	Operate
	// Browse is to use the browser API.
	Browse
	// Approve is to answer an approval. No key may.
	Approve
	// Manage is to keep an account's people, keys, computers and settings.
	Manage
	// Administer is to act on the whole installation. The owners of the account Owner may.
	Administer
)

// May returns fault.Forbidden unless the caller has a right.
func (c Caller) May(right Right) error {
	if c.Person != "" {
		return c.mayInPerson(right)
	}
	switch {
	case right == Approve:
		return c.inPerson()
	case right == Administer || right == Manage:
		if c.Purpose == api.Admin {
			return nil
		}
		return fault.New(fault.Forbidden, "this needs an admin key")
	case right == Browse && c.Restricted:
		return fault.New(fault.Forbidden, "a restricted key may not use the browser API")
	case c.Purpose == api.Runner, c.Purpose == api.TaskObserver && right == Observe:
		return nil
	}
	return fault.New(fault.Forbidden, "this needs a runner key, and this key's purpose is %s", c.Purpose)
}

func (c Caller) mayInPerson(right Right) error {
	may, needs := true, ""
	switch right {
	case Observe, Read:
	case Operate, Browse:
		may, needs = c.Role.Operates(), "an operator or an owner"
	case Approve:
		may, needs = c.Role.Approves(), "an approver or an owner"
	case Manage:
		may, needs = c.Role == api.RoleOwner, "an owner"
	default:
		may, needs = c.Role == api.RoleOwner && c.Account == account.ID(Owner), "an owner of the whole installation"
	}
	if may {
		return nil
	}
	return fault.New(fault.Forbidden, "this needs %s, and your role in this account is %s", needs, c.Role).Advise("Ask one of them to do it.")
}

func (c Caller) inPerson() error {
	if c.Person == "" {
		return fault.New(fault.Forbidden, "only a person who has signed in to the console may do this")
	}
	return nil
}

// mayManage lets an admin manage any account, and an owner their own.
func (c Caller) mayManage(accountID string) error {
	if c.Account == accountID {
		return c.May(Manage)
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

// stillValid checks again a caller whose request has waited.
func (c *Core) stillValid(ctx context.Context, who Caller) error {
	a, err := c.Account(ctx, who.Account)
	switch {
	case err != nil:
	case who.Key != "" && !hasKey(a, who.Key):
		return unknownKey()
	case who.Session != "" && !hasSession(a, who.Session):
		return signedOut()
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
