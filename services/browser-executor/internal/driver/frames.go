package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"
)

const (
	worldName     = "ramtrail"
	secretBinding = "ramtrailSecret"
	// worldPatience covers the moment between a document's commit and its scripts.
	worldPatience = 2 * time.Second
)

// instrument puts our world into every frame of one process, now and after
// each navigation, and follows what those frames do.
func (t *tab) instrument(cdp playwright.CDPSession) error {
	t.followWorlds(cdp)
	t.followNavigations(cdp)
	t.followDownloads(cdp)
	t.followChoosers(cdp)
	var commands errgroup.Group
	for method, p := range map[string]params{
		"Page.enable":        nil,
		"Runtime.enable":     nil,
		"Runtime.addBinding": {"name": secretBinding, "executionContextName": worldName},
		"Fetch.enable":       {"patterns": []any{params{"resourceType": "Document", "requestStage": "Response"}}},
	} {
		commands.Go(func() error { return send(t.life, t.life, cdp, method, p, nil) })
	}
	if err := commands.Wait(); err != nil {
		return err
	}
	script := params{"source": t.s.scripts.world, "worldName": worldName, "runImmediately": true}
	return send(t.life, t.life, cdp, "Page.addScriptToEvaluateOnNewDocument", script, nil)
}

// frameCommitted attaches to a frame that has moved into a process of its own.
// Playwright tells only by refusing a session for any other.
func (t *tab) frameCommitted(frame playwright.Frame) {
	if frame.ParentFrame() == nil {
		return
	}
	s := t.s
	s.update(func() { t.attaching++ })
	go func() {
		defer s.update(func() { t.attaching-- })
		known := true
		s.update(func() { known, t.remote[frame] = t.remote[frame], true })
		if known {
			return
		}
		forget := func() { s.update(func() { delete(t.remote, frame) }) }
		cdp, err := fetch(t.life, t.life, func() (playwright.CDPSession, error) { return s.pw.NewCDPSession(frame) })
		if err != nil {
			forget()
			return
		}
		cdp.OnClose(func(playwright.CDPSession) {
			forget()
			t.dropWorlds(func(w *world) bool { return w.cdp == cdp })
		})
		_ = t.instrument(cdp) // A frame that cannot be entered is left out of observations.
	}()
}

func (t *tab) followWorlds(cdp playwright.CDPSession) {
	type created struct {
		Context struct {
			ID             int
			UniqueID, Name string
			AuxData        struct{ FrameID string }
		}
	}
	on(cdp, "Runtime.executionContextCreated", func(e created) {
		if c := e.Context; c.Name == worldName {
			t.s.update(func() {
				t.worlds[c.AuxData.FrameID] = &world{tab: t, cdp: cdp, frame: c.AuxData.FrameID, id: c.ID, uniqueID: c.UniqueID}
			})
		}
	})
	on(cdp, "Runtime.executionContextDestroyed", func(e struct{ ExecutionContextUniqueID string }) {
		t.dropWorlds(func(w *world) bool { return w.uniqueID == e.ExecutionContextUniqueID })
	})
	cdp.On("Runtime.executionContextsCleared", func() {
		t.dropWorlds(func(w *world) bool { return w.cdp == cdp })
	})
	on(cdp, "Runtime.bindingCalled", func(e struct{ Name, Payload string }) {
		var report struct{ Field, Value string }
		if e.Name == secretBinding && json.Unmarshal([]byte(e.Payload), &report) == nil {
			t.s.secrets.typed(report.Field, report.Value)
		}
	})
}

func (t *tab) dropWorlds(gone func(*world) bool) {
	t.s.update(func() { maps.DeleteFunc(t.worlds, func(_ string, w *world) bool { return gone(w) }) })
}

// world returns our world in a frame, or errLeft if the frame has no document for us.
func (t *tab) world(ctx context.Context, frame string) (*world, error) {
	var w *world
	err := t.s.waitFor(ctx, worldPatience, func() bool {
		w = t.worlds[frame]
		return w != nil || t.life.Err() != nil || (frame != t.mainFrame && t.attaching == 0)
	})
	switch {
	case err != nil:
		return nil, err
	case t.life.Err() != nil:
		return nil, context.Cause(t.life)
	case w == nil:
		return nil, errLeft
	}
	return w, nil
}

func (t *tab) followNavigations(cdp playwright.CDPSession) {
	s := t.s
	type frameEvent struct{ FrameID, Disposition, NavigationType, URL string }
	on(cdp, "Page.frameRequestedNavigation", func(e frameEvent) {
		if e.Disposition == "currentTab" && (strings.HasPrefix(e.URL, "http") || strings.HasPrefix(e.URL, "blob:")) {
			s.update(func() { s.activity.navigationRequested(e.FrameID) })
		}
	})
	on(cdp, "Page.frameStartedNavigating", func(e frameEvent) {
		if strings.HasSuffix(strings.ToLower(e.NavigationType), "samedocument") {
			return
		}
		s.update(func() {
			if e.FrameID == t.mainFrame {
				t.leave(errLeft)
			}
			s.activity.navigationBegan(e.FrameID, e.FrameID == t.mainFrame)
		})
	})
	on(cdp, "Page.frameNavigated", func(e struct {
		Frame struct{ ID, URL, URLFragment, UnreachableURL string }
	},
	) {
		s.update(func() {
			if e.Frame.ID == t.mainFrame {
				t.url, t.title, t.pointer = cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment), "", nil
				if s.active == t {
					s.activity.documentLeft()
				}
			}
			t.navigationOver(e.Frame.ID)
		})
	})
	on(cdp, "Page.navigatedWithinDocument", func(e frameEvent) {
		s.update(func() {
			if e.FrameID == t.mainFrame {
				t.url = e.URL
			}
			s.activity.done(requested(e.FrameID))
		})
	})
	for _, name := range []string{"Page.frameStoppedLoading", "Page.frameDetached"} {
		on(cdp, name, func(e frameEvent) { s.update(func() { t.navigationOver(e.FrameID) }) })
	}
	cdp.On("Page.windowOpen", func() { s.update(s.activity.tabRequested) })
	on(cdp, "Fetch.requestPaused", func(e pausedDocument) { t.documentAnswered(cdp, e) })
}

// navigationOver notes that a frame's navigation has committed or been given up.
func (t *tab) navigationOver(frame string) {
	t.s.activity.done(navigating(frame))
	if frame == t.mainFrame && t.stay.Err() != nil {
		t.stay, t.leave = context.WithCancelCause(t.life)
	}
}
