package core

import (
	"context"
	"encoding/base32"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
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
	if err := who.May(Operate); err != nil {
		return api.CredentialAnswer{}, err
	}
	stored, err := checkCredential(strings.TrimSpace(name), r)
	if err != nil {
		return api.CredentialAnswer{}, err
	}
	var after *account.Account
	err = c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		after = a
		if _, replaces := a.Credential(stored.Name); !replaces && len(a.Credentials) >= maxCredentials {
			return nil, full("credentials", maxCredentials)
		}
		return fact.List(stored), nil
	})
	if err != nil {
		return api.CredentialAnswer{}, err
	}
	credential, _ := after.Credential(stored.Name)
	return api.CredentialAnswer{Credential: credentialView(credential)}, nil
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
	a, err := c.own(ctx, who)
	if err != nil {
		return list, err
	}
	for _, credential := range a.Credentials {
		list.Credentials = append(list.Credentials, credentialView(credential))
	}
	return list, nil
}

// DeleteCredential removes a credential.
func (c *Core) DeleteCredential(ctx context.Context, who Caller, name string) error {
	if err := who.May(Operate); err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		credential, ok := a.Credential(strings.TrimSpace(name))
		if !ok {
			return nil, noSuch("credential", name)
		}
		return fact.List(account.CredentialDeleted{Name: credential.Name}), nil
	})
}

func credentialView(c account.Credential) api.Credential {
	return api.Credential{Name: c.Name, Origin: c.Origin, TOTP: c.TOTP, UpdatedAt: c.UpdatedAt}
}
