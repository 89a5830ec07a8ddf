package driver

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// mostUses bounds what gathers until a context is closed: Playwright keeps each request and its answer, some 10 KB in this process alone.
const mostUses = 20

const blankRetry = 2 * time.Millisecond

// browserContext is one of Playwright's. Its events go to the session that has it now.
type browserContext struct {
	playwright.BrowserContext
	owner atomic.Pointer[Session]
	uses  int
}

// traces is what a session has left in its context. The session's lock guards it.
type traces struct {
	// origin is the one that its frames have had, and restored are those whose storage it was given.
	origin   string
	restored []string
	// lasting says that it has left something which Renew cannot take out.
	lasting bool
}

// visited notes the origin of a frame's new document. Session storage can be cleared only from a page of its origin, so one is the most.
func (tr *traces) visited(origin string) {
	// The protocol gives "://" for a document with no origin of its own.
	if origin != "://" && origin != tr.origin {
		tr.origin, tr.lasting = origin, tr.lasting || tr.origin != ""
	}
}

// open makes a new context the session's, even if the caller has given up on it meanwhile.
func (s *Session) open(pw playwright.BrowserContext) error {
	c := &browserContext{BrowserContext: pw}
	s.adopt(c)
	c.OnDialog(func(d playwright.Dialog) { c.owner.Load().dialogOpened(d) })
	c.OnPage(func(page playwright.Page) {
		// What the page would have shown of its writes is lost with it, so it counts as a lost session, which holds them.
		page.OnCrash(func(playwright.Page) { c.owner.Load().end(errCrashed) })
		page.OnDownload(func(d playwright.Download) { c.owner.Load().downloadBegan(d) })
		t := c.owner.Load().newTab(page)
		page.OnClose(func(playwright.Page) { t.gone(errTabClosed) })
		go t.join()
	})
	return c.AddInitScript(playwright.Script{Content: &s.scripts.Hooks})
}

// adopt has the context closed when the session ends, unless it has been handed on by then.
func (s *Session) adopt(c *browserContext) {
	closed := make(chan struct{})
	s.update(func() { s.pw, s.closed = c, closed })
	c.uses++
	c.owner.Store(s)
	context.AfterFunc(s.life, func() {
		defer close(closed)
		if c.owner.Load() == s {
			_ = c.Close() // It fails only for a browser that is gone already.
		}
		s.update(func() { _ = os.RemoveAll(s.uploads) })
	})
}

// Renewable reports whether Renew can take out all that the session has left in its context.
func (s *Session) Renewable() bool {
	return s.life.Err() == nil && read(s, func() bool {
		return !s.traces.lasting && s.pw.uses < mostUses && s.tabCount == 1 && len(s.tabs) == 1 && len(s.downloads.running) == 0 &&
			s.tabs[0].stay.Err() == nil && s.tabs[0].url != blankPage
	})
}

// Renew ends a Renewable session, and returns a new one with the same proxy, region and size. That has a blank tab, and no cookie,
// storage, cache or history. It keeps the tab's process, whose start is half of what a short run costs.
func (s *Session) Renew(ctx context.Context) (*Session, error) {
	defer s.end(errClosed)
	old := read(s, func() *tab { return s.active })
	if old == nil {
		return nil, errTabClosed
	}
	if err := old.empty(ctx); err != nil {
		return nil, err
	}
	old.cdp.Detach()
	next := newSession(s.parent)
	next.adopt(s.pw)
	t := next.newTab(old.page)
	t.mainFrame, t.url = old.mainFrame, blankPage
	defer context.AfterFunc(ctx, next.Close)()
	if t.join(); len(next.Tabs()) == 0 {
		next.Close()
		return nil, errTabClosed
	}
	return next, nil
}

// empty leaves the tab blank, and its context with nothing of any site.
func (t *tab) empty(ctx context.Context) error {
	// With its scripts off, the page can neither store nor send anything as it goes.
	if err := t.send(ctx, "Emulation.setScriptExecutionDisabled", params{"value": true}, nil); err != nil {
		return err
	}
	w, err := t.world(ctx, t.mainFrame)
	if err != nil {
		return err
	}
	left := read(t.s, func() traces { return t.s.traces })
	cleared, err := w.run(ctx, params{"functionDeclaration": `() => { sessionStorage.clear(); name = ""; return origin }`})
	if err != nil || string(cleared.Result.Value) != `"`+left.origin+`"` {
		return errors.Join(err, errLeft)
	}
	if err := t.goBlank(ctx); err != nil {
		return err
	}
	var failures []error
	give := func(method string, p params) { failures = append(failures, t.send(ctx, method, p, nil)) }
	give("Emulation.setScriptExecutionDisabled", params{"value": false})
	for _, origin := range append(left.restored, left.origin) {
		give("Storage.clearDataForOrigin", params{"origin": origin, "storageTypes": "all"})
	}
	give("Network.clearBrowserCookies", nil)
	give("Network.clearBrowserCache", nil)
	give("Page.resetNavigationHistory", nil)
	return errors.Join(failures...)
}

// goBlank returns once the old document has gone, which is some time after Chromium has answered the navigation.
func (t *tab) goBlank(ctx context.Context) error {
	// That spares the blank page this session's world, but no event then tells of its arrival.
	t.cdp.Start("Page.disable", nil)
	err := t.send(ctx, "Page.navigate", params{"url": blankPage}, nil)
	for err == nil {
		// Chromium refuses the question while it swaps the documents.
		if history, refused := t.history(ctx); refused == nil && history.Entries[history.CurrentIndex].URL == blankPage {
			return nil
		}
		err = t.s.waitFor(ctx, blankRetry, func() bool { return false })
	}
	return err
}
