package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// translate adds the step that does what an agent's action did. One that only looked needs none.
func (d *draft) translate(asked browser.Action, f run.ActionFinished) {
	step := browser.Action{Verb: asked.Verb}
	var target browser.Target
	if asked.ControlID() != "" {
		if len(f.Targets) == 0 {
			d.gap(fmt.Sprintf("A %s at %s left no record of its control. No step repeats it.", asked.Verb, d.url))
			return
		}
		target = f.Targets[0]
		step.Locator = d.values.locator(target)
	}
	switch asked.Verb {
	case browser.Snapshot, browser.Screenshot:
		return
	case browser.Press:
		step.Key = d.key(asked.Key, target)
	case browser.Upload:
		step.FileID = d.values.declare(cmp.Or(target.Label, "file"), asked.FileID, true)
	case browser.DialogPolicy:
		step.Mode, step.PromptText = asked.Dialogs(), d.promptText(asked.PromptText)
	case browser.FillCredential:
		step.Part, step.Credential = asked.Part, d.values.literal(asked.CredentialName())
		if step.Role == "" {
			step.Name, step.Credential = step.Credential, ""
		}
		d.signIn.fill(len(d.steps), step, target.Label)
	default:
		step.URL, step.TabID, step.X, step.Y, step.Method = d.values.literal(asked.URL), asked.TabID, asked.X, asked.Y, asked.Method
		if asked.Body != nil {
			step.Body = json.RawMessage(d.values.literal(string(asked.Body)))
		}
	}
	d.steps = append(d.steps, step)
}

// fillForm adds a step for each field that took its value, even if a later one did not.
func (d *draft) fillForm(fields browser.Fields, f run.ActionFinished) {
	for _, field := range fields {
		i := slices.IndexFunc(f.Targets, func(t browser.Target) bool { return t.ControlID == field.ID })
		if i < 0 || !slices.Contains(f.Answer.Applied, field.ID) {
			continue
		}
		target := f.Targets[i]
		step := browser.Action{Verb: browser.Fill, Locator: d.values.locator(target), Value: field.Value}
		text, isText := textOf(field.Value)
		switch {
		case !isText:
			step.Verb, step.Value, step.Checked = browser.Check, nil, new(text == "true")
		case target.Kind == "select":
			step.Verb, step.Value = browser.Select, quoted(d.values.declare(target.Label, cmp.Or(target.Option, text), true))
		case text != "":
			step.Value = quoted(d.values.declare(target.Label, cmp.Or(target.Option, text), !target.Secret))
		}
		d.steps = append(d.steps, step)
	}
}

// keep adds a script's own step as it was written, with what it types as a variable.
func (d *draft) keep(step browser.Action, f run.ActionFinished) {
	if step.Verb == browser.Evaluate {
		d.gap(fmt.Sprintf("Step %d of the script is an evaluate. Its expression may hold a password, so copy it from the script.", f.Step))
		return
	}
	// A step that was skipped never met its field, which may take a password.
	target := browser.Target{Secret: step.Verb != browser.Select, Label: cmp.Or(step.Label, step.Name)}
	if len(f.Targets) > 0 {
		target = f.Targets[0]
	}
	shown := step
	if target.Secret {
		shown.Value, shown.Key = nil, ""
	}
	d.values.clear(shown)
	written := len(run.Undefined(browser.Action{Value: step.Value}, nil)) > 0
	text, isText := textOf(step.Value)
	switch {
	case isText && text != "" && !written:
		step.Value = quoted(d.values.declare(target.Label, text, !target.Secret))
	case target.Secret && written && !onlyPlaceholder.MatchString(text):
		step.Value = quoted(d.values.declare(target.Label, text, false))
	}
	step.Key = d.key(step.Key, target)
	if len(run.Undefined(browser.Action{PromptText: step.PromptText}, nil)) == 0 {
		step.PromptText = d.promptText(step.PromptText)
	}
	d.steps = append(d.steps, step)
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

// textOf is the text that a value types. Anything else, such as true or a list of options, is given as its JSON.
func textOf(value json.RawMessage) (text string, isText bool) {
	if json.Unmarshal(value, &text) == nil {
		return text, true
	}
	return string(value), json.Unmarshal(value, new(json.Number)) == nil
}

func quoted(placeholder string) json.RawMessage { return json.RawMessage(`"` + placeholder + `"`) }
