// Package google keeps an account's Google connections: it makes them with the
// OAuth code flow, turns them into fresh access tokens, and ends them.
package google

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/accounts"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// timeout bounds one request to Google's OAuth endpoints.
const timeout = 15 * time.Second

// Client is the installation's OAuth client. It is safe for concurrent use.
type Client struct {
	settings settings.Google
	accounts *accounts.Store
	http     *http.Client
	tokens   tokenCache
	proxy    *egress.Proxy
}

// New makes a client.
func New(s settings.Google, a *accounts.Store) *Client {
	// These requests carry secrets in their bodies, which a redirect would pass on.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{settings: s, accounts: a, http: &http.Client{Timeout: timeout, CheckRedirect: stay}, tokens: newTokenCache()}
}

// Through has the client reach Google by RAM_PROXY, if that is set.
func (c *Client) Through(s settings.Browser) *Client {
	// A service does not start with a proxy that cannot be read.
	if c.proxy, _ = egress.ParseProxy(s.Proxy, s.NoProxy); c.proxy != nil {
		c.http.Transport = &http.Transport{Proxy: c.Proxy, IdleConnTimeout: timeout}
	}
	return c
}

// Proxy suits the http.Transport of a call to Google's APIs.
func (c *Client) Proxy(r *http.Request) (*url.URL, error) { return c.proxy.For(r) }

// Configured reports whether the operator has set up an OAuth client.
func (c *Client) Configured() bool { return c.settings.ClientID != "" }

// Allows reports whether a URL is on one of Google's API hosts, and so may be sent a token.
func (c *Client) Allows(u *url.URL) bool {
	origin, err := account.ParseOrigin(u.String())
	return err == nil && slices.ContainsFunc(c.settings.APIHosts, func(host string) bool {
		if host = strings.TrimSpace(host); !strings.Contains(host, "://") {
			host = "https://" + host
		}
		allowed, _ := account.ParseOrigin(host)
		return allowed == origin
	})
}

func (c *Client) oauth(ctx context.Context, redirect string, scopes []string) (context.Context, *oauth2.Config) {
	return context.WithValue(ctx, oauth2.HTTPClient, c.http), &oauth2.Config{
		ClientID: c.settings.ClientID, ClientSecret: c.settings.ClientSecret, RedirectURL: redirect, Scopes: scopes,
		Endpoint: oauth2.Endpoint{AuthURL: c.settings.AuthURL, TokenURL: c.settings.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
}

type subject = accounts.Subject

func (c *Client) load(ctx context.Context, accountID string) (*subject, error) {
	return c.accounts.Load(ctx, accountID)
}

// amend commits a fact about a connection, unless it has ended or been made anew since it was read.
func amend(ctx context.Context, s *subject, actor fact.Actor, was account.Connection, f fact.Fact) error {
	return s.Decide(ctx, actor, func(a *account.Account) ([]fact.Fact, error) {
		if !slices.ContainsFunc(a.Connections, func(now account.Connection) bool {
			return now.ID == was.ID && now.State == account.Active && now.Tokens.Refresh == was.Tokens.Refresh
		}) {
			return nil, nil
		}
		return fact.List(f), nil
	})
}

// refusal is the OAuth error code in err, if Google answered with one.
func refusal(err error) string {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refused.ErrorCode
	}
	return ""
}

// failure leaves err's text out, since that quotes whatever the endpoint sent.
func failure(err error) error {
	if code := refusal(err); code != "" {
		return fault.New(fault.Unavailable, "Google refused to give a token (%.40s)", code).
			Advise("Try again. If it lasts, ask the operator to check the RAM_GOOGLE settings.")
	}
	return fault.New(fault.Unavailable, "Google's token endpoint gave no usable answer").Advise("Try again shortly.")
}
