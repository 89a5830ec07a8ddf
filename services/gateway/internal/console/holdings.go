package console

import (
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// The pages of what an account holds: computers, keys, credits and credentials.

func computersPage(v *visit) (err error) {
	var page struct {
		api.ComputerList
		Sessions []live.Session
	}
	if page.ComputerList, err = v.core.Computers(v.ctx, v.who); err != nil {
		return err
	}
	if page.Sessions, err = v.browsers.Sessions(v.ctx, v.who.Account); err != nil {
		return err
	}
	return v.show("computers", page)
}

func addComputer(v *visit) error {
	_, err := v.core.AddComputer(v.ctx, v.who, v.who.Account, api.ComputerRequest{Label: v.text("label"), Pool: v.text("pool")})
	return v.then("/computers?done=added", err)
}

func keysPage(v *visit) error { return v.showKeys("") }

func (v *visit) showKeys(secret string) error {
	list, err := v.core.Keys(v.ctx, v.who, v.who.Account)
	if err != nil {
		return err
	}
	return v.show("keys", struct {
		api.KeyList
		Secret string
	}{list, secret})
}

// issueKey answers with the page itself, so that the secret is in no address.
func issueKey(v *visit) error {
	r := api.KeyRequest{Label: v.text("label"), Purpose: api.Purpose(v.text("purpose"))}
	if r.Purpose == "restricted" {
		r.Purpose, r.Restricted = api.Runner, true
	}
	answer, err := v.core.IssueKey(v.ctx, v.who, v.who.Account, r)
	if err != nil {
		return err
	}
	return v.showKeys(answer.Key.Secret)
}

func revokeKey(v *visit) error {
	return v.then("/keys?done=revoked", v.core.RevokeKey(v.ctx, v.who, v.id()))
}

func creditsPage(v *visit) error {
	credits, err := v.core.Credits(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("credits", credits)
}

func grant(v *visit) error {
	amount, err := v.number("amount", "the amount")
	if err == nil {
		_, err = v.core.Grant(v.ctx, v.who, v.who.Account, api.GrantRequest{Amount: int64(amount), IdempotencyKey: v.text("idempotency_key")})
	}
	return v.then("/credits?done=granted", err)
}

func credentialsPage(v *visit) error {
	list, err := v.core.Credentials(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("credentials", list)
}

func (v *visit) putCredential() error {
	_, err := v.core.PutCredential(v.ctx, v.who, v.text("name"), api.CredentialRequest{
		Origin: v.text("origin"), Username: v.text("username"), Password: v.r.PostFormValue("password"), TOTPSecret: v.text("totp_secret"),
	})
	return err
}

func storeCredential(v *visit) error { return v.then("/credentials?done=stored", v.putCredential()) }

func deleteCredential(v *visit) error {
	return v.then("/credentials?done=deleted", v.core.DeleteCredential(v.ctx, v.who, v.text("credential"), ""))
}
