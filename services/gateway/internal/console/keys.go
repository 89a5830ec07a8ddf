package console

import (
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Keys", Path: "/keys", Order: 220,
	Done: map[string]string{"revoked": "The key was revoked. It stopped working at once."},
	Routes: []route{
		get("/keys", core.Manage, keysPage),
		post("/keys", core.Manage, issueKey, keysPage).creating(),
		post("/keys/{id}/revoke", core.Manage, revokeKey, keysPage),
	},
})

func keysPage(v *visit) error { return v.showKeys("") }

func (v *visit) showKeys(secret string) error {
	list, err := v.core.Keys(v.ctx, v.who, v.who.Account)
	if err != nil {
		return err
	}
	return v.show("keys", struct {
		api.KeyList
		Secret, ClientFile string
	}{list, secret, api.ClientFile})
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
	list, err := v.core.Keys(v.ctx, v.who, v.who.Account)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(list.Keys, func(k api.Key) bool { return k.ID == v.id() && k.Label == api.ClientFile }) && !v.answered("revoke") {
		return ask("The ramtrail command on the server uses this key, from "+api.ClientFile+". Without it the command cannot work, "+
			"and that is how a forgotten password is replaced. Restarting the server writes a new key there.", choice{"revoke", "Revoke it anyway"})
	}
	return v.then("/keys?done=revoked", v.core.RevokeKey(v.ctx, v.who, v.id()))
}
