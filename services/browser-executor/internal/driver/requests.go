package driver

import (
	"hash/crc32"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	mostRedirects = 10
	smallBody     = 64 << 10
)

// cacheBuster matches the time stamps and random numbers that set one poll apart from the next.
var cacheBuster = regexp.MustCompile(`\d{9,}`)

// requestBegan follows only what can change what a page says. Pictures, fonts,
// media, beacons and event streams never hold an answer back.
func (s *Session) requestBegan(r playwright.Request) {
	switch r.ResourceType() {
	case "fetch", "xhr", "script", "stylesheet":
		body, _ := r.PostDataBuffer()
		likeness := cacheBuster.ReplaceAllString(r.URL(), "") + strconv.Itoa(int(crc32.ChecksumIEEE(body)))
		s.update(func() { s.activity.request(r, likeness) })
	}
}

func (s *Session) requestAnswered(response playwright.Response) {
	r, status := response.Request(), response.Status()
	s.update(func() {
		a := &s.activity
		if a.open && (!r.IsNavigationRequest() || status == http.StatusOK) {
			a.answered[r] = true
		}
		if _, ok := a.pending[r]; !ok {
			return
		}
		size, err := strconv.Atoi(response.Headers()["content-length"])
		if status == http.StatusNoContent || (err == nil && size <= smallBody) {
			a.await(r, smallBodyPatience)
		} else {
			a.await(r, bodyPatience)
		}
	})
}

func (s *Session) requestEnded(r playwright.Request) {
	s.update(func() { s.activity.done(r) })
}

// requestFailed also hears of a navigation that ends without a document: one
// that was refused, or that became a download.
func (s *Session) requestFailed(r playwright.Request) {
	s.requestEnded(r)
	if !r.IsNavigationRequest() || !strings.Contains(r.Failure().Error(), "ERR_ABORTED") {
		return
	}
	frame := r.Frame()
	s.update(func() {
		a := &s.activity
		if a.answered[r] {
			a.expectDownloads(a.downloadsDue+1, framePatience)
		}
		if frame == nil {
			a.tabArrived()
		}
		for _, t := range s.tabs {
			if t.page.MainFrame() == frame && a.answered[r] {
				t.navigationOver(t.mainFrame)
			}
		}
	})
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// pausedDocument is the answer to a navigation, held before Chromium acts on it.
type pausedDocument struct {
	RequestID, NetworkID, FrameID string
	ResponseErrorReason           string
	ResponseStatusCode            int
	ResponseHeaders               []header
	Request                       struct{ Method string }
}

func (p pausedDocument) header(name string) string {
	for _, h := range p.ResponseHeaders {
		if strings.EqualFold(h.Name, name) {
			return h.Value
		}
	}
	return ""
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
	if !p.redirect() {
		return nil
	}
	if redirects > mostRedirects {
		return fault.New(fault.NavigationFailed, "the page redirects more than %d times", mostRedirects)
	}
	if next, err := url.Parse(p.header("Location")); err == nil && next.User != nil {
		return fault.New(fault.DestinationBlocked, "the page redirects to a URL with a user name or password in it")
	}
	return nil
}

// documentAnswered lets a navigation go on, or drops it so that the page stays as it was.
func (t *tab) documentAnswered(cdp playwright.CDPSession, p pausedDocument) {
	s := t.s
	method, reply := "Fetch.continueRequest", params{"requestId": p.RequestID}
	s.update(func() {
		main := p.FrameID == t.mainFrame
		t.redirects[p.NetworkID]++
		objection := p.objection(t.redirects[p.NetworkID])
		if objection != nil || !p.redirect() {
			delete(t.redirects, p.NetworkID)
		}
		// A person, and the page around a frame, are better served by the proxy's error page.
		dropped := objection != nil && (p.redirect() || (main && s.activity.open))
		if dropped {
			method, reply["errorReason"] = "Fetch.failRequest", "Aborted"
		}
		if main && !dropped && p.ResponseStatusCode != http.StatusNoContent && !p.attachment() {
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
		var list []any
		_ = recode(append(headers, header{"Content-Disposition", "attachment;" + name}), &list)
		method, reply["responseCode"], reply["responseHeaders"] = "Fetch.continueResponse", p.ResponseStatusCode, list
	}
	go func() { _ = send(t.life, t.life, cdp, method, reply, nil) }() // It fails if the navigation has been given up.
}

func (p pausedDocument) attachment() bool {
	return p.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(p.header("Content-Disposition")), "attachment")
}

func (p pausedDocument) pdf() bool {
	return p.ResponseStatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(p.header("Content-Type")), "application/pdf")
}
