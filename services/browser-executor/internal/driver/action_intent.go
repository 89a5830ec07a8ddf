package driver

import (
	"crypto/sha256"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const longestFormValue = 2000

// facts are what page/input/intent.js saw of a control that is about to be operated.
type facts struct {
	Origin, Control string
	// Shown is the control's own text, where its name says something else.
	Shown string
	// Totals are the page's lines that state a sum. They are read only for a payment.
	Totals string
	// Row is the text of the control's table row or list item; Question, that of its dialog.
	Row, Question string
	// Activates is false for input that only moves the focus or types.
	Activates bool
	// InField says that Enter is pressed in a field that has no submit button.
	InField bool
	Submits bool
	// Place says that the control only leads to a part of the page, as a tab or a menu's button does; Menu, that it is in a menu.
	Place, Menu bool
	// Choice says that the control is the option which Fields has as its one value.
	Choice bool
	// Around is the page's title, path and heading.
	Around string
	// Link says that the control is a plain link to another page.
	Link           bool
	Action, Method string
	// CardFrame says that the form holds a payment provider's frame.
	CardFrame bool
	Fields    []fieldFacts
}

type fieldFacts struct {
	Label, Value string
	// Hints are the field's name, id, autocomplete and type.
	Hints      string
	Name, Kind string
	// Vault says that it was filled from a stored credential.
	Secret, Password, Vault, Long bool
}

// intent holds nothing that changes by itself, such as a hidden token: a
// person's yes is bound to its hash.
func (f facts) intent(effect browser.Effect, mask func(string) string) policy.Control {
	intent := policy.Control{
		Intent:  browser.Intent{Origin: f.Origin, Control: clip(mask(f.Control), longestLabel), Effect: effect},
		Submits: f.Submits && f.Activates, Link: f.Link, Choice: f.Choice, SignsIn: f.signsIn(), Typed: map[string]string{},
		InDialog: f.Question != "" || f.Menu, Assents: f.Activates && assent.MatchString(plain(f.Control)),
		Declines: f.Question != "" && dissent.MatchString(plain(f.Control)),
	}
	if f.Row != "" {
		intent.Form = append(intent.Form, browser.FormValue{Label: "In the row", Value: clip(mask(f.Row), longestLabel)})
	}
	if f.Totals != "" {
		intent.Form = append(intent.Form, browser.FormValue{Label: "On the page", Value: clip(mask(f.Totals), longestFormValue)})
	}
	for _, field := range f.Fields {
		if field.Kind == "text" {
			intent.Typed[field.Name] = field.Value
		}
		value := mask(field.Value)
		if field.Secret && value != "" {
			value = browser.Mask
		}
		// The digest keeps a change beyond the cut from passing under an earlier yes.
		if short := clip(value, longestFormValue); short != value {
			value = fmt.Sprintf("%s (%.8x)", short, sha256.Sum256([]byte(value)))
		}
		intent.Form = append(intent.Form, browser.FormValue{Label: clip(mask(field.Label), longestLabel), Value: value})
	}
	return intent
}
