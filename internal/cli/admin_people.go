package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type personCommand struct {
	Invite personInvite `cmd:"" aliases:"add,create" help:"Add a person, and print the link that signs them in."`
	List   personList   `cmd:"" help:"List an account's people."`
	Change personChange `cmd:"" help:"Change a person's name, address or role."`
	Link   personLink   `cmd:"" help:"Print a link that signs a person in, once. It replaces a forgotten password."`
	Remove personRemove `cmd:"" aliases:"delete" help:"Remove a person at once."`
}

func personRows(people ...api.Person) [][]string {
	rows := [][]string{{"PERSON", "NAME", "EMAIL", "ROLE", "LAST SIGN-IN"}}
	for _, p := range people {
		last := "never"
		if !p.SignedInAt.IsZero() {
			last = moment(p.SignedInAt)
		}
		rows = append(rows, []string{p.ID, p.Name, p.Email, string(p.Role), last})
	}
	return rows
}

type personInvite struct {
	Name  string   `arg:"" help:"The name that stands under what they do."`
	Email string   `arg:"" help:"The address that they sign in with."`
	Role  api.Role `default:"viewer" help:"owner, operator, approver or viewer. Default: viewer."`
	forAccount
}

func (c personInvite) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.PersonAnswer, error) {
		return admin.InvitePerson(ctx, account, api.PersonRequest{Name: c.Name, Email: c.Email, Role: c.Role})
	}, func(a api.PersonAnswer) [][]string { return [][]string{{"Person", a.Person.ID}, {"Link", a.Link}} })
}

type personList struct{ forAccount }

func (c personList) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.PersonList, error) { return admin.People(ctx, account) },
		func(list api.PersonList) [][]string { return personRows(list.People...) })
}

// onePerson is the arguments of a command about one person.
type onePerson struct {
	Person string `arg:"" help:"The person's email or id."`
	forAccount
}

// aboutPerson is about for one person.
func aboutPerson[T any](ctx context.Context, c onePerson, env Env, call func(admin client.Admin, account, person string) (T, error), rows func(T) [][]string) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (none T, _ error) {
		list, err := admin.People(ctx, account)
		named := strings.TrimSpace(c.Person)
		for _, p := range list.People {
			if p.ID == named || (named != "" && strings.EqualFold(p.Email, named)) {
				return call(admin, account, p.ID)
			}
		}
		return none, cmp.Or(err, fmt.Errorf(`the account has no person %q; see "ramtrail admin person list"`, named))
	}, rows)
}

type personChange struct {
	onePerson
	Name  *string   `placeholder:"TEXT" help:"Their new name."`
	Email *string   `placeholder:"ADDRESS" help:"Their new address."`
	Role  *api.Role `placeholder:"ROLE" help:"owner, operator, approver or viewer."`
	Muted *bool     `negatable:"" help:"Send them no mail about pauses."`
}

func (c personChange) Run(ctx context.Context, env Env) error {
	return aboutPerson(ctx, c.onePerson, env, func(admin client.Admin, account, person string) (api.PersonAnswer, error) {
		return admin.ChangePerson(ctx, account, person, api.PersonChange{Name: c.Name, Email: c.Email, Role: c.Role, Muted: c.Muted})
	}, func(a api.PersonAnswer) [][]string { return personRows(a.Person) })
}

type personLink struct{ onePerson }

func (c personLink) Run(ctx context.Context, env Env) error {
	return aboutPerson(ctx, c.onePerson, env, func(admin client.Admin, account, person string) (api.Link, error) {
		return admin.PersonLink(ctx, account, person)
	}, func(link api.Link) [][]string { return [][]string{{link.URL}} })
}

type personRemove struct{ onePerson }

func (c personRemove) Run(ctx context.Context, env Env) error {
	return aboutPerson(ctx, c.onePerson, env, func(admin client.Admin, account, person string) (api.Done, error) {
		return api.Done{OK: true}, admin.RemovePerson(ctx, account, person)
	}, func(api.Done) [][]string { return field("Removed", c.Person) })
}

type settingsCommand struct {
	SeparateApprover *bool   `negatable:"" help:"Require that an approval comes from someone who did not start the run."`
	ChatWebhook      *string `placeholder:"URL" help:"A Slack-style webhook to tell of every pause. An empty one ends that."`
	forAccount
}

func (c settingsCommand) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.AccountSettings, error) {
		return admin.ChangeSettings(ctx, account, api.AccountSettingsChange{SeparateApprover: c.SeparateApprover, ChatWebhookURL: c.ChatWebhook})
	}, func(s api.AccountSettings) [][]string {
		return [][]string{{"Separate approver", yesNo(s.SeparateApprover)}, {"Chat webhook", cmp.Or(s.ChatWebhookHost, "none")}}
	})
}
