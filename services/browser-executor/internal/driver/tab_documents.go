package driver

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const mostRedirects = 10

// followDocuments holds each navigation's answer, and before it is sent any
// navigation that may have a password in its URL.
func (t *tab) followDocuments(cdp *chromium.Channel) {
	devtools.On(cdp, "Fetch.requestPaused", func(e pausedDocument) { t.documentPaused(cdp, e) })
	cdp.Start("Fetch.enable", params{"patterns": []params{
		{"resourceType": "Document", "requestStage": "Response"},
		{"resourceType": "Document", "requestStage": "Request", "urlPattern": "*@*"},
	}})
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// pausedDocument is a navigation or its answer, held before Chromium acts on it.
type pausedDocument struct {
	RequestID, NetworkID, FrameID string
	ResponseErrorReason           string
	ResponseStatusCode            int
	ResponseHeaders               []header
	Request                       struct{ Method, URL string }
}

func (p pausedDocument) header(name string) string {
	for _, h := range p.ResponseHeaders {
		if strings.EqualFold(h.Name, name) {
			return h.Value
		}
	}
	return ""
}

func (p pausedDocument) answered() bool {
	return p.ResponseStatusCode != 0 || p.ResponseErrorReason != ""
}

func (p pausedDocument) redirect() bool {
	return p.ResponseStatusCode/100 == 3 && p.header("Location") != ""
}

// objection says why a navigation must stop at this answer, given how many
// redirects it has had, this one included.
func (p pausedDocument) objection(redirects int) *fault.Error {
	if cause := p.header(FailureHeader); cause != "" {
		return fault.New(fault.NavigationFailed, "the site did not answer: %s", cause)
	}
	if hasUserinfo(p.Request.URL) {
		return fault.New(fault.DestinationBlocked, "the page leads to a URL with a user name or password in it")
	}
	if !p.redirect() {
		return nil
	}
	if redirects > mostRedirects {
		return fault.New(fault.NavigationFailed, "the page redirects more than %d times", mostRedirects)
	}
	if hasUserinfo(p.header("Location")) {
		return fault.New(fault.DestinationBlocked, "the page redirects to a URL with a user name or password in it")
	}
	if next, err := url.Parse(p.header("Location")); err == nil && !slices.Contains([]string{"", "http", "https"}, next.Scheme) {
		return fault.New(fault.DestinationBlocked, "the page redirects to a %s: URL", next.Scheme)
	}
	return nil
}

// documentPaused lets a navigation go on, or drops it so that the page stays as it was.
func (t *tab) documentPaused(cdp *chromium.Channel, p pausedDocument) {
	s := t.s
	method, reply := "Fetch.continueRequest", params{"requestId": p.RequestID}
	s.update(func() {
		main := p.FrameID == t.mainFrame
		if p.redirect() {
			t.redirects[p.NetworkID]++
		}
		objection := p.objection(t.redirects[p.NetworkID])
		if objection != nil || (p.answered() && !p.redirect()) {
			delete(t.redirects, p.NetworkID)
		}
		// A person, and the page around a frame, are better served by the proxy's error page.
		dropped := objection != nil && (p.header(FailureHeader) == "" || (main && s.activity.open))
		if dropped {
			method, reply["errorReason"] = "Fetch.failRequest", "Aborted"
		}
		if main && !dropped && p.answered() && p.ResponseStatusCode != http.StatusNoContent && !p.attachment() {
			t.posted = p.Request.Method == http.MethodPost
		}
		if dropped && main {
			s.activity.fail(objection)
			s.activity.transient = p.header(TransientHeader) != ""
		}
		if dropped || p.ResponseStatusCode == http.StatusNoContent {
			t.navigationOver(p.FrameID)
		}
	})
	if p.header(FailureHeader) == "" && p.FrameID == t.mainFrame && p.pdf() && !p.attachment() {
		// Full Chromium would show it in a viewer that cannot be read.
		_, name, _ := strings.Cut(p.header("Content-Disposition"), ";")
		headers := slices.DeleteFunc(p.ResponseHeaders, func(h header) bool { return strings.EqualFold(h.Name, "Content-Disposition") })
		headers = append(headers, header{"Content-Disposition", "attachment;" + name})
		method, reply["responseCode"], reply["responseHeaders"] = "Fetch.continueResponse", p.ResponseStatusCode, headers
	}
	cdp.Start(method, reply)
}

func (p pausedDocument) attachment() bool {
	return p.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(p.header("Content-Disposition")), "attachment")
}

func (p pausedDocument) pdf() bool {
	return p.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(p.header("Content-Type")), "application/pdf")
}
