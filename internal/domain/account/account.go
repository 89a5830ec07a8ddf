// Package account is what an account's facts add up to: its people, keys, computers,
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
	WebhookSecret string
	// SeparateApprover keeps whoever started a run from approving what it asks for.
	SeparateApprover bool
	// ChatWebhook is the URL that is told of every pause.
	ChatWebhook string
	// Each list is oldest first, and holds only what is in use.
	People      []Person
	Keys        []Key
	Computers   []ComputerAdded
	Credentials []Credential
	Connections []Connection
	Sites       []SiteStored
	Links       []LinkIssued
	Sessions    []SignedIn
	// Former is the people, keys and computers that are gone, so that old runs can still name them.
	Former []Former
	// DeletedInLog says that a commit still holds the secret of a credential that is gone.
	DeletedInLog bool
	// Restated are the sequences of the commits that its newest tombstone stands for.
	Restated []uint64
}

// Former is a person who was removed, a key that was revoked or a computer that was retired.
type Former struct{ ID, Name string }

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
	// SecretID names its login in the store of secrets. With none, the login is InLog. Open either with accounts.Store.Login.
	SecretID string
	InLog    Login
	// Position is that of the fact which stored it.
	Position int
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
		a.People = []Person{{Profile: Profile{ID: a.FirstOwner(), Name: f.Name, Role: api.RoleOwner}, CreatedAt: e.At}}
	case WebhookSecretSet:
		a.WebhookSecret = f.Sealed
	case KeyIssued:
		a.Keys = append(slices.Clip(a.Keys), Key{f, e.At})
	case KeyRevoked:
		a.remember(f.ID)
		a.Keys = without(a.Keys, func(k Key) bool { return k.ID == f.ID })
	case ComputerAdded:
		a.Computers = append(slices.Clip(a.Computers), f)
	case ComputerChanged:
		a.Computers = changed(a.Computers, func(c ComputerAdded) bool { return c.ID == f.ID }, func(c *ComputerAdded) { *c = f.ComputerAdded })
	case ComputerRetired:
		a.remember(f.ID)
		a.Computers = without(a.Computers, func(c ComputerAdded) bool { return c.ID == f.ID })
	case CredentialStored:
		replaced := CredentialDeleted{Name: f.Name}
		if f.KeepOthers {
			replaced.Origin = f.Origin
		}
		a.Apply(fact.Entry{Fact: replaced})
		a.Credentials = append(a.Credentials, Credential{
			Name: f.Name, Origin: f.Origin, TOTP: f.TOTP, UpdatedAt: e.At, SecretID: f.SecretID, InLog: f.Sealed, Position: e.ID,
		})
	case CredentialDeleted:
		a.Credentials = without(a.Credentials, func(c Credential) bool {
			deleted := strings.EqualFold(c.Name, f.Name) && (f.Origin == "" || f.Origin == c.Origin)
			a.DeletedInLog = a.DeletedInLog || deleted && c.SecretID == ""
			return deleted
		})
	case Restated:
		*a = Account{Restated: f.Sequences}
	case Connected:
		a.Connections = append(without(a.Connections, func(c Connection) bool { return c.ID == f.ID }),
			Connection{ID: f.ID, Provider: f.Provider, Email: f.Email, Scopes: f.Scopes, State: Active, UpdatedAt: e.At, Tokens: f.Sealed})
	case Disconnected:
		a.Connections = changed(a.Connections, func(c Connection) bool { return c.ID == f.ID },
			func(c *Connection) { c.State, c.UpdatedAt, c.Tokens = f.State, e.At, Tokens{} })
	case SiteStored, SiteDeleted, ReadRuled:
		a.applyToSites(e)
	default:
		a.applyToPeople(e)
	}
}

// Key finds the live key whose secret has this Digest.
func (a *Account) Key(hash string) (Key, bool) {
	return find(a.Keys, func(k Key) bool { return k.Hash == hash && a.works(k) })
}

func (a *Account) works(k Key) bool {
	p, _ := a.Person(k.Person)
	return k.Person == "" || p.Role.Operates()
}

// Computer finds one of the account's computers.
func (a *Account) Computer(id string) (ComputerAdded, bool) {
	return find(a.Computers, func(c ComputerAdded) bool { return c.ID == id })
}

// Credential finds a credential by its name, in any letter case.
func (a *Account) Credential(name string) (Credential, bool) {
	return find(a.Credentials, func(c Credential) bool { return strings.EqualFold(c.Name, name) })
}

// CredentialFor is Credential, but where several sites have a login of that name it is this origin's.
func (a *Account) CredentialFor(name, origin string) (Credential, bool) {
	if c, ok := find(a.Credentials, func(c Credential) bool { return strings.EqualFold(c.Name, name) && c.Origin == origin }); ok {
		return c, true
	}
	return a.Credential(name)
}

// NameOf is what a person, a key or a computer is or was last called, and whether the account ever had it.
func (a *Account) NameOf(id string) (name string, known bool) {
	if p, ok := a.Person(id); ok {
		return p.Name, true
	} else if k, ok := find(a.Keys, func(k Key) bool { return k.ID == id }); ok {
		return k.Label, true
	} else if c, ok := a.Computer(id); ok {
		return c.Label, true
	}
	former, ok := find(a.Former, func(f Former) bool { return f.ID == id })
	return former.Name, ok
}

func (a *Account) remember(id string) {
	name, _ := a.NameOf(id)
	a.Former = append(slices.Clip(a.Former), Former{id, name})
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
		origin, err := ParseOrigin(n.Details.Origin)
		c, ok := a.CredentialFor(n.Details.Name, origin)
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

// changed is a copy of a list in which every match has been changed.
func changed[T any](list []T, match func(T) bool, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		if match(list[i]) {
			change(&list[i])
		}
	}
	return list
}
