package browser

import (
	"encoding/json"
	"maps"
	"slices"
)

// MapText returns the action with a change made to each text in which {{name}}
// may stand. It leaves the steps of a for_each, which see other variables.
func (a Action) MapText(change func(text string, in Syntax) string) Action {
	for _, p := range params {
		if p.Name == "selector" {
			a.Locator = a.Locator.MapText(change)
		}
		if field := p.in(&a); p.syntax != 0 && !field.IsZero() {
			mapField(field.Addr().Interface(), p.syntax, change)
		}
	}
	return a
}

// mapField replaces a field, and leaves what it pointed to as it was.
func mapField(field any, syntax Syntax, change func(string, Syntax) string) {
	switch f := field.(type) {
	case *string:
		*f = change(*f, syntax)
	case *json.RawMessage:
		*f = json.RawMessage(change(string(*f), syntax))
	case *[]string:
		*f = slices.Clone(*f)
		for i, text := range *f {
			(*f)[i] = change(text, syntax)
		}
	case *[]Write:
		*f = slices.Clone(*f)
		for i, write := range *f {
			(*f)[i].URL = change(write.URL, syntax)
		}
	case **Locator:
		*f = new((*f).MapText(change))
	case **Spot:
		spot := **f
		spot.Locator = spot.MapText(change)
		*f = &spot
	}
}

// MapText returns the locator with a change made to each text in which {{name}} may stand.
func (l Locator) MapText(change func(text string, in Syntax) string) Locator {
	l.Selector, l.Frame = change(l.Selector, CSSText), change(l.Frame, CSSText)
	l.Name, l.Label, l.Text = change(l.Name, PlainText), change(l.Label, PlainText), change(l.Text, PlainText)
	l.Column, l.Caption = change(l.Column, PlainText), change(l.Caption, PlainText)
	if l.Row != nil {
		row := Row{}
		for _, column := range slices.Sorted(maps.Keys(*l.Row)) {
			row[column] = change((*l.Row)[column], PlainText)
		}
		l.Row = &row
	}
	if l.Or != nil {
		ways := slices.Clone(*l.Or)
		for i, way := range ways {
			ways[i] = way.MapText(change)
		}
		l.Or = &ways
	}
	return l
}

// AsStep is the script step that does what an action with control ids did,
// given the controls that it operated and the locator to use for each. It
// reports false if a control left no record. What the step types is as it was typed.
func (a Action) AsStep(operated []Target, locator func(Target) Locator) (Action, bool) {
	step, complete := Action{Verb: a.Verb}, true
	for _, p := range a.Verb.Spec().Fields(InScripts) {
		p.in(&step).Set(p.in(&a))
	}
	find := func(id string) Target {
		i := slices.IndexFunc(operated, func(t Target) bool { return t.ControlID == id })
		if i < 0 {
			complete = false
			return Target{}
		}
		return operated[i]
	}
	if id := a.ControlID(); id != "" || a.Verb == Extract {
		target := find(id)
		step.Locator, step.After, step.Before = locator(target), target.After, target.Before
		if a.Verb == Type {
			// Its text is what it types, so it cannot also find its control by one.
			complete, step.Text = complete && step.Text == "", a.Text
		}
	}
	if a.NextID != "" {
		step.Next = new(locator(find(a.NextID)))
	}
	for _, end := range []**Spot{&step.From, &step.To} {
		if *end != nil && (*end).TargetID != "" {
			*end = &Spot{Locator: locator(find((*end).TargetID))}
		}
	}
	return step, complete
}
