package google

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// tokenCache holds access tokens by refresh token. They last an hour, and are not worth a commit.
type tokenCache = *lru.Cache[string, *oauth2.Token]

func newTokenCache() tokenCache {
	cache, _ := lru.New[string, *oauth2.Token](4096) // It fails only for a size below 1.
	return cache
}

// Token returns a fresh access token of the account's connection that fits the
// scopes best. It fails with fault.ConnectionMissing if there is none, or if
// Google no longer honours it, which also marks it invalid.
func (c *Client) Token(ctx context.Context, actor fact.Actor, accountID string, scopes []string) (string, error) {
	s, err := c.load(ctx, accountID)
	if err != nil {
		return "", err
	}
	connection, ok := choose(s.State, scopes)
	if !ok {
		return "", fault.New(fault.ConnectionMissing, "the account has no active Google connection for this request")
	}
	refresh := connection.Tokens.Refresh
	if cached, _ := c.tokens.Get(refresh); cached.Valid() {
		return cached.AccessToken, nil
	}
	withClient, config := c.oauth(ctx, "", nil)
	token, err := config.TokenSource(withClient, &oauth2.Token{RefreshToken: refresh}).Token()
	if refusal(err) == "invalid_grant" {
		if err := amend(ctx, s, actor, connection, account.Disconnected{ID: connection.ID, State: account.Invalid}); err != nil {
			return "", err
		}
		return "", fault.New(fault.ConnectionMissing, "the Google connection has expired or been withdrawn")
	} else if err != nil {
		return "", failure(err)
	}
	if token.RefreshToken != refresh {
		rotated := account.Connected{
			ID: connection.ID, Provider: account.Google, Email: connection.Email, Scopes: connection.Scopes,
			Sealed: account.Tokens{Refresh: token.RefreshToken},
		}
		if err := amend(ctx, s, actor, connection, rotated); err != nil {
			return "", err
		}
	}
	c.tokens.Add(token.RefreshToken, token)
	return token.AccessToken, nil
}

// Granted reports whether one of the account's connections has this very scope.
func (c *Client) Granted(ctx context.Context, accountID, scope string) bool {
	s, err := c.load(ctx, accountID)
	if err != nil {
		return false
	}
	_, ok := s.State.Connection(account.Google, []string{scope})
	return ok
}

// Forget drops an access token that an API answered with 401. The next Token
// then asks Google, and so learns whether the connection is still good.
func (c *Client) Forget(accessToken string) {
	for _, refresh := range c.tokens.Keys() {
		if token, ok := c.tokens.Peek(refresh); ok && token.AccessToken == accessToken {
			c.tokens.Remove(refresh)
		}
	}
}

// Revoke ends a connection, and then asks Google to do so too. It reports
// whether Google confirmed that; the tokens are out of use either way.
func (c *Client) Revoke(ctx context.Context, actor fact.Actor, accountID, id string) (confirmed bool, err error) {
	s, err := c.load(ctx, accountID)
	if err != nil {
		return false, err
	}
	var refresh string
	err = s.Decide(ctx, actor, func(a *account.Account) ([]fact.Fact, error) {
		i := slices.IndexFunc(a.Connections, func(c account.Connection) bool { return c.ID == id && c.State == account.Active })
		if i < 0 {
			return nil, fault.New(fault.NotFound, "the account has no such active connection")
		}
		refresh = a.Connections[i].Tokens.Refresh
		return fact.List(account.Disconnected{ID: id, State: account.Revoked}), nil
	})
	if err != nil {
		return false, err
	}
	c.tokens.Remove(refresh)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.settings.RevokeURL, strings.NewReader(url.Values{"token": {refresh}}.Encode()))
	if err != nil {
		return false, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, unreachable := c.http.Do(request)
	if unreachable == nil {
		confirmed = response.StatusCode == http.StatusOK
		_ = response.Body.Close()
	}
	return confirmed, nil
}
