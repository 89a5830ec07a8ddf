package core

import (
	"context"
	"encoding/base32"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	maxCredentials = 1000
	maxSecret      = 4096
	// totpPeriod, with six digits and SHA-1, is the one kind of code that the browser fills.
	totpPeriod = 30 * time.Second
)

var credentialName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.@+:'-]{0,119}$`)

// PutCredential seals a login for one origin, replacing any of that name.
func (c *Core) PutCredential(ctx context.Context, who Caller, name string, r api.CredentialRequest) (api.CredentialAnswer, error) {
	return c.storeCredential(ctx, who, func(*account.Account) ([]fact.Fact, account.CredentialStored, error) {
		stored, err := checkCredential(strings.TrimSpace(name), r)
		return nil, stored, err
	})
}

// AddCredential is PutCredential, but keeps the logins that other origins have under the name. A page gets its own origin's.
func (c *Core) AddCredential(ctx context.Context, who Caller, name string, r api.CredentialRequest) (api.CredentialAnswer, error) {
	return c.storeCredential(ctx, who, func(*account.Account) ([]fact.Fact, account.CredentialStored, error) {
		stored, err := checkCredential(strings.TrimSpace(name), r)
		stored.KeepOthers = true
		return nil, stored, err
	})
}

// ChangeCredential changes the parts that are given. origin picks one of several with the name, and may be empty.
func (c *Core) ChangeCredential(ctx context.Context, who Caller, name, origin string, change api.CredentialChange) (api.CredentialAnswer, error) {
	return c.storeCredential(ctx, who, func(a *account.Account) ([]fact.Fact, account.CredentialStored, error) {
		was, err := credentialOf(a, name, origin)
		if err != nil {
			return nil, account.CredentialStored{}, err
		}
		login, err := c.node.Accounts.Login(ctx, who.Account, was)
		if err != nil {
			return nil, account.CredentialStored{}, err
		}
		stored, err := checkCredential(was.Name, api.CredentialRequest{
			Origin: or(change.Origin, was.Origin), Username: or(change.Username, login.Username),
			Password: or(change.Password, login.Password), TOTPSecret: or(change.TOTPSecret, login.TOTPSecret),
		})
		if stored.KeepOthers = true; err != nil || stored.Origin == was.Origin {
			return nil, stored, err
		}
		// Whoever could point a secret at a site of their own could read it.
		if change.Password == nil && login.Password != "" {
			err = invalid("password must be given again to move a credential to another site")
		} else if change.TOTPSecret == nil && login.TOTPSecret != "" {
			err = invalid("totp_secret must be given again, or emptied, to move a credential to another site")
		} else if _, missing := credentialOf(a, was.Name, stored.Origin); missing == nil {
			err = fault.New(fault.Conflict, "%s has a credential named %q already", stored.Origin, was.Name)
		}
		return fact.List(account.CredentialDeleted{Name: was.Name, Origin: was.Origin}), stored, err
	})
}

// storeCredential commits a credential, after any facts that make way for it.
func (c *Core) storeCredential(ctx context.Context, who Caller, decide func(*account.Account) ([]fact.Fact, account.CredentialStored, error)) (api.CredentialAnswer, error) {
	if err := who.May(Operate); err != nil {
		return api.CredentialAnswer{}, err
	}
	var after *account.Account
	var stored account.CredentialStored
	err := c.amendCredentials(ctx, who, func(a *account.Account) (facts []fact.Fact, err error) {
		after = a
		facts, stored, err = decide(a)
		had, replaces := a.CredentialFor(stored.Name, stored.Origin)
		if adds := len(facts) == 0 && (!replaces || (stored.KeepOthers && had.Origin != stored.Origin)); adds && len(a.Credentials) >= maxCredentials {
			err = first(err, full("credentials", maxCredentials))
		}
		if err == nil {
			stored.SecretID, err = c.node.Accounts.PutLogin(ctx, who.Account, stored.Sealed)
		}
		stored.Sealed = account.Login{}
		return append(facts, stored), err
	})
	if err != nil {
		return api.CredentialAnswer{}, err
	}
	credential, _ := after.CredentialFor(stored.Name, stored.Origin)
	return api.CredentialAnswer{Credential: credentialView(credential)}, nil
}

// amendCredentials commits a decision, and destroys the secrets of the credentials that it replaces or deletes.
func (c *Core) amendCredentials(ctx context.Context, who Caller, decide func(*account.Account) ([]fact.Fact, error)) error {
	var secrets []string
	err := c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		secrets = nil
		for _, credential := range a.Credentials {
			secrets = append(secrets, credential.SecretID)
		}
		return decide(a)
	})
	if err != nil {
		return err
	}
	if err := erase.On(c.node, who.Actor()).Secrets(context.WithoutCancel(ctx), who.Account, secrets...); err != nil {
		c.node.Logger.Warn("a credential's old secret is not destroyed yet; that is tried again", "account_id", who.Account, "error", err)
	}
	return nil
}

// credentialOf finds exactly one credential. The origin may be empty if only one has the name.
func credentialOf(a *account.Account, name, origin string) (account.Credential, error) {
	site, _ := account.ParseOrigin(origin) // what is no origin matches none
	found := slices.DeleteFunc(slices.Clone(a.Credentials), func(c account.Credential) bool {
		return !strings.EqualFold(c.Name, strings.TrimSpace(name)) || (origin != "" && c.Origin != site)
	})
	switch len(found) {
	case 0:
		return account.Credential{}, noSuch("credential", name)
	case 1:
		return found[0], nil
	}
	return account.Credential{}, fault.New(fault.Conflict, "%d sites have a credential named %q", len(found), found[0].Name).Advise("Name one with ?origin=.")
}

func checkCredential(name string, r api.CredentialRequest) (account.CredentialStored, error) {
	origin, badOrigin := account.ParseOrigin(r.Origin)
	totp, err := totpSecret(r.TOTPSecret)
	switch {
	case !credentialName.MatchString(name):
		err = invalid("the credential's name must be 1 to 120 letters, digits, spaces or any of _.@+:'- and begin with a letter or a digit")
	case badOrigin != nil:
		// What was sent is not quoted: it may hold a password.
		err = invalid("origin must be an http or https origin, such as https://example.com")
	case r.Password == "" && totp == "" && err == nil:
		err = invalid("password is required")
	case max(len(r.Username), len(r.Password), len(r.TOTPSecret)) > maxSecret:
		err = invalid("username, password and totp_secret may each have %d bytes at most", maxSecret)
	}
	login := account.Login{Username: r.Username, Password: r.Password, TOTPSecret: totp}
	return account.CredentialStored{Name: name, Origin: origin, TOTP: totp != "", Sealed: login}, err
}

// totpSecret takes a secret as sites show it: in groups, in either case, or inside an otpauth URL.
func totpSecret(text string) (string, error) {
	if text = strings.TrimSpace(text); strings.HasPrefix(strings.ToLower(text), "otpauth://") {
		key, err := otp.NewKeyFromURL(text)
		if err != nil || key.Secret() == "" || key.Type() != "totp" || key.Digits() != otp.DigitsSix ||
			key.Algorithm() != otp.AlgorithmSHA1 || key.Period() != uint64(totpPeriod.Seconds()) {
			return "", invalid("totp_secret must be for six-digit SHA-1 codes that change every 30 seconds")
		}
		text = key.Secret()
	}
	text = strings.ToUpper(strings.TrimRight(strings.Join(strings.Fields(strings.ReplaceAll(text, "-", " ")), ""), "="))
	if secret, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(text); err != nil || (text != "" && len(secret) < 5) {
		return "", invalid("totp_secret must be the base32 secret or the otpauth:// URL that the site showed, not a code")
	}
	return text, nil
}

// Credentials lists the account's credentials, without their secrets.
func (c *Core) Credentials(ctx context.Context, who Caller) (api.CredentialList, error) {
	list := api.CredentialList{Credentials: []api.Credential{}}
	a, err := c.readable(ctx, who)
	if err != nil {
		return list, err
	}
	for _, credential := range a.Credentials {
		list.Credentials = append(list.Credentials, credentialView(credential))
	}
	return list, nil
}

// DeleteCredential removes a credential. origin picks one of several with the name, and may be empty.
func (c *Core) DeleteCredential(ctx context.Context, who Caller, name, origin string) error {
	if err := who.May(Operate); err != nil {
		return err
	}
	return c.amendCredentials(ctx, who, func(a *account.Account) ([]fact.Fact, error) {
		credential, err := credentialOf(a, name, origin)
		return fact.List(account.CredentialDeleted{Name: credential.Name, Origin: credential.Origin}), err
	})
}

func credentialView(c account.Credential) api.Credential {
	return api.Credential{Name: c.Name, Origin: c.Origin, TOTP: c.TOTP, UpdatedAt: c.UpdatedAt}
}
