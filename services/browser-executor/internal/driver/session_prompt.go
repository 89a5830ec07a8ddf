package driver

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	// pickerPatience bounds the question whether an input opened a picker, which a busy page may not answer.
	pickerPatience = time.Second
	mostChosen     = 100
)

// Attendant is what a session needs to take the answers of the person in control.
type Attendant struct {
	// File gives one of the account's files.
	File func(id string) (File, error)
	// Login has the gate answer an origin's challenge.
	Login func(origin, username, password string)
}

// prompts is what a session asks of the person in control. The session's lock guards it.
type prompts struct {
	// attendant is nil while nobody is in control.
	attendant *Attendant
	open      *prompt
	count     int
	// interrupt ends the input that is being passed on, whose reply a dialog holds back.
	interrupt context.CancelFunc
	// challenger is the origin whose page has last asked for a login that nobody had.
	challenger string
}

type prompt struct {
	live.Prompt
	answer func(context.Context, live.Answer) error
}

// Attend says that a person is in control from now on, or with nil that nobody is. What is still open is then declined.
func (s *Session) Attend(a *Attendant) {
	// A person may leave a key or a button down.
	s.update(func() { s.prompts.attendant, s.traces.lasting = a, s.traces.lasting || a != nil })
	if a == nil {
		s.decline()
	} else if origin := read(s, func() string { return s.prompts.challenger }); origin != "" {
		s.Challenged(origin)
	}
}

// askPerson shows a prompt to the person in control, and reports whether it could.
func (s *Session) askPerson(p live.Prompt, answer func(context.Context, live.Answer) error) (asked bool) {
	s.update(func() {
		all := &s.prompts
		if asked = all.attendant != nil && !s.shownPrompt().Stops(); asked {
			all.count++
			p.ID = all.count
			if all.open = (&prompt{p, answer}); p.Stops() && all.interrupt != nil {
				all.interrupt()
			}
		}
	})
	return asked
}

// shownPrompt needs the session's lock.
func (s *Session) shownPrompt() *live.Prompt {
	if s.prompts.open == nil {
		return nil
	}
	return &s.prompts.open.Prompt
}

func (s *Session) answerPrompt(ctx context.Context, a live.Answer) error {
	var open *prompt
	s.update(func() {
		if p := s.prompts.open; p != nil && p.ID == a.Prompt {
			open, s.prompts.open = p, nil
		}
	})
	if open == nil {
		return fault.New(fault.Conflict, "that prompt is no longer open")
	}
	return open.answer(ctx, a)
}

// decline closes the open prompt, if there is one, with a no. That waits for nothing.
func (s *Session) decline() {
	if open := read(s, s.shownPrompt); open != nil {
		_ = s.answerPrompt(s.life, live.Answer{Prompt: open.ID}) // It may have been answered meanwhile.
	}
}

// askDialog leaves a dialog to the person in control, and reports whether there is one.
func (s *Session) askDialog(d playwright.Dialog) bool {
	shown := live.Prompt{Kind: live.PromptKind(d.Type()), Message: s.show(d.Message(), longestDialog), Value: d.DefaultValue()}
	return s.askPerson(shown, func(_ context.Context, a live.Answer) error {
		s.update(func() { s.lastDialog = &browser.Dialog{Type: d.Type(), Message: d.Message(), Accepted: a.Accept} })
		go func() {
			// Either fails only when the page has gone, and its dialog with it.
			if a.Accept {
				_ = d.Accept(a.Value)
			} else {
				_ = d.Dismiss()
			}
		}()
		return nil
	})
}

// catchChoosers has each of the tab's processes tell of a file chooser, in place of opening one.
func (t *tab) catchChoosers() {
	for _, w := range t.allWorlds() {
		if w.frame == t.mainFrame || w.cdp != t.cdp {
			w.cdp.Start("Page.setInterceptFileChooserDialog", params{"enabled": true})
		}
	}
}

func (t *tab) allWorlds() []*world {
	return read(t.s, func() []*world { return slices.Collect(maps.Values(t.worlds)) })
}

func (t *tab) askFiles(chooser fileChooser) {
	shown := live.Prompt{Kind: live.ChooseFiles, Multiple: chooser.Mode == "selectMultiple"}
	t.s.askPerson(shown, func(ctx context.Context, a live.Answer) error {
		attendant := read(t.s, func() *Attendant { return t.s.prompts.attendant })
		if !a.Accept || attendant == nil || len(a.FileIDs) == 0 || len(a.FileIDs) > mostChosen {
			return nil
		}
		var paths []string
		for _, id := range a.FileIDs {
			file, err := attendant.File(id)
			if err != nil {
				return err
			}
			path, err := t.s.stage(file)
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		return devtools.Send(ctx, t.life, chooser.cdp, "DOM.setFileInputFiles", params{"backendNodeId": chooser.BackendNodeID, "files": paths}, nil)
	})
}

// askPicker looks whether an input has opened a select's list or a date's picker. It closes that, and asks the person itself.
func (t *tab) askPicker(ctx context.Context, in live.Input) {
	by := ""
	if in.Kind == live.MouseUp && in.Button != "right" {
		by = "click"
	} else if in.Key == " " || in.Key == "F4" || in.Modifiers&altKey != 0 {
		by = "key"
	}
	ctx, cancel := context.WithTimeout(ctx, pickerPatience)
	defer cancel()
	for _, w := range t.allWorlds() {
		var found struct {
			live.Prompt
			Open bool
		}
		if w.hung.Load() || w.call(ctx, "openPicker", by, &found) != nil || found.Kind == "" {
			continue
		}
		if found.Open {
			// The popup takes this key, and the page does not hear of it.
			_ = t.send(ctx, "Input.dispatchKeyEvent", keyEvent(live.Input{Kind: live.KeyDown, Key: "Escape", Code: "Escape"}), nil)
		}
		t.s.askPerson(found.Prompt, func(ctx context.Context, a live.Answer) error {
			if !a.Accept {
				return nil
			}
			return w.call(ctx, "pickValue", a.Value, nil)
		})
		return
	}
}

// Challenged says that an origin's page asks for a login that the gate does not have. Whoever is or comes in control is asked for it.
func (s *Session) Challenged(origin string) {
	s.update(func() { s.prompts.challenger = origin })
	s.askPerson(live.Prompt{Kind: live.Login, Message: origin}, func(ctx context.Context, a live.Answer) error {
		var attendant *Attendant
		s.update(func() { attendant, s.prompts.challenger = s.prompts.attendant, "" })
		if !a.Accept || attendant == nil {
			return nil
		}
		attendant.Login(origin, a.Username, a.Value)
		t, err := s.activeTab(ctx)
		if err != nil {
			return err
		}
		return t.send(ctx, "Page.reload", nil, nil)
	})
}
