// Package account is what an account's facts add up to: its keys, computers,
// credentials, connections and console sessions.
package account

import (
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Account is the state of an account. The zero value is one that does not
// exist. Secrets are filled only for a reader that opens seals. Apply never
// changes what a copy shares with it.
type Account struct {
	Name          string
	CreatedAt     time.Time
	PasswordHash  string
	WebhookSecret string
	// Each list is oldest first. Keys holds only those that are not revoked.
	Keys        []Key
	Computers   []ComputerAdded
	Credentials []Credential
	Connections []Connection
	Links       []LinkIssued
	Sessions    []SignedIn
}

// Key is a live API key.
type Key struct {
	KeyIssued
	CreatedAt time.Time
}

// Credential is a login for one origin.
type Credential struct {
	Name, Origin string
	TOTP         bool
	UpdatedAt    time.Time
	Login
}

// ConnectionState says whether a connection can be used.
type ConnectionState string

// The states of a connection. A person revokes one; the provider makes it invalid.
const (
	Active  ConnectionState = "active"
	Revoked ConnectionState = "revoked"
	Invalid ConnectionState = "invalid"
)

// Google is the provider of Google connections.
const Google = "google"

// Connection is an OAuth grant.
type Connection struct {
	ID, Provider, Email string
	Scopes              []string
	State               ConnectionState
	UpdatedAt           time.Time
	Tokens              Tokens
}

// ID is the id of the account with a name. Deriving it keeps names unique with no index.
func ID(name string) string { return fact.DeriveID(idPrefix, strings.ToLower(strings.TrimSpace(name))) }

// Exists reports whether the account has been created.
func (a *Account) Exists() bool { return a.Name != "" }

// Apply implements eventlog.State.
func (a *Account) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Created:
		a.Name, a.CreatedAt = f.Name, e.At
	case PasswordSet:
		a.PasswordHash = f.Sealed
		a.Sessions = without(a.Sessions, func(s SignedIn) bool { return s.ID != f.Keep })
	case WebhookSecretSet:
		a.WebhookSecret = f.Sealed
	case KeyIssued:
		a.Keys = append(slices.Clip(a.Keys), Key{f, e.At})
	case KeyRevoked:
		a.Keys = without(a.Keys, func(k Key) bool { return k.ID == f.ID })
	case ComputerAdded:
		a.Computers = append(slices.Clip(a.Computers), f)
	case CredentialStored:
		a.Apply(fact.Entry{Fact: CredentialDeleted{Name: f.Name}})
		a.Credentials = append(a.Credentials, Credential{Name: f.Name, Origin: f.Origin, TOTP: f.TOTP, UpdatedAt: e.At, Login: f.Sealed})
	case CredentialDeleted:
		a.Credentials = without(a.Credentials, func(c Credential) bool { return strings.EqualFold(c.Name, f.Name) })
	case Connected:
		a.Connections = append(without(a.Connections, func(c Connection) bool { return c.ID == f.ID }),
			Connection{ID: f.ID, Provider: f.Provider, Email: f.Email, Scopes: f.Scopes, State: Active, UpdatedAt: e.At, Tokens: f.Sealed})
	case Disconnected:
		a.Connections = slices.Clone(a.Connections)
		for i := range a.Connections {
			if c := &a.Connections[i]; c.ID == f.ID {
				c.State, c.UpdatedAt, c.Tokens = f.State, e.At, Tokens{}
			}
		}
	case LinkIssued:
		a.Links = append(without(a.Links, func(l LinkIssued) bool { return !e.At.Before(l.Expires) }), f)
	case SignedIn:
		a.Links = without(a.Links, func(l LinkIssued) bool { return l.Hash == f.Link })
		a.Sessions = append(without(a.Sessions, func(s SignedIn) bool { return !e.At.Before(s.Expires) }), f)
	case SignedOut:
		a.Sessions = without(a.Sessions, func(s SignedIn) bool { return s.ID == f.ID })
	}
}

// Key finds the live key whose secret has this Digest.
func (a *Account) Key(hash string) (Key, bool) {
	return find(a.Keys, func(k Key) bool { return k.Hash == hash })
}

// Session finds the live console session whose token has this Digest.
func (a *Account) Session(hash string, now time.Time) (SignedIn, bool) {
	return find(a.Sessions, func(s SignedIn) bool { return s.Hash == hash && now.Before(s.Expires) })
}

// HasLink reports whether the sign-in link whose token has this Digest is still good.
func (a *Account) HasLink(hash string, now time.Time) bool {
	return slices.ContainsFunc(a.Links, func(l LinkIssued) bool { return l.Hash == hash && now.Before(l.Expires) })
}

// Computer finds one of the account's computers.
func (a *Account) Computer(id string) (ComputerAdded, bool) {
	return find(a.Computers, func(c ComputerAdded) bool { return c.ID == id })
}

// Credential finds a credential by its name, in any letter case.
func (a *Account) Credential(name string) (Credential, bool) {
	return find(a.Credentials, func(c Credential) bool { return strings.EqualFold(c.Name, name) })
}

// Connection finds the newest active connection to a provider that has all these scopes.
func (a *Account) Connection(provider string, scopes []string) (Connection, bool) {
	return find(a.Connections, func(c Connection) bool {
		return c.State == Active && strings.EqualFold(c.Provider, provider) &&
			!slices.ContainsFunc(scopes, func(s string) bool { return !slices.Contains(c.Scopes, s) })
	})
}

// Meets reports whether the account has the credential or the connection that a pause asks for.
func (a *Account) Meets(n api.Need) bool {
	if n.Type == api.NeedCredential {
		c, ok := a.Credential(n.Details.Name)
		origin, err := ParseOrigin(n.Details.Origin)
		return ok && (err != nil || c.Origin == origin)
	}
	_, ok := a.Connection(Google, n.Details.Scopes)
	return ok && n.Type == api.NeedConnection
}

// find returns the last match.
func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	for _, item := range slices.Backward(list) {
		if match(item) {
			return item, true
		}
	}
	return found, false
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
