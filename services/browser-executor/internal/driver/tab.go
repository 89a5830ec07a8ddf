package driver

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	attachPatience = 30 * time.Second
	titlePatience  = time.Second
	longestTitle   = 300
	longestURL     = 4000
)

// tab is one page of a session.
type tab struct {
	s    *Session
	page playwright.Page
	life context.Context
	end  context.CancelCauseFunc

	// These are set before the tab is listed.
	id        string
	cdp       *chromium.Channel
	mainFrame string

	// The session's lock guards the rest.
	url, title string
	worlds     map[string]*world
	// arriving says how long to wait for our world in a frame's new document.
	arriving map[string]time.Time
	// stay ends when a navigation begins, since Chromium then holds back every
	// call into the page until it is over.
	stay      context.Context
	leave     context.CancelCauseFunc
	redirects map[string]int
	// posted says that the document is the answer to a POST.
	posted bool
	// signIn follows a stored credential from its field to the page that it opens.
	signIn signIn
	// chooser hears of a file chooser while an upload waits for one.
	chooser  chan fileChooser
	pointer  *point
	observed observed
	lasting  lastingIDs
	// messages are what its pages have said since the last answer.
	messages []message
}

func (s *Session) newTab(page playwright.Page) *tab {
	t := &tab{s: s, page: page, worlds: map[string]*world{}, arriving: map[string]time.Time{}, redirects: map[string]int{}}
	t.life, t.end = context.WithCancelCause(s.life)
	t.stay, t.leave = context.WithCancelCause(t.life)
	return t
}

// join lists a new tab once it can be operated.
func (t *tab) join() {
	s := t.s
	// A tab whose first navigation became a download has no URL, and nothing to show.
	download := t.page.URL() == ""
	err := errTabClosed
	if !download {
		err = t.attach()
	}
	listed := false
	s.update(func() {
		if s.activity.tabArrived(); download {
			s.activity.expectDownloads(s.activity.downloadsDue+1, framePatience)
		}
		if err != nil || t.life.Err() != nil {
			return
		}
		if len(s.tabs) >= s.options.MaxTabs {
			s.activity.fail(tabLimit(s.options.MaxTabs))
			return
		}
		s.tabCount++
		t.id, listed = "tab-"+strconv.Itoa(s.tabCount), true
		s.tabs = append(s.tabs, t)
		if s.active == nil || s.personal {
			s.active = t
		}
	})
	if !listed {
		t.close()
	}
}

func tabLimit(most int) *fault.Error {
	return fault.New(fault.TabLimit, "no tab was opened: the session has its limit of %d", most)
}

func (t *tab) attach() (err error) {
	if t.mainFrame == "" {
		target, err := devtools.Fetch(t.life, t.life, t.targetID)
		if err != nil {
			return err
		}
		t.s.update(func() { t.mainFrame, t.url = target, t.page.URL() })
	}
	if t.cdp, err = t.s.browser.Attach(t.life, t.mainFrame); err != nil {
		return err
	}
	context.AfterFunc(t.cdp.Life(), func() { t.gone(errTabClosed) })
	if err := t.instrument(t.cdp).Wait(t.life, nil); err != nil {
		return err
	}
	return t.resize(t.life)
}

// targetID asks for the name that the protocol has for Playwright's page. It is also its main frame's.
func (t *tab) targetID() (string, error) {
	cdp, err := t.s.pw.NewCDPSession(t.page)
	if err != nil {
		return "", err
	}
	defer func() { go func() { _ = cdp.Detach() }() }()
	reply, err := cdp.Send("Target.getTargetInfo", params{})
	result, _ := reply.(params)
	info, _ := result["targetInfo"].(params)
	id, _ := info["targetId"].(string)
	return id, err
}

func (t *tab) resize(ctx context.Context) error {
	o := read(t.s, func() SessionOptions { return t.s.options })
	if o.Width == defaultWidth && o.Height == defaultHeight {
		return nil
	}
	return devtools.Await(ctx, t.life, func() error { return t.page.SetViewportSize(o.Width, o.Height) })
}

func (t *tab) send(ctx context.Context, method string, p params, out any) error {
	return devtools.Send(ctx, t.life, t.cdp, method, p, out)
}

// close unlists the tab at once, and has Chromium close it.
func (t *tab) close() {
	t.gone(errTabClosed)
	_ = devtools.Await(t.s.life, t.s.life, func() error { return t.page.Close() }) // A page that has gone is closed.
}

func (t *tab) gone(cause error) {
	t.end(cause)
	s := t.s
	s.update(func() {
		at := slices.Index(s.tabs, t)
		if at < 0 {
			return
		}
		s.tabs = slices.Delete(s.tabs, at, at+1)
		if s.active == t {
			s.activity.documentLeft()
			if s.active = nil; len(s.tabs) > 0 {
				s.active = s.tabs[max(at-1, 0)]
			}
		}
	})
}

// openTab opens a blank tab and makes it the active one.
func (s *Session) openTab(ctx context.Context) (*tab, error) {
	if most := read(s, func() int { return s.options.MaxTabs }); len(s.Tabs()) >= most {
		return nil, tabLimit(most)
	}
	page, err := devtools.Fetch(ctx, s.life, s.pw.NewPage)
	if err != nil {
		return nil, err
	}
	var opened *tab
	err = s.waitFor(ctx, attachPatience, func() bool {
		if at := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.page == page }); at >= 0 {
			opened = s.tabs[at]
		}
		return opened != nil || page.IsClosed()
	})
	if err != nil || opened == nil {
		return nil, errors.Join(err, errTabClosed)
	}
	s.update(func() { s.active = opened })
	return opened, nil
}

// activeTab returns the active tab. A session whose last tab has closed gets a blank one.
func (s *Session) activeTab(ctx context.Context) (*tab, error) {
	if t := read(s, func() *tab { return s.active }); t != nil {
		return t, nil
	}
	return s.openTab(ctx)
}

func (s *Session) tabByID(id string) (*tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.id == id {
			return t, nil
		}
	}
	return nil, fault.New(fault.NotFound, "this session has no tab %q", id).Advise("List the tabs, and use one of their ids.")
}

func (s *Session) activate(ctx context.Context, t *tab) error {
	if read(s, func() *tab { return s.active }) == t {
		return nil
	}
	s.update(func() { s.active = t })
	return t.send(ctx, "Page.bringToFront", nil, nil)
}

// Tabs lists the tabs as they were last seen. It never waits for the browser.
func (s *Session) Tabs() []browser.Tab {
	tabs := read(s, func() []browser.Tab {
		tabs := make([]browser.Tab, len(s.tabs))
		for i, t := range s.tabs {
			tabs[i] = browser.Tab{ID: t.id, URL: t.url, Title: t.title, Active: t == s.active}
		}
		return tabs
	})
	for i := range tabs {
		tabs[i].URL, tabs[i].Title = s.show(tabs[i].URL, longestURL), s.show(tabs[i].Title, longestTitle)
	}
	return tabs
}

// readTitles asks the browser process, which answers for a hung page too, for
// the title of every tab but one that has just been observed.
func (s *Session) readTitles(ctx context.Context, except *tab) {
	ctx, cancel := context.WithTimeout(ctx, titlePatience)
	defer cancel()
	for _, t := range read(s, func() []*tab { return slices.Clone(s.tabs) }) {
		var target struct{ TargetInfo struct{ Title string } }
		if t != except && t.send(ctx, "Target.getTargetInfo", nil, &target) == nil {
			s.mu.Lock()
			t.title = target.TargetInfo.Title
			s.mu.Unlock()
		}
	}
}
