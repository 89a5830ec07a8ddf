package driver

import (
	"context"
	"encoding/json"
	"math"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Recorder passes a person's input on to a session, and tells what it comes to as actions.
// Its calls must come in order.
type Recorder struct {
	Session *Session
	// Keep is told of each action before the page can send what the action sets off.
	Keep func(action.Shown)

	// down is where the pointer was pressed, if that was on a control.
	down *live.Input
}

// personDid is what one document says of a person.
type personDid struct {
	Edits []struct {
		Target browser.Target
		Part   string
		Value  json.RawMessage
	}
	Pressed, Focused *browser.Target
	Text             string
}

// Input is Session.Input, recorded.
func (r *Recorder) Input(ctx context.Context, in live.Input) error {
	verb, travels := map[live.InputKind]browser.Verb{
		live.Navigate: browser.Navigate, live.Back: browser.Back, live.Forward: browser.Forward, live.Reload: browser.Reload,
		live.NewTab: browser.NewTab, live.SwitchTab: browser.SwitchTab, live.CloseTab: browser.CloseTab,
	}[in.Kind]
	const shortestDrag = 12
	switch asked := read(r.Session, r.Session.shownPrompt); {
	case in.Kind == live.Reply:
		return r.reply(ctx, in, asked)
	case travels:
		page, _ := r.look(ctx, true)
		r.keep(page, browser.Action{Verb: verb, URL: r.Session.Mask(in.URL), TabID: in.TabID}, nil)
	case in.Kind == live.KeyDown && (in.Key == "Enter" || in.Key == "Escape"):
		if page, did := r.look(ctx, true); did.Focused != nil || in.Key == "Escape" {
			r.keep(page, browser.Action{Verb: browser.Press, Key: in.Key}, did.Focused)
		}
		return r.Session.Input(ctx, in)
	case in.Kind == live.MouseDown:
		return r.press(ctx, in)
	case in.Kind == live.MouseUp && r.down != nil && math.Hypot(in.X-r.down.X, in.Y-r.down.Y) > shortestDrag:
		r.keep(action.Shown{}, browser.Action{Verb: browser.Drag}, nil)
	case in.Kind == live.KeyDown || in.Kind == live.Paste:
		r.look(ctx, false)
	}
	err := r.Session.Input(ctx, in)
	if in.Kind == live.KeyDown || in.Kind == live.Paste || (in.Kind == live.MouseUp && r.down == nil) {
		r.look(ctx, false)
	}
	return err
}

func (r *Recorder) press(ctx context.Context, in live.Input) error {
	page, _ := r.look(ctx, true)
	err := r.Session.Input(ctx, in)
	r.down = nil
	if _, did := r.look(ctx, false); did.Pressed != nil {
		click := browser.Action{Verb: browser.Click}
		if in.Clicks > 1 {
			click.Count = min(in.Clicks, 3)
		}
		if in.Button == "right" {
			click.Button = in.Button
		}
		r.down = &in
		r.keep(page, click, did.Pressed)
	}
	return err
}

// look asks each document what was done to it, and keeps the fields that were changed. A page that does not answer has nothing to tell.
func (r *Recorder) look(ctx context.Context, reading bool) (page action.Shown, all personDid) {
	ctx, cancel := context.WithTimeout(ctx, 2*framePatience)
	defer cancel()
	t, err := r.Session.activeTab(ctx)
	if err != nil || read(r.Session, r.Session.shownPrompt).Stops() {
		return page, all
	}
	j := &job{s: r.Session, tab: t}
	top, err := j.top(ctx)
	if err != nil {
		return page, all
	}
	page.URL = j.s.show(read(j.s, func() string { return t.url }), longestURL)
	for _, p := range j.placesFrom(ctx, top) {
		var did personDid
		if p.world().ask(ctx, "personDid", params{"reading": reading}, &did) != nil {
			continue
		}
		masked := func(target browser.Target) *browser.Target {
			j.operated(handle{place: p}, target)
			return new(j.result.Targets[len(j.result.Targets)-1])
		}
		for _, edit := range did.Edits {
			r.keep(action.Shown{URL: page.URL}, browser.Action{Verb: browser.Fill, Part: edit.Part, Value: j.s.secrets.MaskJSON(edit.Value)}, masked(edit.Target))
		}
		if did.Pressed != nil {
			all.Pressed = masked(*did.Pressed)
		}
		if did.Focused != nil {
			all.Focused = masked(*did.Focused)
		}
		page.Text += j.s.Mask(did.Text) + "\n"
	}
	return page, all
}

// reply keeps a person's answer to what the page asked outside itself: a dialog, a file chooser or a picker.
func (r *Recorder) reply(ctx context.Context, in live.Input, asked *live.Prompt) error {
	switch a := in.Answer; {
	case asked == nil || asked.ID != a.Prompt || !a.Accept:
	case asked.Kind == live.Confirm || asked.Kind == live.Question:
		r.keep(action.Shown{}, browser.Action{Verb: browser.DialogPolicy, Mode: "accept", PromptText: a.Value}, nil)
	case asked.Kind == live.ChooseFiles:
		r.keep(action.Shown{}, browser.Action{Verb: browser.Upload, FileIDs: a.FileIDs}, nil)
	case !asked.Stops():
		defer r.look(ctx, false)
	}
	return r.Session.Input(ctx, in)
}

func (r *Recorder) keep(shown action.Shown, a browser.Action, target *browser.Target) {
	shown.Typed, shown.Target = action.Seal(a), target
	r.Keep(shown)
}
