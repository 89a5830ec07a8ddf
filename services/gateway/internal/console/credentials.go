package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Credentials", Path: "/credentials", Order: 130,
	Done: map[string]string{ //nolint:gosec // Messages about credentials, and none of them.
		"stored":             "The credential was stored.",
		"credential-changed": "The credential was stored. What you left empty is as it was.",
		"deleted":            "The credential was deleted.",
	},
	Routes: []route{
		get("/credentials", core.Read, credentialsPage),
		post("/credentials", core.Operate, storeCredential, credentialsPage),
		get("/credentials/edit", core.Operate, credentialPage),
		post("/credentials/edit", core.Operate, editCredential, credentialPage),
		post("/credentials/delete", core.Operate, deleteCredential, credentialsPage),
	},
})

func credentialsPage(v *visit) error {
	list, err := v.core.Credentials(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("credentials", list)
}

// namesakes are the account's credentials of a name.
func (v *visit) namesakes(name string) ([]api.Credential, error) {
	list, err := v.core.Credentials(v.ctx, v.who)
	return slices.DeleteFunc(list.Credentials, func(c api.Credential) bool { return !strings.EqualFold(c.Name, name) }), err
}

func credentialPage(v *visit) error {
	named, err := v.namesakes(v.r.FormValue("credential"))
	if i := slices.IndexFunc(named, func(c api.Credential) bool { return c.Origin == v.r.FormValue("site") }); i >= 0 {
		return v.show("credential", named[i])
	}
	return cmp.Or(err, error(fault.New(fault.NotFound, "the account has no such credential")))
}

// loginChange is the parts of a login that the form fills in.
func (v *visit) loginChange() api.CredentialChange {
	change := api.CredentialChange{Password: v.given("password"), TOTPSecret: v.given("totp_secret")}
	if v.ticked("username") {
		change.Username = new(v.text("username"))
	}
	if v.ticked("remove_totp") {
		change.TOTPSecret = new("")
	}
	return change
}

// keepCredential stores the form's login, and destroys nothing unasked: one of the
// same name and site keeps the parts that are left empty, and another site's is asked about.
func (v *visit) keepCredential() (done string, err error) {
	name := v.text("name")
	origin, _ := account.ParseOrigin(v.text("origin")) // the core says what is wrong with it
	named, err := v.namesakes(name)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(named, func(c api.Credential) bool { return c.Origin == origin }) {
		_, err = v.core.ChangeCredential(v.ctx, v.who, name, origin, v.loginChange())
		return "credential-changed", err
	}
	store := v.core.AddCredential
	if v.answered("replace") {
		store = v.core.PutCredential
	} else if len(named) > 0 && origin != "" && !v.answered("both") {
		var sites []string
		for _, c := range named {
			sites = append(sites, c.Origin)
		}
		return "", ask(fmt.Sprintf("There is a credential named “%s” already, for %s. If you keep both, each site's pages get their own.",
			named[0].Name, strings.Join(sites, " and ")), choice{"both", "Keep both"}, choice{"replace", "Replace it"})
	}
	_, err = store(v.ctx, v.who, name, api.CredentialRequest{
		Origin: v.text("origin"), Username: v.text("username"), Password: v.r.PostFormValue("password"), TOTPSecret: v.text("totp_secret"),
	})
	return "stored", err
}

func storeCredential(v *visit) error {
	done, err := v.keepCredential()
	return v.then("/credentials?done="+done, err)
}

// supplyCredential stores the login that a paused run asks for.
func supplyCredential(v *visit) error {
	if _, err := v.core.Run(v.ctx, v.who, v.id(), 0); err != nil {
		return err
	}
	_, err := v.keepCredential()
	return v.then(v.intervention()+"?done=supplied", err)
}

func editCredential(v *visit) error {
	change := v.loginChange()
	change.Origin = v.given("origin")
	_, err := v.core.ChangeCredential(v.ctx, v.who, v.text("credential"), v.text("site"), change)
	return v.then("/credentials?done=credential-changed", err)
}

func deleteCredential(v *visit) error {
	return v.then("/credentials?done=deleted", v.core.DeleteCredential(v.ctx, v.who, v.text("credential"), v.text("site")))
}
