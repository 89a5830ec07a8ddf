package driver

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/keys"
)

const (
	// titleInterval is how often a watcher's titles are refreshed: no event tells of them.
	titleInterval = time.Second
	// The bits of live.Input's Modifiers.
	altKey, controlKey, metaKey, shiftKey = 1, 2, 4, 8
)

// Watch shows the active tab, beginning with a frame at once, until ctx or the
// session ends. A slow show skips frames. Frames are for a person's eyes and
// are not masked, so they must not be stored.
func (s *Session) Watch(ctx context.Context, show func(live.Frame)) error {
	for ctx.Err() == nil {
		t, err := s.activeTab(ctx)
		if err == nil {
			err = t.cast(ctx, show)
		}
		if ctx.Err() == nil && err != nil && (t == nil || t.life.Err() == nil || s.life.Err() != nil) {
			return err
		}
	}
	return nil
}

type castFrame struct {
	Data      []byte
	SessionID int
	// Metadata has the size of the tab, which for a pop-up is its own.
	Metadata struct{ DeviceWidth, DeviceHeight float64 }
}

// cast shows one tab for as long as it is the active one. It has a protocol
// session of its own, so that watchers come and go independently.
func (t *tab) cast(ctx context.Context, show func(live.Frame)) error {
	s := t.s
	cdp, err := s.browser.Attach(t.life, t.mainFrame)
	if err != nil {
		return err
	}
	defer cdp.Detach()
	// Chromium sends no more than a few frames that have not been acknowledged.
	frames := make(chan castFrame, 8)
	devtools.On(cdp, "Page.screencastFrame", func(f castFrame) {
		select {
		case frames <- f:
		default:
		}
	})
	o := read(s, func() SessionOptions { return s.options })
	start := params{"format": "jpeg", "quality": jpegQuality, "maxWidth": o.Width, "maxHeight": o.Height}
	// A page that a dialog has stopped would not confirm it.
	if started := cdp.Start("Page.startScreencast", start); !read(s, s.shownPrompt).Stops() {
		if err := devtools.Outcome(ctx, t.life, started, nil); err != nil {
			return err
		}
	}
	shown := live.Frame{Width: o.Width, Height: o.Height}
	titles := time.NewTicker(titleInterval)
	defer titles.Stop()
	for {
		changed := read(s, func() chan struct{} { return s.changed })
		if read(s, func() *tab { return s.active }) != t {
			return nil
		}
		fresh := false
		select {
		case f := <-frames:
			shown.JPEG, fresh = f.Data, len(frames) == 0
			shown.Width, shown.Height = cmp.Or(int(f.Metadata.DeviceWidth), o.Width), cmp.Or(int(f.Metadata.DeviceHeight), o.Height)
			cdp.Start("Page.screencastFrameAck", params{"sessionId": f.SessionID})
		case <-titles.C:
			s.readTitles(ctx, nil)
		case <-changed:
		case <-ctx.Done():
			return nil
		case <-t.life.Done():
			return context.Cause(t.life)
		}
		if tabs, prompt := s.Tabs(), read(s, s.shownPrompt); prompt != shown.Prompt || (shown.JPEG != nil && (fresh || !slices.Equal(tabs, shown.Tabs))) {
			shown.Tabs, shown.Prompt = tabs, prompt
			show(shown)
		}
	}
}

// Input passes on one thing that a person did. Calls must come in order. None
// waits for a page to load, and each makes the tab's control ids stale.
func (s *Session) Input(ctx context.Context, in live.Input) error {
	t, err := s.activeTab(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.update(func() {
		s.personal, s.prompts.interrupt = true, cancel
		t.observed = observed{}
	})
	switch in.Kind {
	case live.Reply:
		return s.answerPrompt(ctx, in.Answer)
	case live.MouseMove, live.MouseDown, live.MouseUp, live.Wheel, live.KeyDown, live.KeyUp, live.Paste:
		return t.takeInput(ctx, in)
	default:
		s.decline()
		return t.steer(ctx, in)
	}
}

// takeInput passes the mouse and the keys to the page, unless a dialog has stopped it.
func (t *tab) takeInput(ctx context.Context, in live.Input) (err error) {
	s := t.s
	if read(s, s.shownPrompt).Stops() {
		return nil
	}
	attended := read(s, func() bool { return s.prompts.attendant != nil })
	opens := in.Kind == live.KeyDown && slices.Contains([]string{" ", "Enter", "ArrowDown", "ArrowUp", "F4"}, in.Key)
	if attended && (in.Kind == live.MouseDown || opens) {
		s.decline()
		t.catchChoosers()
	}
	switch in.Kind {
	case live.KeyDown, live.KeyUp:
		if event := keyEvent(in); event != nil {
			err = t.send(ctx, "Input.dispatchKeyEvent", event, nil)
		}
	case live.Paste:
		err = t.send(ctx, "Input.insertText", params{"text": in.Text}, nil)
	default:
		err = t.send(ctx, "Input.dispatchMouseEvent", mouseEvent(in), nil)
	}
	if read(s, s.shownPrompt).Stops() {
		return nil // It arrived, and opened a dialog.
	} else if attended && err == nil && (in.Kind == live.MouseUp || opens) {
		t.askPicker(ctx, in)
	}
	return err
}

// steer does what a browser's toolbar does.
func (t *tab) steer(ctx context.Context, in live.Input) (err error) {
	s := t.s
	switch in.Kind {
	case live.Navigate:
		return t.startNavigation(in.URL)
	case live.Back, live.Forward:
		entry, err := t.historyEntry(ctx, in.Kind == live.Back)
		if err != nil {
			return err
		}
		return t.send(ctx, "Page.navigateToHistoryEntry", entry, nil)
	case live.Reload:
		return t.send(ctx, "Page.reload", nil, nil)
	case live.NewTab:
		if t, err = s.openTab(ctx); err != nil || in.URL == "" {
			return err
		}
		return t.startNavigation(in.URL)
	case live.SwitchTab, live.CloseTab:
		if t, err = s.tabByID(cmp.Or(in.TabID, t.id)); err != nil {
			return err
		}
		if in.Kind == live.SwitchTab {
			return s.activate(ctx, t)
		}
		return devtools.Await(ctx, s.life, func() error { t.close(); return nil })
	default:
		return fault.New(fault.InvalidRequest, "there is no input of the kind %q", in.Kind)
	}
}

func (t *tab) startNavigation(url string) error {
	address, err := checkURL(url)
	if err == nil {
		t.cdp.Start("Page.navigate", params{"url": address}) // The person sees how it ends.
	}
	return err
}

func mouseEvent(in live.Input) params {
	event := params{"x": in.X, "y": in.Y, "modifiers": in.Modifiers}
	button := "left"
	if in.Button == "right" {
		button = in.Button // A middle button would paste from the clipboard that sessions share.
	}
	switch in.Kind {
	case live.Wheel:
		event["type"], event["deltaX"], event["deltaY"] = "mouseWheel", in.DeltaX, in.DeltaY
	case live.MouseDown:
		event["type"], event["button"], event["clickCount"] = "mousePressed", button, max(in.Clicks, 1)
	case live.MouseUp:
		event["type"], event["button"], event["clickCount"] = "mouseReleased", button, max(in.Clicks, 1)
	default:
		event["type"] = "mouseMoved"
		if in.Button != "" {
			event["button"] = button
		}
	}
	return event
}

// keyEvent gives nil for a paste's keys: the person's own clipboard comes as text.
func keyEvent(in live.Input) params {
	modifiers := in.Modifiers
	if modifiers&metaKey != 0 && runtime.GOOS != "darwin" {
		modifiers = modifiers&^metaKey | controlKey
	}
	// AltGr comes as Control with Alt, and types a character.
	shortcut := modifiers&(controlKey|metaKey) != 0 && modifiers&altKey == 0
	code := keys.Code(in.Key, in.Code)
	if (shortcut && code == 'V') || (modifiers&shiftKey != 0 && in.Key == "Insert") {
		return nil
	}
	event := params{"type": "rawKeyDown", "key": in.Key, "code": in.Code, "modifiers": modifiers, "windowsVirtualKeyCode": code}
	switch {
	case in.Kind == live.KeyUp:
		event["type"] = "keyUp"
	case in.Key == "Enter":
		event["type"], event["text"] = "keyDown", "\r"
	case utf8.RuneCountInString(in.Key) == 1 && !shortcut:
		event["type"], event["text"], event["modifiers"] = "keyDown", in.Key, modifiers&shiftKey
	}
	return event
}
