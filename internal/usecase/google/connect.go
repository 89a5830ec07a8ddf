package google

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// maxScopeBytes keeps an Attempt small enough for a cookie.
const maxScopeBytes = 2000

// Attempt is a consent under way. It is secret, and belongs with the browser that began it.
type Attempt struct {
	State, Verifier, Redirect string
	Scopes                    []string
}

// Begin starts a consent, and returns the URL to send the person to.
func (c *Client) Begin(ctx context.Context, redirect string, scopes []string) (Attempt, string, error) {
	switch {
	case !c.Configured():
		return Attempt{}, "", fault.New(fault.Conflict, "this server has no Google OAuth client; set RAM_GOOGLE_CLIENT_ID and RAM_GOOGLE_CLIENT_SECRET")
	case len(strings.Join(scopes, " ")) > maxScopeBytes:
		return Attempt{}, "", fault.New(fault.TooLarge, "the scopes are longer than %d characters; connect in two steps", maxScopeBytes)
	}
	asked := []string{"openid", fullScope("email")}
	for _, scope := range scopes {
		if scope = fullScope(scope); !slices.Contains(asked, scope) {
			asked = append(asked, scope)
		}
	}
	a := Attempt{State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Redirect: redirect, Scopes: scopes}
	_, config := c.oauth(ctx, redirect, asked)
	// Google gives a refresh token only when it has just asked for consent.
	return a, config.AuthCodeURL(a.State, oauth2.S256ChallengeOption(a.Verifier), oauth2.AccessTypeOffline, oauth2.ApprovalForce,
		oauth2.SetAuthURLParam("include_granted_scopes", "true")), nil
}

// Finish stores the connection that a consent led to, given the query that
// Google sent the person back with. It returns the scopes that they withheld.
func (c *Client) Finish(ctx context.Context, actor fact.Actor, accountID string, a Attempt, query url.Values) (withheld []string, err error) {
	switch {
	case a.State == "" || subtle.ConstantTimeCompare([]byte(a.State), []byte(query.Get("state"))) != 1:
		return nil, fault.New(fault.InvalidRequest, "this answer from Google belongs to no attempt of yours, or came too late; connect again")
	case query.Has("error"):
		return nil, fault.New(fault.InvalidRequest, "Google did not connect the account (%.40s)", query.Get("error"))
	}
	withClient, config := c.oauth(ctx, a.Redirect, nil)
	token, err := config.Exchange(withClient, query.Get("code"), oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return nil, failure(err)
	}
	who, named := identity(token)
	if !named || token.RefreshToken == "" {
		return nil, fault.New(fault.Unavailable, "Google's answer lacks an ID token or a refresh token; connect again")
	}
	granted, withheld := grants(token, a.Scopes)
	s, err := c.load(ctx, accountID)
	if err != nil {
		return nil, err
	}
	return withheld, s.Decide(ctx, actor, func(*account.Account) ([]fact.Fact, error) {
		return fact.List(account.Connected{
			ID: fact.DeriveID("con", accountID, account.Google, who.Subject), Provider: account.Google, Email: who.Email,
			Scopes: granted, Sealed: account.Tokens{Refresh: token.RefreshToken},
		}), nil
	})
}

// grants names each granted scope as Google does, and also as it was asked for, which is how a pause names it.
func grants(token *oauth2.Token, asked []string) (granted, withheld []string) {
	reported, _ := token.Extra("scope").(string)
	if reported == "" {
		return asked, nil // OAuth leaves the field out when all was granted.
	}
	granted = strings.Fields(reported)
	for _, scope := range asked {
		switch {
		case slices.Contains(granted, scope):
		case slices.Contains(granted, fullScope(scope)):
			granted = append(granted, scope)
		default:
			withheld = append(withheld, scope)
		}
	}
	return granted, withheld
}

type claims struct {
	Subject string `json:"sub"`
	Email   string `json:"email"`
}

// identity needs no signature: the ID token comes straight from the token endpoint, and only names the connection.
func identity(token *oauth2.Token) (who claims, ok bool) {
	raw, _ := token.Extra("id_token").(string)
	parts := strings.Split(raw, ".")
	if len(parts) != 3 {
		return who, false
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	ok = err == nil && json.Unmarshal(payload, &who) == nil && who.Subject != ""
	return who, ok
}
