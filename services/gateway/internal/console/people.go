package console

import (
	"cmp"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "People", Path: "/people", Order: 210,
	Done: map[string]string{"person-changed": "The person was changed.", "person-removed": "The person was removed, and signed out everywhere."},
	Routes: []route{
		get("/people", core.Read, peoplePage),
		post("/people", core.Manage, invite, peoplePage),
		get("/people/{id}", core.Manage, personPage),
		post("/people/{id}", core.Manage, changePerson, personPage),
		post("/people/{id}/link", core.Manage, issueLink, personPage),
		post("/people/{id}/remove", core.Manage, removePerson, personPage),
	},
})

func peoplePage(v *visit) error { return v.showPeople(api.PersonAnswer{}) }

// showPeople shows a new link on the page itself, so that it is in no address.
func (v *visit) showPeople(linked api.PersonAnswer) error {
	list, err := v.core.People(v.ctx, v.who, v.who.Account)
	if err != nil {
		return err
	}
	return v.show("people", struct {
		api.PersonList
		Linked api.PersonAnswer
	}{list, linked})
}

func invite(v *visit) error {
	invited, err := v.core.Invite(v.ctx, v.who, v.who.Account, api.PersonRequest{Name: v.text("name"), Email: v.text("email"), Role: api.Role(v.text("role"))})
	if err != nil {
		return err
	}
	return v.showPeople(invited)
}

func (v *visit) person() (api.Person, error) {
	list, err := v.core.People(v.ctx, v.who, v.who.Account)
	if i := slices.IndexFunc(list.People, func(p api.Person) bool { return p.ID == v.id() }); i >= 0 {
		return list.People[i], nil
	}
	return api.Person{}, cmp.Or(err, error(fault.New(fault.NotFound, "the account has no such person")))
}

func personPage(v *visit) error {
	p, err := v.person()
	if err != nil {
		return err
	}
	return v.show("person", p)
}

func changePerson(v *visit) error {
	change := api.PersonChange{Name: new(v.text("name")), Email: new(v.text("email")), Role: new(api.Role(v.text("role")))}
	if v.id() == v.who.Person && *change.Role != api.RoleOwner && !v.answered("step-down") {
		return ask("You are giving up the role of owner. Only another owner can give it back to you.", choice{"step-down", "Give it up"})
	}
	answer, err := v.core.ChangePerson(v.ctx, v.who, v.who.Account, v.id(), change)
	if err == nil && !answer.Person.Role.Operates() {
		err = v.releaseSessions(v.id())
	}
	return v.then("/people?done=person-changed", err)
}

func issueLink(v *visit) error {
	p, err := v.person()
	if err != nil {
		return err
	}
	link, err := v.core.IssueLink(v.ctx, v.who, v.who.Account, p.ID)
	if err != nil {
		return err
	}
	return v.showPeople(api.PersonAnswer{Person: p, Link: link.URL})
}

func removePerson(v *visit) error {
	err := v.core.RemovePerson(v.ctx, v.who, v.who.Account, v.id())
	if err == nil {
		err = v.releaseSessions(v.id())
	}
	return v.then("/people?done=person-removed", err)
}
