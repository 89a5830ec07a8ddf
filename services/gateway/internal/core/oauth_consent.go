package core

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// ConsentPage is where a person lets an MCP host in.
const ConsentPage = "/console/oauth/authorize"

const codeLife = 5 * time.Minute

var challengeForm = regexp.MustCompile(`^[\w-]{43}$`)

// HostRequest is a host's request for a person's consent, checked.
type HostRequest struct {
	Host
	// Redirect is where the answer goes.
	Redirect *url.URL

	client, state, challenge string
}

// Destination is who gets the key, for a person to judge. Letters from other scripts are escaped, since they may look like ours.
func (r HostRequest) Destination() string {
	return (&url.URL{Scheme: r.Redirect.Scheme, Host: r.Redirect.Host}).String()
}

// authorizationCode is a consent on its way to the token endpoint.
type authorizationCode struct {
	Account, Person, KeyID, HostName string
	// Client is a digest of the client id.
	Client, Redirect, Challenge string
	Expires                     time.Time
}

// ReadHostRequest checks the parameters of an authorization request. A fault is shown to the person and
// never redirected: anyone may register an address, so that would make the console lead anywhere.
func (c *Core) ReadHostRequest(query url.Values) (HostRequest, error) {
	r := HostRequest{client: query.Get("client_id"), state: query.Get("state"), challenge: query.Get("code_challenge")}
	known, redirect := c.openToken(hostSeal, r.client, &r.Host), query.Get("redirect_uri")
	if redirect == "" && len(r.Redirects) == 1 {
		redirect = r.Redirects[0]
	}
	var problem string
	switch {
	case !known:
		problem = "the application is not registered here"
	case !r.takes(redirect):
		problem = "the application did not register the address that it wants the answer at"
	case query.Get("response_type") != "code":
		problem = "the application must ask for response_type=code"
	case query.Get("code_challenge_method") != "S256" || !challengeForm.MatchString(r.challenge):
		problem = "the application must use PKCE with S256"
	case !c.isResource(query.Get("resource")):
		problem = "the application asks for another server than " + c.PublicURL + "/mcp"
	default:
		var err error
		r.Redirect, err = url.Parse(redirect)
		return r, err
	}
	return r, fault.New(fault.InvalidRequest, "%s", problem).Advise("Remove this server from the application, and add it again.")
}

func (c *Core) isResource(resource string) bool {
	return resource == "" || strings.EqualFold(strings.TrimSuffix(strings.TrimRight(resource, "/"), "/mcp"), c.PublicURL)
}

// AnswerHost returns the address that takes a person's yes or no to the host. Nothing is stored until the host redeems the code.
func (c *Core) AnswerHost(who Caller, r HostRequest, allowed bool) (string, error) {
	if err := first(who.inPerson(), who.May(Operate)); err != nil {
		return "", err
	}
	to := *r.Redirect
	answer := to.Query()
	if answer.Set("iss", c.PublicURL); r.state != "" {
		answer.Set("state", r.state)
	}
	if allowed {
		answer.Set("code", c.sealToken(codeSeal, authorizationCode{
			Account: who.Account, Person: who.Person, KeyID: who.newID("key"), HostName: r.Name,
			Client: account.Digest(r.client), Redirect: r.Redirect.String(), Challenge: r.challenge, Expires: time.Now().Add(codeLife),
		}))
	} else {
		answer.Set("error", "access_denied")
	}
	to.RawQuery = answer.Encode()
	return to.String(), nil
}

// RedeemCode makes the restricted key that a person consented to. The code names the key's id, so it works once
// on all gateways. A second use may be a thief's, and revokes the key.
func (c *Core) RedeemCode(ctx context.Context, form url.Values) (secret string, err error) {
	var code authorizationCode
	if !c.openToken(codeSeal, form.Get("code"), &code) || time.Now().After(code.Expires) {
		return "", badGrant("the code is unknown or has expired")
	}
	if err := c.checkRedemption(code, form); err != nil {
		return "", err
	}
	issued, secret := newKey(code.Account, api.KeyRequest{Purpose: api.Runner, Restricted: true})
	a, err := c.Account(ctx, code.Account)
	if err != nil {
		return "", err
	}
	person, _ := a.Person(code.Person)
	issued.ID, issued.Person, issued.Label = code.KeyID, code.Person, fmt.Sprintf("%.50s, for %.60s", code.HostName, person.Name)
	var refusal error
	err = c.amend(ctx, fact.Person(person.ID).Named(person.Name), code.Account, func(a *account.Account) ([]fact.Fact, error) {
		_, used := a.NameOf(issued.ID)
		switch now, _ := a.Person(code.Person); {
		case hasKey(a, issued.ID):
			refusal = badGrant("the code has been used, and its token is now revoked")
			return fact.List(account.KeyRevoked{ID: issued.ID}), nil
		case used:
			return nil, badGrant("the code has been used")
		case !now.Role.Operates():
			return nil, badGrant("the person who consented may no longer start runs")
		case len(a.Keys) >= maxKeys:
			return nil, badGrant(full("keys", maxKeys).Error())
		}
		return fact.List(issued), nil
	})
	if err = errors.Join(err, refusal); err != nil {
		return "", err
	}
	return secret, nil
}

func (c *Core) checkRedemption(code authorizationCode, form url.Values) error {
	redirect, err := url.Parse(form.Get("redirect_uri"))
	switch {
	case account.Digest(form.Get("client_id")) != code.Client:
		return badGrant("the code was given to another client")
	case err != nil || (form.Has("redirect_uri") && redirect.String() != code.Redirect):
		return badGrant("redirect_uri is not the one that the code was sent to")
	case subtle.ConstantTimeCompare([]byte(oauth2.S256ChallengeFromVerifier(form.Get("code_verifier"))), []byte(code.Challenge)) != 1:
		return badGrant("code_verifier does not match the challenge")
	case !c.isResource(form.Get("resource")):
		return OAuthError{"invalid_target", "resource must be " + c.PublicURL + "/mcp"}
	}
	return nil
}

func badGrant(why string) error { return OAuthError{"invalid_grant", why} }

// RevokeOwnKey ends a key that a host got by OAuth, at that host's word. Any other secret changes nothing.
func (c *Core) RevokeOwnKey(ctx context.Context, secret string) error {
	who, err := c.Authenticate(ctx, secret)
	if fault.Is(err, fault.Unauthorized) {
		return nil
	} else if err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		if key, _ := a.Key(account.Digest(secret)); key.Person == "" {
			return nil, nil
		}
		return fact.List(account.KeyRevoked{ID: who.Key}), nil
	})
}
