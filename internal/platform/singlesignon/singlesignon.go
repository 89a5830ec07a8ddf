// Package singlesignon asks an OpenID Connect provider who a person is, by the authorisation code flow with PKCE.
package singlesignon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const patience = 20 * time.Second

// Provider is the one provider of an installation.
type Provider struct {
	settings settings.People
	redirect string
	client   *http.Client
	// discovered is set at the first sign-in, so that a provider that is down does not keep the service from starting.
	discovered atomic.Pointer[oidc.Provider]
}

// New gives nil if the settings name no provider. redirect is where it sends people back to.
func New(s settings.People, redirect string) (*Provider, error) {
	s.OIDCIssuer, s.OIDCClientID = strings.TrimSpace(s.OIDCIssuer), strings.TrimSpace(s.OIDCClientID)
	issuer, err := url.Parse(s.OIDCIssuer)
	switch {
	case s.OIDCIssuer == "" && s.OIDCClientID == "":
		return nil, nil
	case s.OIDCIssuer == "" || s.OIDCClientID == "":
		return nil, errors.New("single sign-on needs both RAM_OIDC_ISSUER and RAM_OIDC_CLIENT_ID")
	case err != nil || (issuer.Scheme != "https" && issuer.Hostname() != "localhost" && !net.ParseIP(issuer.Hostname()).IsLoopback()):
		return nil, errors.New("RAM_OIDC_ISSUER must be an https URL, exactly as the provider gives its issuer")
	}
	return &Provider{settings: s, redirect: redirect, client: &http.Client{Timeout: patience}}, nil
}

// Attempt is a sign-in under way. It is secret, and belongs with the browser that began it.
type Attempt struct{ State, Nonce, Verifier string }

// Identity is who the provider says that a person is. ID is its issuer and subject, which outlast an address.
type Identity struct{ ID, Email string }

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	provider := p.discovered.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.settings.OIDCIssuer); err != nil {
			return nil, nil, errors.Join(fault.New(fault.Unavailable, "the single sign-on provider cannot be reached, or is not the issuer that RAM_OIDC_ISSUER names"), err)
		}
		p.discovered.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: p.settings.OIDCClientID, ClientSecret: p.settings.OIDCClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: p.redirect, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

// Begin starts a sign-in, and returns the URL to send the person to.
func (p *Provider) Begin(ctx context.Context) (Attempt, string, error) {
	_, config, err := p.discover(ctx)
	if err != nil {
		return Attempt{}, "", err
	}
	a := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return a, config.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), nil
}

// Finish says who has signed in, given the query that the provider sent them back with.
func (p *Provider) Finish(ctx context.Context, a Attempt, query url.Values) (Identity, error) {
	switch {
	case a.State == "" || a.State != query.Get("state"):
		return Identity{}, refusal("this sign-in was not begun in this browser, or took too long; begin again")
	case query.Has("error"):
		return Identity{}, refusal("the provider did not sign you in (%.40s)", query.Get("error"))
	}
	provider, config, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	token, err := config.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return Identity{}, errors.Join(fault.New(fault.Unavailable, "the provider did not confirm the sign-in; if that lasts, check RAM_OIDC_CLIENT_SECRET"), err)
	}
	raw, _ := token.Extra("id_token").(string)
	proof, err := provider.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err != nil || proof.Nonce != a.Nonce || proof.Subject == "" {
		return Identity{}, errors.Join(refusal("the provider's proof of who you are does not hold"), err)
	}
	email, err := addressOf(ctx, provider, token, proof)
	return Identity{ID: proof.Issuer + " " + proof.Subject, Email: email}, err
}

// addressOf takes the address from the ID token or, as some providers have it, from their user info.
func addressOf(ctx context.Context, provider *oidc.Provider, token *oauth2.Token, proof *oidc.IDToken) (string, error) {
	var claims struct {
		Email string `json:"email"`
		// Some providers write it as a string, and those that assign addresses themselves leave it out.
		Verified any `json:"email_verified"`
	}
	if err := proof.Claims(&claims); err == nil && claims.Email == "" {
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err == nil && info.Subject == proof.Subject {
			_ = info.Claims(&claims) // what cannot be read gives no address
		}
	}
	switch {
	case claims.Email == "":
		return "", refusal("the provider did not give your email address")
	case claims.Verified != nil && fmt.Sprint(claims.Verified) != "true":
		return "", refusal("the provider has not verified the address %.100s", claims.Email)
	}
	return claims.Email, nil
}

func refusal(format string, args ...any) error { return fault.New(fault.Unauthorized, format, args...) }
