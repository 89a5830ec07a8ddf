package narrate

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

// wording is a verb's words, before and after the fact. In each, @ stands for what it aims at.
type wording struct{ intent, done string }

var wordings = map[browser.Verb]wording{
	browser.Open:           {"open @", "Opened @"},
	browser.Create:         {"open @", "Opened @"},
	browser.Navigate:       {"open @", "Opened @"},
	browser.NewTab:         {"open @ in a new tab", "Opened @ in a new tab"},
	browser.Snapshot:       {"read the page", "Read the page"},
	browser.Screenshot:     {"look at the screen", "Looked at the screen"},
	browser.Back:           {"go back", "Went back"},
	browser.Forward:        {"go forward", "Went forward"},
	browser.Reload:         {"reload the page", "Reloaded the page"},
	browser.Wait:           {"wait for @", "Waited for @"},
	browser.Expect:         {"find @ as expected", "Checked @: as expected"},
	browser.DialogPolicy:   {"set how dialogs are answered", "Set how dialogs are answered"},
	browser.Evaluate:       {"run JavaScript in the page", "Ran JavaScript in the page"},
	browser.Click:          {"click @", "Clicked @"},
	browser.Follow:         {"click @", "Clicked @"},
	browser.Hover:          {"point at @", "Pointed at @"},
	browser.Drag:           {"drag @", "Dragged @"},
	browser.Scroll:         {"scroll @", "Scrolled @"},
	browser.Press:          {"press @", "Pressed @"},
	browser.Type:           {"type into @", "Typed into @"},
	browser.Fill:           {"fill @", "Filled @"},
	browser.FillForm:       {"fill the form", "Filled the form"},
	browser.Select:         {"choose in @", "Chose in @"},
	browser.Check:          {"set @", "Set @"},
	browser.FillCredential: {"fill @ from a stored credential", "Filled @ from a stored credential"},
	browser.Upload:         {"attach a file to @", "Attached a file to @"},
	browser.ReadFile:       {"read a file", "Read a file"},
	browser.Extract:        {"read @", "Read @"},
	browser.ExtractTable:   {"read the table @", "Read the table @"},
	"save_pdf":             {"save the page as a PDF", "Saved the page as a PDF"},
	browser.Tabs:           {"list the tabs", "Listed the tabs"},
	browser.SwitchTab:      {"switch to another tab", "Switched to another tab"},
	browser.CloseTab:       {"close a tab", "Closed a tab"},
	browser.GoogleRequest:  {"call Google at @", "Called Google at @"},
	browser.ForEach:        {"go through a list", "Went through a list"},
	browser.Sessions:       {"list the sessions", "Listed the sessions"},
	browser.SaveProfile:    {"save the logins", "Saved the logins"},
	browser.DeleteProfile:  {"delete saved logins", "Deleted saved logins"},
	browser.Takeover:       {"hand the browser to a person", "Handed the browser to a person"},
	browser.Close:          {"close the browser", "Closed the browser"},
}

// deed is an action, and what came of it.
type deed struct {
	browser.Action
	run.ActionFinished
}

func (d deed) words() wording {
	if w, known := wordings[d.Verb]; known {
		return w
	}
	return wording{"do " + cmp.Or(string(d.Verb), "a step"), "Did " + cmp.Or(string(d.Verb), "a step")}
}

func (d deed) intent() string { return strings.Replace(d.words().intent, "@", d.object(), 1) }

// Step tells a script's step that has yet to be done. Of what it types, it names only placeholders.
func Step(a browser.Action) string {
	d := deed{Action: a}
	words := d.intent()
	if a.Verb == browser.Expect {
		words = "check that the page has " + d.object()
		if a.State == "hidden" || a.State == "detached" {
			words = "check that the page lacks " + d.object()
		} else if !a.Located() {
			words = "check that the page is at " + a.URL
		}
	} else if a.Verb == browser.ForEach {
		words = "for each " + a.As + " in " + a.In
	} else if names := script.Placeholders(browser.Action{Verb: a.Verb, Value: a.Value}); len(names) > 0 {
		words += " with {{" + strings.Join(names, "}}, {{") + "}}"
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

// done is the sentences of an action that worked.
func (d deed) done() string {
	switch d.Verb {
	case browser.Open, browser.Create, browser.Navigate:
		return "Opened " + place(d.Answer)
	case browser.Fill, browser.Select, browser.Check, browser.Type, browser.FillForm:
		if len(d.Targets) > 0 {
			return d.filled()
		}
	case browser.FillCredential:
		return fmt.Sprintf("Filled %s with the %s of the credential %s.", d.object(), strings.Replace(d.Part, "totp", "two-step code", 1), quote(d.CredentialName()))
	case browser.Extract:
		return fmt.Sprintf("Read %s: %s.", d.object(), valueWords(d.Answer.Result))
	case browser.ExtractTable:
		if rows := []json.RawMessage{}; json.Unmarshal(d.Answer.Result, &rows) == nil {
			return fmt.Sprintf("Read the table %s: %s.", d.object(), Count(len(rows), "row"))
		}
	case browser.Click:
		if how := cmp.Or(map[string]string{"right": "Right", "middle": "Middle"}[d.Button], map[int]string{2: "Double", 3: "Triple"}[d.Count]); how != "" {
			return ended(how + "-clicked " + d.object())
		}
	default:
	}
	return ended(strings.Replace(d.words().done, "@", d.object(), 1))
}

// object is what an action aims at, in the page's own words if they are known.
func (d deed) object() string {
	var labels []string
	for _, t := range d.Targets {
		if t.Label != "" {
			labels = append(labels, t.Label)
		}
	}
	aim := d.Aim()
	named := cmp.Or(strings.Join(labels, " to "), aim.Caption, aim.Label, aim.Name, aim.Text, aim.Selector, aim.Role)
	switch {
	case d.Verb == browser.Extract || d.Verb == browser.ExtractTable:
		return cmp.Or(d.As, named, "the page")
	case d.Verb == browser.Press:
		key := d.Key
		if utf8.RuneCountInString(key) == 1 || key == browser.Mask || key == "" {
			key = "a key"
		}
		return strings.TrimSuffix(key+" in "+named, " in ")
	case d.Verb == browser.Wait && named == "":
		return map[bool]string{false: "a moment", true: "the downloads"}[d.Downloads]
	case named == "" && d.X != nil && d.Y != nil && d.Verb != browser.Scroll:
		return fmt.Sprintf("the point %.0f, %.0f", *d.X, *d.Y)
	}
	return cmp.Or(named, d.URL, d.ControlID(), "the page")
}

// filled tells of each control that took a value.
func (d deed) filled() string {
	var sentences []string
	for _, t := range d.Targets {
		label, value := cmp.Or(t.Label, t.Locator.Label, t.Locator.Name, d.Label, d.Selector, "a field"), d.valueOf(t)
		switch {
		case t.Kind == "check" && (value == "false" || d.Checked != nil && !*d.Checked):
			sentences = append(sentences, ended("Unticked "+label))
		case t.Kind == "check":
			sentences = append(sentences, ended("Ticked "+label))
		case t.Options != nil:
			sentences = append(sentences, ended(fmt.Sprintf("Chose %s in %s", quote(strings.Join(*t.Options, ", ")), label)))
		case t.Option != "":
			sentences = append(sentences, ended(fmt.Sprintf("Chose %s in %s", quote(t.Option), label)))
		case t.Secret || LooksSecret(label+" "+t.Locator.Selector+" "+d.Selector):
			sentences = append(sentences, ended("Typed a secret into "+label))
		case strings.Contains(value, browser.Mask):
			sentences = append(sentences, ended("Typed into "+label))
		case value == "":
			sentences = append(sentences, ended("Emptied "+label))
		default:
			sentences = append(sentences, ended(fmt.Sprintf("Typed %s into %s", quote(value), label)))
		}
	}
	return strings.Join(sentences, " ")
}

// valueOf is what a control was given. Where that is sealed, it is what the page then showed there, or else the mask.
func (d deed) valueOf(t browser.Target) string {
	given := d.Value
	if i := slices.IndexFunc(d.Fields, func(f browser.Field) bool { return f.ID == t.ControlID }); i >= 0 {
		given = d.Fields[i].Value
	}
	value := string(given)
	if _ = json.Unmarshal(given, &value); d.Verb == browser.Type { // what is no string stays as it is written
		value = d.Text
	}
	if value == browser.Mask && d.Answer.Page != nil && d.Verb != browser.Type {
		for _, c := range d.Answer.Page.Controls {
			if c.ID == t.ControlID && c.Label == t.Label && c.Value != "" {
				return c.Value
			}
		}
	}
	if len(given) == 0 && d.Verb != browser.Type {
		return browser.Mask
	}
	return value
}

func valueWords(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = Readable(value)
	}
	return quote(text)
}
