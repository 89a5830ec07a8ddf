package client

import (
	"context"
	"net/http"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Credentials lists the account's credentials, without their secrets.
func (c *Client) Credentials(ctx context.Context) (api.CredentialList, error) {
	return call[api.CredentialList](ctx, c, get(nil, "credentials"))
}

// ChangeCredential changes the parts of a login that are given. origin picks one of several with the name, and may be empty.
func (c *Client) ChangeCredential(ctx context.Context, name, origin string, r api.CredentialChange) (api.CredentialAnswer, error) {
	change := patch(r, "credentials", name)
	change.query = values("origin", origin)
	return call[api.CredentialAnswer](ctx, c, change)
}

// DeleteCredential removes a login. origin picks one of several with the name, and may be empty.
func (c *Client) DeleteCredential(ctx context.Context, name, origin string) error {
	_, err := call[api.Done](ctx, c, request{method: http.MethodDelete, path: []string{"credentials", name}, query: values("origin", origin)})
	return err
}
