package job

import (
	"context"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// secret is what a fill_credential types into a field whose own frame has this origin.
func (j *job) secret(ctx context.Context, frame string) (string, error) {
	origin, err := account.ParseOrigin(frame)
	if err != nil {
		return "", fault.New(fault.CredentialOrigin, "the field is in a frame that belongs to no site")
	}
	stored, err := j.host.Accounts.Load(ctx, j.owner.Account)
	if err != nil {
		return "", err
	}
	name := j.action.CredentialName()
	if name == script.AnyCredential {
		if name, err = credentialOf(stored.State, origin); err != nil {
			return "", err
		}
	}
	credential, ok := stored.State.CredentialFor(name, origin)
	switch {
	case !ok:
		j.finished.Need = &api.Need{
			Type: api.NeedCredential, Reason: api.ReasonCredentialMissing, Details: api.Details{Name: name, Origin: origin},
		}
		return "", fault.New(fault.CredentialMissing, "the account has no credential named %.80q", name)
	case credential.Origin != origin:
		return "", fault.New(fault.CredentialOrigin, "the credential %q is for %s, and the field belongs to %s", name, credential.Origin, origin)
	}
	if j.request.Policy.SharesLogin {
		j.finished.Need = &api.Need{Type: api.NeedContinue, Reason: api.ReasonSignInTurn, Details: api.Details{Name: name, Origin: origin}}
		return "", fault.New(fault.ActionFailed, "the site asks for a sign-in, which one row of the batch makes for all")
	}
	login, err := j.host.Accounts.Login(ctx, j.owner.Account, credential)
	if err != nil {
		return "", err
	}
	value, err := part(login, j.action.Part, time.Now())
	if err != nil || value == "" {
		return "", fault.New(fault.ActionFailed, "the credential %q has no %s", name, j.action.Part).
			Advise("Ask a person to take over, or to store the credential with that part.")
	}
	j.session.Enforcer.Policy(func(p *policy.Session) { p.Filled(origin, j.action.Part != "username") })
	return value, nil
}

// credentialOf names the account's one credential for an origin. If it has none, the name is one under which to store it.
func credentialOf(a *account.Account, origin string) (string, error) {
	var names []string
	for _, credential := range a.Credentials {
		if credential.Origin == origin {
			names = append(names, credential.Name)
		}
	}
	if len(names) > 1 {
		return "", fault.New(fault.CredentialOrigin, "the account has several credentials for %s (%.200s), so a fill_credential step must name one", origin, strings.Join(names, ", "))
	}
	_, host, _ := strings.Cut(origin, "://")
	return append(names, strings.NewReplacer(":", "-", "[", "", "]", "").Replace(host))[0], nil
}

func part(login account.Login, name string, now time.Time) (string, error) {
	switch {
	case name == "username":
		return login.Username, nil
	case name == "password":
		return login.Password, nil
	case name == "totp" && login.TOTPSecret != "":
		return totp.GenerateCode(login.TOTPSecret, now)
	}
	return "", nil
}
