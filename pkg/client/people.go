package client

import (
	"context"
	"net/http"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// InvitePerson adds a person to an account. The answer has the link with which they first sign in.
func (a Admin) InvitePerson(ctx context.Context, account string, r api.PersonRequest) (api.PersonAnswer, error) {
	return call[api.PersonAnswer](ctx, a.client, post(r, "admin", "accounts", account, "people"))
}

// People lists an account's people.
func (a Admin) People(ctx context.Context, account string) (api.PersonList, error) {
	return call[api.PersonList](ctx, a.client, get(nil, "admin", "accounts", account, "people"))
}

// ChangePerson changes a person's name, address or role. A new role holds at once.
func (a Admin) ChangePerson(ctx context.Context, account, person string, r api.PersonChange) (api.PersonAnswer, error) {
	return call[api.PersonAnswer](ctx, a.client, patch(r, "admin", "accounts", account, "people", person))
}

// RemovePerson ends a person's sessions and rights at once.
func (a Admin) RemovePerson(ctx context.Context, account, person string) error {
	_, err := call[api.Done](ctx, a.client, request{method: http.MethodDelete, path: []string{"admin", "accounts", account, "people", person}})
	return err
}

// PersonLink makes a link that signs a person in, once.
func (a Admin) PersonLink(ctx context.Context, account, person string) (api.Link, error) {
	return call[api.Link](ctx, a.client, post(struct{}{}, "admin", "accounts", account, "people", person, "sign-in-link"))
}

// Settings returns an account's settings.
func (a Admin) Settings(ctx context.Context, account string) (api.AccountSettings, error) {
	return call[api.AccountSettings](ctx, a.client, get(nil, "admin", "accounts", account, "settings"))
}

// ChangeSettings changes those of an account's settings that are given.
func (a Admin) ChangeSettings(ctx context.Context, account string, r api.AccountSettingsChange) (api.AccountSettings, error) {
	return call[api.AccountSettings](ctx, a.client, patch(r, "admin", "accounts", account, "settings"))
}

// ChangeComputer renames a computer, or moves it and its queued runs to another pool.
func (a Admin) ChangeComputer(ctx context.Context, id string, r api.ComputerChange) (api.ComputerAnswer, error) {
	return call[api.ComputerAnswer](ctx, a.client, patch(r, "admin", "computers", id))
}

// RetireComputer takes a computer out of use, cancels its queued runs and forgets its logins.
func (a Admin) RetireComputer(ctx context.Context, id string) error {
	return a.remove(ctx, "computers", id)
}

// patch is a change that comes to the same if it is sent twice.
func patch(body any, path ...string) request {
	return request{method: http.MethodPatch, path: path, body: body, repeatable: true}
}
