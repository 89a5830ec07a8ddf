// Package console is the pages on which a team starts and watches runs, resolves pauses and keeps its account.
//
// A resource registers its pages as a section. Its templates hold plain forms: see finish for what is done to each.
package console

import (
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/platform/singlesignon"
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
	mux      http.ServeMux
	// routes are by their pattern.
	routes map[string]route
	sent   *sentForms
	// provider is nil where there is no single sign-on.
	provider *singlesignon.Provider

	hasGoogle, hasMail         bool
	addressTries, accountTries *allowance.Table
}

// New makes the handler of /console and all below it.
func New(n *node.Node, c *core.Core, browsers *browserapi.API) (http.Handler, error) {
	provider, err := singlesignon.New(n.Settings.People, c.PublicURL+home+signOnCallback)
	if err != nil {
		return nil, err
	}
	con := &console{
		provider: provider, hasMail: n.Settings.People.SMTPURL != "",
		core: c, browsers: browsers, logger: n.Logger, pages: parsePages(), routes: map[string]route{}, sent: newSentForms(),
		hasGoogle:    n.Settings.Google.ClientID != "",
		addressTries: allowance.New(60, "an address may try to sign in %d times a minute"),
		accountTries: allowance.New(10, "a password may be tried %d times a minute"),
	}
	con.route()
	protection := http.NewCrossOriginProtection()
	if err := protection.AddTrustedOrigin(c.PublicURL); err != nil {
		return nil, err
	}
	protection.SetDenyHandler(con.serve(route{public: true, handle: func(*visit) error {
		return fault.New(fault.Forbidden, "this form was sent from another site").Advise("Open the console and try from there.")
	}}))
	// A form's redirect is held to form-action too, and the one for a connection leads to Google.
	consent, _ := account.ParseOrigin(n.Settings.Google.AuthURL)
	policy := "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'; form-action 'self' " + consent
	protected := protection.Handler(&con.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", strings.TrimSpace(policy))
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		protected.ServeHTTP(w, r)
	}), nil
}

func notFound(*visit) error {
	return fault.New(fault.NotFound, "there is no such page").Advise("Check the address.")
}
