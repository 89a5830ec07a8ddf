package client

import (
	"context"
	"net/http"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Admin is the routes that take an admin key.
type Admin struct{ client *Client }

// Admin returns the admin routes, called with this client's key.
func (c *Client) Admin() Admin { return Admin{c} }

// CreateAccount makes an account.
func (a Admin) CreateAccount(ctx context.Context, r api.AccountRequest) (api.AccountAnswer, error) {
	return call[api.AccountAnswer](ctx, a.client, post(r, "admin", "accounts"))
}

// Accounts lists the accounts.
func (a Admin) Accounts(ctx context.Context) (api.AccountList, error) {
	return call[api.AccountList](ctx, a.client, get(nil, "admin", "accounts"))
}

// SignInLink makes a link that signs a person in to an account's console, once.
func (a Admin) SignInLink(ctx context.Context, account string) (api.Link, error) {
	return call[api.Link](ctx, a.client, post(struct{}{}, "admin", "accounts", account, "sign-in-link"))
}

// CreateKey makes a key. Its secret is in this answer and in no other.
func (a Admin) CreateKey(ctx context.Context, account string, r api.KeyRequest) (api.KeyAnswer, error) {
	return call[api.KeyAnswer](ctx, a.client, post(r, "admin", "accounts", account, "keys"))
}

// Keys lists an account's keys, without their secrets.
func (a Admin) Keys(ctx context.Context, account string) (api.KeyList, error) {
	return call[api.KeyList](ctx, a.client, get(nil, "admin", "accounts", account, "keys"))
}

// RevokeKey ends a key at once.
func (a Admin) RevokeKey(ctx context.Context, id string) error { return a.remove(ctx, "keys", id) }

// CreateComputer gives an account a computer.
func (a Admin) CreateComputer(ctx context.Context, account string, r api.ComputerRequest) (api.ComputerAnswer, error) {
	return call[api.ComputerAnswer](ctx, a.client, post(r, "admin", "accounts", account, "computers"))
}

// Computers lists an account's computers.
func (a Admin) Computers(ctx context.Context, account string) (api.ComputerList, error) {
	return call[api.ComputerList](ctx, a.client, get(nil, "admin", "accounts", account, "computers"))
}

// GrantCredits adds credits to an account, which is metered from then on.
func (a Admin) GrantCredits(ctx context.Context, account string, r api.GrantRequest) (api.GrantAnswer, error) {
	return call[api.GrantAnswer](ctx, a.client, post(r, "admin", "accounts", account, "credits").repeatableIf(r.IdempotencyKey != ""))
}

// EraseRun erases an ended run for good. Its id and its idempotency key stay used.
func (a Admin) EraseRun(ctx context.Context, id string) error { return a.remove(ctx, "runs", id) }

func (a Admin) remove(ctx context.Context, kind, id string) error {
	_, err := call[api.Done](ctx, a.client, request{method: http.MethodDelete, path: []string{"admin", kind, id}})
	return err
}
