package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// translate adds the step that does what an agent's action did. One that only looked needs none.
func (d *draft) translate(asked browser.Action, f run.ActionFinished) {
	if asked.Verb.Spec().Looks {
		d.readFile = d.readFile || asked.Verb == browser.ReadFile
		return
	}
	if asked.Verb == browser.Follow {
		asked.Verb = browser.Click
	}
	var target browser.Target
	if len(f.Targets) > 0 {
		target = f.Targets[0]
	}
	a, complete := d.literalAction(asked).AsStep(f.Targets, func(t browser.Target) browser.Locator {
		if asked.As != "" {
			t.Kind = "" // It is read, and not operated.
		}
		return d.values.locator(t)
	})
	if !complete {
		d.gap(fmt.Sprintf("A %s at %s left no record of its control. No step repeats it.", asked.Verb, d.page.url))
		return
	}
	if a.X != nil && a.Verb != browser.Scroll && target.Locator.Located() && !byPosition(browser.Action{Locator: target.Locator}) {
		a.Locator, a.X, a.Y = d.values.locator(target), nil, nil
	}
	a.After, a.Before = d.values.words(a.After), d.values.words(a.Before)
	d.makeVariables(&a, asked, target)
	if a.Verb == browser.FillCredential {
		d.signIn.fill(len(d.steps), a, target.Label)
	}
	s := d.add(a, target)
	if s.value = f.Answer.Result; f.Answer.Page != nil && f.Answer.Page.LastDialog != nil {
		s.void = !f.Answer.Page.LastDialog.Accepted && f.Answer.Page.LastDialog.Type != "alert"
	}
}

// literalAction keeps a model's words from being taken for placeholders. What it types becomes a variable instead.
func (d *draft) literalAction(asked browser.Action) browser.Action {
	asked.URL, asked.Credential, asked.Name = d.values.literal(asked.URL), d.values.literal(asked.CredentialName()), ""
	if asked.Body != nil {
		asked.Body = json.RawMessage(d.values.literal(string(asked.Body)))
	}
	return asked
}

// makeVariables gives a variable to each thing that a step types, attaches or was told by its goal.
func (d *draft) makeVariables(a *browser.Action, asked browser.Action, target browser.Target) {
	switch a.Verb {
	case browser.Navigate:
		a.URL = d.values.address(a.URL)
	case browser.Press:
		a.Key = d.key(asked.Key, target)
	case browser.Type:
		a.Text = d.values.declare(fieldName(target), asked.Text, !target.Secret)
	case browser.Wait:
		// A model waits for words that it guesses, and goes on either way.
		a.Text, a.Optional = d.values.words(a.Text), a.Text != ""
	case browser.Scroll:
		if byPosition(*a) {
			a.Locator = browser.Locator{}
		}
	case browser.Upload:
		d.attach(a, target)
	case browser.DialogPolicy:
		a.Mode, a.DialogMode, a.PromptText = asked.Dialogs(), "", d.promptText(asked.PromptText)
	case browser.FillCredential:
		if a.Role == "" {
			a.Name, a.Credential = a.Credential, ""
		}
	}
}

func (d *draft) attach(a *browser.Action, target browser.Target) {
	files := slices.Clone(a.Files())
	for i, id := range files {
		if id == d.lastDownload || id == browser.LastDownload {
			files[i], d.lastDownload = browser.LastDownload, ""
			continue
		}
		if d.downloads[id] {
			d.gap("An upload attached a file that the run had downloaded. The steps attach that same file, and not the one that they download.")
		}
		files[i] = d.values.declare(cmp.Or(target.Label, "file"), id, true)
	}
	if a.FileID, a.FileIDs = "", files; len(files) == 1 {
		a.FileID, a.FileIDs = files[0], nil
	}
}

// fillForm adds a step for each field that took its value, even if a later one did not.
func (d *draft) fillForm(fields browser.Fields, f run.ActionFinished) {
	for _, field := range fields {
		i := slices.IndexFunc(f.Targets, func(t browser.Target) bool { return t.ControlID == field.ID })
		if i >= 0 && slices.Contains(f.Answer.Applied, field.ID) {
			d.fill(f.Targets[i], field.Value)
		}
	}
}

func (d *draft) fill(target browser.Target, value json.RawMessage) {
	a := browser.Action{Verb: browser.Fill, Locator: d.values.locator(target), Value: value}
	label := fieldName(target)
	text, isText := textOf(value)
	switch {
	case target.Options != nil && (!isText || len(*target.Options) > 1):
		a.Verb, a.Value = browser.Select, json.RawMessage(d.values.literal(string(encode(*target.Options))))
	case !isText:
		a.Verb, a.Value, a.Checked = browser.Check, nil, new(text == "true")
	case target.Kind == "select":
		a.Verb, a.Value = browser.Select, quoted(d.values.declare(label, cmp.Or(target.Option, text), true))
	case text != "":
		a.Value = quoted(d.values.declare(label, cmp.Or(target.Option, text), !target.Secret))
	}
	if target.Secret && d.signIn.walled {
		d.signIn.fill(len(d.steps), browser.Action{Locator: a.Locator, Part: "password"}, target.Label)
	}
	d.add(a, target)
}

// fieldName is what a field's variable is named after. One with no label of its own is known by its row.
func fieldName(t browser.Target) string {
	switch l := t.Locator; {
	case l.Label+l.Name+l.Caption != "" || t.Secret:
	case l.Row != nil && t.Record != nil && len(t.Record.Cells) > 0:
		return t.Record.Cells[0].Text
	case t.Label == "" || strings.Contains(t.Label, "-"):
		return "text" // Its label is only its classes.
	}
	return t.Label
}

// key is what a press sends. A character that goes to a password field is part of the password.
func (d *draft) key(key string, target browser.Target) string {
	if target.Secret && utf8.RuneCountInString(key) == 1 {
		return d.values.declare("key", key, false)
	}
	return key
}

func (d *draft) promptText(text string) string {
	if text == "" {
		return ""
	}
	return d.values.declare("prompt", text, true)
}

// byPosition reports whether a step knows an element only by its place.
func byPosition(a browser.Action) bool {
	return slices.ContainsFunc(script.Locators(&a), func(l *browser.Locator) bool { return strings.Contains(l.Selector, ":nth-child(") })
}

// textOf is the text that a value types. Anything else, such as true or a list of options, is given as its JSON.
func textOf(value json.RawMessage) (text string, isText bool) {
	if json.Unmarshal(value, &text) == nil {
		return text, true
	}
	return string(value), json.Unmarshal(value, new(json.Number)) == nil
}

func quoted(placeholder string) json.RawMessage { return json.RawMessage(`"` + placeholder + `"`) }
