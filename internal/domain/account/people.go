package account

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Profile is what is said of a person, by an owner or by themselves.
type Profile struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Email string   `json:"email,omitempty"`
	Role  api.Role `json:"role"`
	// Muted keeps mail about pauses from them.
	Muted bool `json:"muted,omitempty"`
}

// PersonAdded gives the account a person.
type PersonAdded struct{ Profile }

// PersonChanged replaces the profile of the person with this id.
type PersonChanged struct{ Profile }

// PersonRemoved ends a person's sessions, links and rights.
type PersonRemoved struct {
	ID string `json:"id"`
}

// ApprovalRuleSet says whether an approval must come from someone who did not start the run.
type ApprovalRuleSet struct {
	SeparateApprover bool `json:"separate_approver"`
}

// ChatWebhookSet replaces the URL that is told of every pause. The URL is its own secret, so only its host is public.
type ChatWebhookSet struct {
	// Host is empty when there is to be no webhook.
	Host   string `json:"host,omitempty"`
	Sealed string `json:"-"`
}

func (PersonAdded) Type() string     { return "person.added" }
func (PersonChanged) Type() string   { return "person.changed" }
func (PersonRemoved) Type() string   { return "person.removed" }
func (ApprovalRuleSet) Type() string { return "account.approval_rule_set" }
func (ChatWebhookSet) Type() string  { return "account.chat_webhook_set" }

// Person is someone who may sign in to the account's console.
type Person struct {
	Profile
	CreatedAt, SignedInAt time.Time
	PasswordHash          string
	// Identity is that of their first single sign-on. Another with the same address is someone else.
	Identity string
}

// FirstOwner is the id of the person that an account begins with, who signs in with the account's name alone.
func (a *Account) FirstOwner() string { return fact.DeriveID("person", ID(a.Name)) }

func (a *Account) applyToPeople(e fact.Entry) {
	change := func(id string, to func(*Person)) {
		a.People = changed(a.People, func(p Person) bool { return p.ID == id }, to)
	}
	switch f := e.Fact.(type) {
	case PersonAdded:
		a.People = append(slices.Clip(a.People), Person{Profile: f.Profile, CreatedAt: e.At})
	case PersonChanged:
		change(f.ID, func(p *Person) {
			if !strings.EqualFold(p.Email, f.Email) {
				p.Identity = ""
			}
			p.Profile = f.Profile
		})
	case PersonRemoved:
		a.remember(f.ID)
		a.People = without(a.People, func(p Person) bool { return p.ID == f.ID })
		a.lockOut(f.ID, "")
	case PasswordSet:
		f.Person = cmp.Or(f.Person, a.FirstOwner())
		change(f.Person, func(p *Person) { p.PasswordHash = f.Sealed })
		a.lockOut(f.Person, f.Keep)
	case LinkIssued:
		f.Person = cmp.Or(f.Person, a.FirstOwner())
		a.Links = append(without(a.Links, func(l LinkIssued) bool { return !e.At.Before(l.Expires) }), f)
	case SignedIn:
		f.Person = cmp.Or(f.Person, a.FirstOwner())
		change(f.Person, func(p *Person) { p.SignedInAt, p.Identity = e.At, cmp.Or(p.Identity, f.Identity) })
		a.Links = without(a.Links, func(l LinkIssued) bool { return l.Hash == f.Link })
		a.Sessions = append(without(a.Sessions, func(s SignedIn) bool { return !e.At.Before(s.Expires) }), f)
	case SignedOut:
		a.Sessions = without(a.Sessions, func(s SignedIn) bool { return s.ID == f.ID })
	case ApprovalRuleSet:
		a.SeparateApprover = f.SeparateApprover
	case ChatWebhookSet:
		a.ChatWebhook = f.Sealed
	}
}

// lockOut voids a person's links, and ends their sessions but one.
func (a *Account) lockOut(person, keep string) {
	a.Links = without(a.Links, func(l LinkIssued) bool { return l.Person == person })
	a.Sessions = without(a.Sessions, func(s SignedIn) bool { return s.Person == person && s.ID != keep })
}

// Person finds one of the account's people.
func (a *Account) Person(id string) (Person, bool) {
	return find(a.People, func(p Person) bool { return p.ID == id })
}

// PersonWithEmail finds a person by their address, in any letter case.
func (a *Account) PersonWithEmail(email string) (Person, bool) {
	return find(a.People, func(p Person) bool { return email != "" && strings.EqualFold(p.Email, email) })
}

// Owners are the people with the role of owner, oldest first. An account that exists has one at least.
func (a *Account) Owners() []Person {
	return without(a.People, func(p Person) bool { return p.Role != api.RoleOwner })
}

// Session finds the live console session whose token has this Digest.
func (a *Account) Session(hash string, now time.Time) (SignedIn, bool) {
	return find(a.Sessions, func(s SignedIn) bool { return s.Hash == hash && now.Before(s.Expires) })
}

// Link finds the sign-in link whose token has this Digest, if it is still good.
func (a *Account) Link(hash string, now time.Time) (LinkIssued, bool) {
	return find(a.Links, func(l LinkIssued) bool { return l.Hash == hash && now.Before(l.Expires) })
}

// MayOperate reports whether the key or the person behind an earlier commit could
// start a run now, and whether they would be kept from authorising effects in advance.
func (a *Account) MayOperate(actor fact.Actor) (may, restricted bool) {
	if p, ok := a.Person(actor.ID); ok {
		return p.Role.Operates(), a.SeparateApprover
	}
	key, ok := find(a.Keys, func(k Key) bool { return k.ID == actor.ID })
	return ok && a.works(key) && key.Purpose == api.Runner, key.Restricted
}

// PersonBehind is the id of the person who made a commit, or whose MCP host did. The
// sessions of an account's shared sign-in, which had no name, were its first owner's.
func (a *Account) PersonBehind(actor fact.Actor) string {
	switch {
	case actor.Kind != fact.Person("").Kind:
		key, _ := find(a.Keys, func(k Key) bool { return k.ID == actor.ID })
		return key.Person
	case actor.Name == "":
		return a.FirstOwner()
	}
	return actor.ID
}
