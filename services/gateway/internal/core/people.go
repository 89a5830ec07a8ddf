package core

import (
	"cmp"
	"context"
	"net/mail"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	maxPeople = 1000
	maxEmail  = 254
)

// People lists an account's people, oldest first. Each of them may see who the others are.
func (c *Core) People(ctx context.Context, who Caller, accountID string) (api.PersonList, error) {
	list := api.PersonList{People: []api.Person{}}
	if err := who.mayManage(accountID); err != nil && (who.Person == "" || who.Account != accountID) {
		return list, err
	}
	a, err := c.existing(ctx, accountID)
	if err != nil {
		return list, err
	}
	for _, p := range a.People {
		list.People = append(list.People, personView(p))
	}
	return list, nil
}

// Invite adds a person, and makes the link with which they first sign in.
func (c *Core) Invite(ctx context.Context, who Caller, accountID string, r api.PersonRequest) (api.PersonAnswer, error) {
	profile := account.Profile{ID: who.newID("person"), Name: r.Name, Email: r.Email, Role: r.Role}
	issued, link := c.newLink(accountID, profile.ID)
	if err := who.mayManage(accountID); err != nil {
		return api.PersonAnswer{}, err
	}
	var after *account.Account
	err := c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		if _, made := a.NameOf(profile.ID); made {
			return nil, fault.New(fault.Conflict, "this person has been invited already")
		} else if after = a; len(a.People) >= maxPeople {
			return nil, full("people", maxPeople)
		}
		checked, err := checkProfile(a, profile)
		return fact.List(account.PersonAdded{Profile: checked}, issued), err
	})
	if err != nil {
		return api.PersonAnswer{}, err
	}
	p, _ := after.Person(profile.ID)
	return api.PersonAnswer{Person: personView(p), Link: link.URL}, nil
}

// ChangePerson changes a person's profile. Anyone may mute their own mail; the rest is an owner's to
// change, since a name stands under approvals and an address signs in.
func (c *Core) ChangePerson(ctx context.Context, who Caller, accountID, id string, change api.PersonChange) (api.PersonAnswer, error) {
	ownMail := who.Person != "" && who.Person == id && who.Account == accountID && change == api.PersonChange{Muted: change.Muted}
	if err := who.mayManage(accountID); err != nil && !ownMail {
		return api.PersonAnswer{}, err
	}
	var after *account.Account
	err := c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		after = a
		was, err := personOf(a, id)
		if err != nil {
			return nil, err
		}
		now, err := checkProfile(a, account.Profile{
			ID: id, Name: or(change.Name, was.Name), Email: or(change.Email, was.Email), Role: or(change.Role, was.Role), Muted: or(change.Muted, was.Muted),
		})
		if err != nil || now == was.Profile {
			return nil, err
		} else if now.Role != api.RoleOwner {
			err = keepsAnOwner(a, was)
		}
		return fact.List(account.PersonChanged{Profile: now}), err
	})
	if err != nil {
		return api.PersonAnswer{}, err
	}
	p, _ := after.Person(id)
	if !p.Role.Operates() {
		err = c.releaseRuns(ctx, who.Actor(), accountID, id, "their role was changed")
	}
	return api.PersonAnswer{Person: personView(p)}, err
}

// RemovePerson ends a person's sessions, links and control of any run, at once. The log keeps their name.
func (c *Core) RemovePerson(ctx context.Context, who Caller, accountID, id string) error {
	if err := who.mayManage(accountID); err != nil {
		return err
	}
	err := c.amend(ctx, who.Actor(), accountID, func(a *account.Account) ([]fact.Fact, error) {
		p, err := personOf(a, id)
		return fact.List(account.PersonRemoved{ID: id}), first(err, keepsAnOwner(a, p))
	})
	if err != nil {
		return err
	}
	return c.releaseRuns(ctx, who.Actor(), accountID, id, "they were removed from the account")
}

// or is the value of a field that a change gives, or else the one that there was.
func or[T any](given *T, was T) T { return *cmp.Or(given, &was) }

func personOf(a *account.Account, id string) (account.Person, error) {
	p, ok := a.Person(id)
	if !ok {
		return p, noSuch("person", id)
	}
	return p, nil
}

func keepsAnOwner(a *account.Account, leaving account.Person) error {
	if leaving.Role == api.RoleOwner && len(a.Owners()) == 1 {
		return fault.New(fault.Conflict, "%s is the account's only owner", leaving.Name).Advise("Make someone else an owner first.")
	}
	return nil
}

// checkProfile returns a profile as it is stored. An address may come as a mail program copies it, with a name before it.
func checkProfile(a *account.Account, p account.Profile) (account.Profile, error) {
	p.Name, p.Email, p.Role = strings.TrimSpace(p.Name), strings.TrimSpace(p.Email), api.Role(strings.ToLower(strings.TrimSpace(string(p.Role))))
	err := first(checkLine("name", p.Name, maxName), oneOf("role", p.Role, api.RoleOwner, api.RoleOperator, api.RoleApprover, api.RoleViewer))
	if p.Email == "" && p.ID == a.FirstOwner() {
		return p, err
	}
	if err := first(err, checkLine("email", p.Email, maxEmail)); err != nil {
		return p, err
	}
	address, err := mail.ParseAddress(p.Email)
	if err != nil {
		return p, invalid("email must be one address, such as name@example.com")
	}
	p.Email = address.Address
	if other, taken := a.PersonWithEmail(p.Email); taken && other.ID != p.ID {
		return p, fault.New(fault.Conflict, "email %s is already that of %s", p.Email, other.Name).Advise("Change that person, or use another address.")
	}
	return p, nil
}

func personView(p account.Person) api.Person {
	return api.Person{ID: p.ID, Name: p.Name, Email: p.Email, Role: p.Role, Muted: p.Muted, CreatedAt: p.CreatedAt, SignedInAt: p.SignedInAt}
}
