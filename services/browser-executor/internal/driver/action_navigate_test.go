package driver

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestOnlyWebAddressesPass(t *testing.T) {
	for address, want := range map[string]fault.Code{
		" HTTPS://shop.test/a@b?c=100% ": "", "http://[::1]:8080": "", "about:blank": "", //nolint:gocritic // the spaces are the point
		"file:///tmp/x": fault.DestinationBlocked, "chrome://version": fault.DestinationBlocked, "JavaScript:1": fault.DestinationBlocked,
		"data:text/html,x": fault.DestinationBlocked, "view-source:http://shop.test": fault.DestinationBlocked, "shop.test": fault.DestinationBlocked,
		"http://me:pw@shop.test": fault.DestinationBlocked, "http://me@shop.test": fault.DestinationBlocked,
		"http:me@shop.test": fault.DestinationBlocked, "http:///me@shop.test": fault.InvalidRequest, "http://": fault.InvalidRequest,
	} {
		if _, err := checkURL(address); (want == "") != (err == nil) || (err != nil && !fault.Is(err, want)) {
			t.Errorf("%q gives %v, want %q", address, err, want)
		}
	}
}

func TestAPageCannotLeadToALocalFileOrToAURLWithAPassword(t *testing.T) {
	file := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(file, []byte("private words"), 0o600); err != nil {
		t.Fatal(err)
	}
	v := newVisit(t)
	var reached atomic.Int32
	v.site.HandleFunc("/inner", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	withPassword := strings.Replace(v.other, "//", "//me:pw@", 1) + "/inner"
	v.site.Handle("/file", http.RedirectHandler("file://"+file, http.StatusFound))
	v.site.Handle("/password", http.RedirectHandler(withPassword, http.StatusFound))
	v.serve("/{$}", `<a href="file://`+file+`">File</a><a href="`+withPassword+`">Link</a><button onclick="location = '`+withPassword+`'">Script</button>`)

	v.do(browser.Action{Verb: browser.Evaluate, Expression: `location = "file://` + file + `"`}).hides("private words")
	v.do(browser.Action{Verb: browser.Navigate, URL: "file://" + file}).rejected(fault.DestinationBlocked, "http")
	v.goTo("/file").fails(fault.DestinationBlocked, "redirects").hides("private words")
	v.goTo("/password").fails(fault.DestinationBlocked, "password")
	v.goTo("/")
	v.click("File").hides("private words")
	v.click("Link").rejected(fault.DestinationBlocked, "password").hides("me:pw")
	v.click("Script").fails(fault.DestinationBlocked, "password")
	if n := reached.Load(); n != 0 {
		t.Errorf("a URL with a password was requested %d times", n)
	}
}

func TestTenRedirectsAreFollowedAndNoMore(t *testing.T) {
	v := open(t, `home <a href=/hops/11>Far</a>`)
	v.site.HandleFunc("/hops/{n}", func(w http.ResponseWriter, r *http.Request) {
		if n, _ := strconv.Atoi(r.PathValue("n")); n > 0 {
			http.Redirect(w, r, fmt.Sprint("/hops/", n-1), http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, "landed")
	})
	v.click("Far").fails(fault.NavigationFailed, "more than 10").reads("home")
	v.goTo("/hops/11").fails(fault.NavigationFailed, "more than 10")
	v.goTo("/hops/10").shows("landed")
}

func TestOnlyANavigationIsTriedAgainAndOnlyOnce(t *testing.T) {
	v := open(t, `<form method=post action=/flaky><button>Send</button></form>`)
	var failures, tries atomic.Int32
	v.site.HandleFunc("/flaky", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) <= failures.Load() {
			w.Header().Set(FailureHeader, "connection reset")
			w.Header().Set(TransientHeader, "1")
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, "through")
	})
	attempts := func(failing, want int32, act func()) {
		t.Helper()
		tries.Store(0)
		failures.Store(failing)
		if act(); tries.Load() != want {
			t.Errorf("%d requests, want %d", tries.Load(), want)
		}
	}
	attempts(1, 1, func() { v.click("Send").fails(fault.NavigationFailed, "connection reset").reads("Send") })
	attempts(5, 2, func() { v.goTo("/flaky").fails(fault.NavigationFailed, "connection reset") })
	attempts(1, 2, func() { v.goTo("/flaky").shows("through") })
}

func TestAnErrorPageIsAPage(t *testing.T) {
	v := open(t, `stay <a href=/nothing>Nothing</a>`)
	v.site.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	v.site.HandleFunc("/bare", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	v.site.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
		_, _ = io.WriteString(w, `<html><a href=/absent>No scripts</a>`)
	})
	v.site.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg"><text y="20">drawn</text></svg>`)
	})
	v.click("Nothing").shows("stay")
	v.goTo("/data").shows("drawn")
	v.goTo("/strict").succeeds()
	if v.click("No scripts").shows("404"); v.page.HTTPStatus != http.StatusNotFound {
		t.Errorf("status = %d", v.page.HTTPStatus)
	}
	if v.goTo("/bare").succeeds(); v.page.URL != v.origin+"/bare" || v.page.HTTPStatus != http.StatusInternalServerError {
		t.Errorf("page = %+v", v.page)
	}
}

func TestHistoryNeverSendsAFormAgain(t *testing.T) {
	v := open(t, `first <form method=post action=/order><button>Send</button></form>`, "/last", "last")
	var orders atomic.Int32
	v.site.HandleFunc("POST /order", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = fmt.Fprint(w, "order ", orders.Add(1))
	})
	v.low(`{"action":"forward"}`).rejected(fault.ActionFailed, "no later page")
	v.low(`{"action":"reload"}`).shows("first")
	v.low(`{"action":"click","text":"Send"}`).shows("order 1")
	v.low(`{"action":"reload"}`).rejected(fault.ActionFailed, "send the form again")
	v.goTo("/last")
	v.low(`{"action":"back"}`)
	v.low(`{"action":"reload"}`)
	v.low(`{"action":"back"}`).shows("first")
	v.low(`{"action":"forward"}`)
	v.low(`{"action":"forward"}`).shows("last")
	if orders.Load() != 1 {
		t.Errorf("%d orders", orders.Load())
	}
}

func TestATabThatAClickOpensIsInItsAnswer(t *testing.T) {
	v := open(t, `<a href=/new target=_blank>Link</a><button onclick="window.open('OTHER/new', '', 'noopener')">Script</button>
		<button onclick="fetch('/after/100').then(() => window.open('/new', '', 'width=300'))">Later</button>
		<form action=/new target=_blank><button>Form</button></form>`, "/new", `<title>Fresh</title><button onclick="window.close()">Done</button>`)
	for _, label := range []string{"Link", "Script", "Later", "Form"} {
		tabs := v.click(label).succeeds().Answer.Page.Tabs
		if len(tabs) != 2 || !tabs[0].Active || !strings.Contains(tabs[1].URL, "/new") {
			t.Fatalf("%s: tabs = %+v", label, tabs)
		}
		v.agent(browser.Action{Verb: browser.SwitchTab, TabID: tabs[1].ID}).shows("Done")
		if v.click("Done").shows("Later"); len(v.page.Tabs) != 1 {
			t.Fatalf("%s: after the tab closed itself, tabs = %+v", label, v.page.Tabs)
		}
	}
}

func TestTabsHaveALimit(t *testing.T) {
	v := open(t, `<a href=/ target=_blank>More</a>`)
	for range defaultMaxTabs - 1 {
		v.do(browser.Action{Verb: browser.NewTab, URL: v.origin}).shows("More")
	}
	v.low(`{"action":"new_tab"}`).rejected(fault.TabLimit, "limit of 4")
	v.low(`{"action":"click","text":"More"}`).fails(fault.TabLimit, "limit of 4")
	v.low(`{"action":"switch_tab","tab_id":"tab-9"}`).rejected(fault.NotFound, "tab-9")
	for left := defaultMaxTabs - 1; left >= 0; left-- {
		if tabs := v.low(`{"action":"close_tab"}`).succeeds().Answer.Tabs; len(tabs) != max(left, 1) {
			t.Fatalf("tabs = %+v, want %d", tabs, left)
		}
	}
}
