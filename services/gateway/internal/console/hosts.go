package console

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var hostConsentPath = strings.TrimPrefix(core.ConsentPage, home)

var _ = register(section{Routes: []route{
	get(hostConsentPath, core.Operate, hostConsentPage), post(hostConsentPath, core.Operate, answerHost, hostConsentPage),
}})

var formAction = regexp.MustCompile(`;? *form-action[^;]*`)

// hostConsentPage asks a person whether an MCP host may have a restricted key.
func hostConsentPage(v *visit) error {
	request, err := v.core.ReadHostRequest(v.r.URL.Query())
	if err != nil {
		return err
	}
	// A browser holds every redirect after a form to form-action, and where the host leads on to is its own affair.
	header := v.w.Header()
	header.Set("Content-Security-Policy", formAction.ReplaceAllString(header.Get("Content-Security-Policy"), ""))
	return v.show("host-consent", struct {
		core.HostRequest
		Action string
	}{request, v.r.URL.RequestURI()})
}

func answerHost(v *visit) error {
	request, err := v.core.ReadHostRequest(v.r.URL.Query())
	if err != nil {
		return err
	}
	address, err := v.core.AnswerHost(v.who, request, v.text("consent") == "allow")
	if err != nil {
		return err
	}
	v.w.Header().Set("Location", address)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}
