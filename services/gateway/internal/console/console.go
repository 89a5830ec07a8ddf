// Package console is the pages on which people watch runs, resolve pauses and keep their account.
package console

import (
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/allowance"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// home is the path of the first page, and the beginning of every other.
const home = "/console"

//go:embed assets pages
var files embed.FS

type console struct {
	core     *core.Core
	browsers *browserapi.API
	logger   *slog.Logger
	pages    map[string]*template.Template
	routes   http.ServeMux

	hasGoogle                  bool
	addressTries, accountTries *allowance.Table
}

// New makes the handler of /console and all below it.
func New(n *node.Node, c *core.Core, browsers *browserapi.API) (http.Handler, error) {
	con := &console{
		core: c, browsers: browsers, logger: n.Logger, pages: parsePages(), hasGoogle: n.Settings.Google.ClientID != "",
		addressTries: allowance.New(60, "an address may try to sign in %d times a minute"),
		accountTries: allowance.New(10, "an account's password may be tried %d times a minute"),
	}
	con.route()
	protection := http.NewCrossOriginProtection()
	if err := protection.AddTrustedOrigin(c.PublicURL); err != nil {
		return nil, err
	}
	protection.SetDenyHandler(con.open(func(*visit) error {
		return fault.New(fault.Forbidden, "this form was sent from another site").Advise("Open the console and try from there.")
	}))
	// A form's redirect is held to form-action too, and the one for a connection leads to Google.
	consent, _ := account.ParseOrigin(n.Settings.Google.AuthURL)
	policy := "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'; form-action 'self' " + consent
	protected := protection.Handler(&con.routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", strings.TrimSpace(policy))
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		protected.ServeHTTP(w, r)
	}), nil
}

func (c *console) route() {
	get := func(path string, show handler) { c.routes.Handle("GET "+home+path, c.open(signedIn(show))) }
	post := func(path string, do, again handler) {
		c.routes.Handle("POST "+home+path, c.open(signedIn(form(do, again))))
	}

	c.routes.Handle("GET /console/assets/{name}", http.StripPrefix(home, http.FileServerFS(files)))
	c.routes.Handle("GET /console/sign-in", c.open(signInPage))
	c.routes.Handle("POST /console/sign-in", c.open(form(signIn, signInPage)))
	c.routes.Handle("GET /console/sign-in/link", c.open(linkPage))
	c.routes.Handle("POST /console/sign-in/link", c.open(form(signInWithLink, signInPage)))
	c.routes.Handle("/", c.open(func(*visit) error {
		return fault.New(fault.NotFound, "there is no such page").Advise("Check the address.")
	}))
	post("/sign-out", signOut, accountPage)

	get("", runsPage)
	get("/{$}", runsPage)
	get("/new", newRunPage)
	post("/new", startRun, newRunPage)
	get("/runs/{id}", runPage)
	get("/runs/{id}/recipe", recipeFile)
	get("/artifacts/{id}", artifact)
	post("/runs/{id}/cancel", cancelRun, runPage)
	post("/runs/{id}/continue", continueRun, interventionPage)
	post("/runs/{id}/reconcile", reconcileRun, interventionPage)
	get("/runs/{id}/intervention", interventionPage)
	post("/runs/{id}/decision", decide, interventionPage)
	post("/runs/{id}/credential", supplyCredential, interventionPage)

	get("/runs/{id}/viewer", runViewerPage)
	post("/runs/{id}/control", controlRun, runViewerPage)
	get("/sessions/{id}/viewer", sessionViewerPage)
	post("/sessions/{id}/control", controlSession, sessionViewerPage)
	get("/live/{id}", relay)

	get("/computers", computersPage)
	post("/computers", addComputer, computersPage)
	get("/keys", keysPage)
	post("/keys", issueKey, keysPage)
	post("/keys/{id}/revoke", revokeKey, keysPage)
	get("/credits", creditsPage)
	post("/credits", grant, creditsPage)
	get("/credentials", credentialsPage)
	post("/credentials", storeCredential, credentialsPage)
	post("/credentials/delete", deleteCredential, credentialsPage)
	get("/connections", connectionsPage)
	post("/connections/google", connect, connectionsPage)
	get(strings.TrimPrefix(core.GoogleCallback, home), form(finishConnection, connectionsPage))
	post("/connections/{id}/revoke", disconnect, connectionsPage)
	get("/account", accountPage)
	post("/account/password", setPassword, accountPage)
	post("/account/sessions/{id}/end", endSession, accountPage)
	post("/account/webhook-secret", rotateWebhookSecret, accountPage)
	get("/api", referencePage)
}
