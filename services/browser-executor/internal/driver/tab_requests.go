package driver

import (
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	smallBody = 64 << 10
	// compared is how much of a request's URL, and of its body, tells it from another.
	compared = 4 << 10
)

// cacheBuster matches the time stamps and random numbers that set one poll apart from the next.
var cacheBuster = regexp.MustCompile(`\d{9,}`)

// requestEvent is any of the protocol's news about a request.
type requestEvent struct {
	RequestID                          request
	Type, FrameID, LoaderID, ErrorText string
	Request                            struct{ URL, PostData string }
	Response                           struct {
		Status  int
		Headers map[string]string
	}
}

// likeness is the same for a request and its repeats. It is remembered, and a data: URL may have megabytes.
func (e requestEvent) likeness() string {
	url := e.Request.URL[:min(len(e.Request.URL), compared)]
	return cacheBuster.ReplaceAllString(url, "") + strconv.Itoa(int(crc32.ChecksumIEEE([]byte(e.Request.PostData))))
}

// followRequests follows only what can change what a page says. Pictures,
// fonts, media, beacons and event streams never hold an answer back.
func (t *tab) followRequests(cdp *chromium.Channel) {
	s := t.s
	devtools.On(cdp, "Network.requestWillBeSent", func(e requestEvent) {
		// A worker's script has no loader, and only the worker hears of its end.
		if slices.Contains([]string{"Fetch", "XHR", "Script", "Stylesheet"}, e.Type) && e.LoaderID != "" {
			likeness := e.likeness()
			s.update(func() { s.activity.request(e.RequestID, likeness) })
		}
	})
	devtools.On(cdp, "Network.responseReceived", func(e requestEvent) { s.update(func() { s.activity.requestAnswered(e) }) })
	devtools.On(cdp, "Network.loadingFinished", func(e requestEvent) { s.update(func() { s.activity.done(e.RequestID) }) })
	devtools.On(cdp, "Network.loadingFailed", func(e requestEvent) {
		s.update(func() {
			a := &s.activity
			a.done(e.RequestID)
			// A navigation that is aborted after its answer has become a download.
			if frame, ok := a.answered[e.RequestID]; ok && e.Type == "Document" && strings.Contains(e.ErrorText, "ERR_ABORTED") {
				a.expectDownloads(a.downloadsDue+1, framePatience)
				t.navigationOver(frame)
			}
		})
	})
	cdp.Start("Network.enable", params{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": compared})
}

func (a *activity) requestAnswered(e requestEvent) {
	if a.open && (e.Type != "Document" || e.Response.Status == http.StatusOK) {
		a.answered[e.RequestID] = e.FrameID
	}
	if _, ok := a.pending[e.RequestID]; !ok {
		return
	}
	patience := bodyPatience
	for name, value := range e.Response.Headers {
		if size, err := strconv.Atoi(value); strings.EqualFold(name, "Content-Length") && err == nil && size <= smallBody {
			patience = smallBodyPatience
		}
	}
	if e.Response.Status == http.StatusNoContent {
		patience = smallBodyPatience
	}
	a.await(e.RequestID, patience)
}
