package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	worldName     = "ramtrail"
	secretBinding = "ramtrailSecret"
	// worldPatience covers the moment between a document's commit and its scripts.
	worldPatience = 2 * time.Second
)

// instrument puts our world into every frame of one process, now and after
// each navigation, and follows what those frames do. The last call's reply
// says that it is done.
func (t *tab) instrument(cdp *chromium.Channel) *chromium.Call {
	t.followWorlds(cdp)
	t.followNavigations(cdp)
	t.followDocuments(cdp)
	t.followRequests(cdp)
	t.followDownloads(cdp)
	t.followChoosers(cdp)
	t.followMessages(cdp)
	t.followRemoteFrames(cdp)
	cdp.Start("Page.enable", nil)
	cdp.Start("Runtime.enable", nil)
	cdp.Start("Runtime.addBinding", params{"name": secretBinding, "executionContextName": worldName})
	cdp.Start("Runtime.addBinding", params{"name": summaryBinding, "executionContextName": worldName})
	return cdp.Start("Page.addScriptToEvaluateOnNewDocument", params{"source": t.s.scripts.World, "worldName": worldName, "runImmediately": true})
}

// followRemoteFrames instruments each frame that gets a process of its own, before any of its scripts run.
func (t *tab) followRemoteFrames(cdp *chromium.Channel) {
	type attached struct {
		SessionID  string
		TargetInfo struct{ TargetID string }
	}
	devtools.On(cdp, "Target.attachedToTarget", func(e attached) {
		frame := cdp.Child(e.SessionID)
		t.s.update(func() {
			t.s.traces.lasting = true
			t.awaitWorld(e.TargetInfo.TargetID)
		})
		context.AfterFunc(frame.Life(), func() { t.dropWorlds(func(w *world) bool { return w.cdp == frame }) })
		t.instrument(frame)
		frame.Start("Runtime.runIfWaitingForDebugger", nil)
	})
	cdp.Start("Target.setAutoAttach", params{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []params{{"type": "iframe"}},
	})
}

// awaitWorld notes that a frame is about to have a new document.
func (t *tab) awaitWorld(frame string) {
	now := time.Now()
	maps.DeleteFunc(t.arriving, func(_ string, until time.Time) bool { return until.Before(now) })
	t.arriving[frame] = now.Add(worldPatience)
}

func (t *tab) followWorlds(cdp *chromium.Channel) {
	type created struct {
		Context struct {
			ID             int
			UniqueID, Name string
			AuxData        struct{ FrameID string }
		}
	}
	devtools.On(cdp, "Runtime.executionContextCreated", func(e created) {
		if c := e.Context; c.Name == worldName {
			t.s.update(func() {
				t.worlds[c.AuxData.FrameID] = &world{tab: t, cdp: cdp, frame: c.AuxData.FrameID, id: c.ID, uniqueID: c.UniqueID}
			})
		}
	})
	devtools.On(cdp, "Runtime.executionContextDestroyed", func(e struct{ ExecutionContextUniqueID string }) {
		t.dropWorlds(func(w *world) bool { return w.uniqueID == e.ExecutionContextUniqueID })
	})
	devtools.On(cdp, "Runtime.executionContextsCleared", func(struct{}) {
		t.dropWorlds(func(w *world) bool { return w.cdp == cdp })
	})
	devtools.On(cdp, "Page.frameStoppedLoading", func(e struct{ FrameID string }) {
		if read(t.s, func() bool { return t.worlds[e.FrameID] == nil && t.arriving[e.FrameID] != time.Time{} }) {
			go t.wakeWorlds(cdp)
		}
	})
	devtools.On(cdp, "Runtime.bindingCalled", func(e struct{ Name, Payload string }) {
		var report struct {
			Field, Value string
			Card         bool
		}
		switch {
		case e.Name == summaryBinding:
			t.s.summaryChanged(e.Payload)
		case e.Name != secretBinding || json.Unmarshal([]byte(e.Payload), &report) != nil:
		case report.Card:
			t.s.secrets.TypedCard(report.Field, report.Value)
		default:
			t.s.secrets.Typed(report.Field, report.Value)
		}
	})
}

// wakeWorlds runs an empty script in every frame. Once a frame has left a
// process, Chromium gives the others in it no world until a script needs one.
func (t *tab) wakeWorlds(cdp *chromium.Channel) {
	var added params
	if cdp.Send(t.life, "Page.addScriptToEvaluateOnNewDocument", params{"source": "0", "runImmediately": true}, &added) == nil {
		cdp.Start("Page.removeScriptToEvaluateOnNewDocument", added)
	}
}

func (t *tab) dropWorlds(gone func(*world) bool) {
	t.s.update(func() { maps.DeleteFunc(t.worlds, func(_ string, w *world) bool { return gone(w) }) })
}

// world returns our world in a frame, or errLeft if the frame has no document for us.
func (t *tab) world(ctx context.Context, frame string) (*world, error) {
	var w *world
	deadline := time.Now().Add(worldPatience)
	err := t.s.wait(ctx, func() time.Time {
		switch w = t.worlds[frame]; {
		case w != nil || t.life.Err() != nil:
			return time.Time{}
		case frame == t.mainFrame:
			return deadline
		}
		return t.arriving[frame]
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

func (t *tab) followNavigations(cdp *chromium.Channel) {
	s := t.s
	type frameEvent struct{ FrameID, Disposition, NavigationType, URL, Reason string }
	devtools.On(cdp, "Page.frameRequestedNavigation", func(e frameEvent) {
		if e.Disposition == "currentTab" && (strings.HasPrefix(e.URL, "http") || strings.HasPrefix(e.URL, "blob:")) {
			s.update(func() { s.activity.navigationRequested(e.FrameID) })
		}
	})
	devtools.On(cdp, "Page.frameStartedNavigating", func(e frameEvent) {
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
	devtools.On(cdp, "Page.frameNavigated", func(e struct {
		Frame struct{ ID, URL, URLFragment, UnreachableURL, SecurityOrigin string }
	},
	) {
		s.update(func() {
			if e.Frame.ID == t.mainFrame {
				t.url, t.title, t.pointer = cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment), "", nil
				t.signIn.arrived(t.url)
				if s.active == t {
					s.activity.documentLeft()
				}
			}
			s.traces.visited(e.Frame.SecurityOrigin)
			t.awaitWorld(e.Frame.ID)
			t.navigationOver(e.Frame.ID)
		})
	})
	devtools.On(cdp, "Page.navigatedWithinDocument", func(e frameEvent) {
		s.update(func() {
			if e.FrameID == t.mainFrame {
				t.url = e.URL
			}
			s.activity.done(requested(e.FrameID))
		})
	})
	for _, name := range []string{"Page.frameStoppedLoading", "Page.frameDetached"} {
		devtools.On(cdp, name, func(e frameEvent) {
			if e.Reason != "swap" { // That frame goes on in another process.
				s.update(func() { t.navigationOver(e.FrameID) })
			}
		})
	}
	devtools.On(cdp, "Page.windowOpen", func(struct{}) { s.update(s.activity.tabRequested) })
}

// navigationOver notes that a frame's navigation has committed or been given up.
func (t *tab) navigationOver(frame string) {
	t.s.activity.done(navigating(frame))
	if frame == t.mainFrame && t.stay.Err() != nil {
		t.stay, t.leave = context.WithCancelCause(t.life)
	}
}
