package browser

import (
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// Mask stands wherever a secret, or something that may be one, was.
const Mask = "••••••"

// Masked returns the action without anything that it would type, since nobody
// knows beforehand whether a field takes a password. It also reports whether
// there was any such thing. A field that is secret for every verb is masked
// also where the verb does not read it.
func (a Action) Masked() (Action, bool) {
	hidden := false
	hideJSON := func(v *json.RawMessage) {
		if s := string(*v); s != "" && s != "true" && s != "false" {
			*v, hidden = json.RawMessage(`"`+Mask+`"`), true
		}
	}
	for _, p := range slices.Concat(params, a.Verb.Spec().Params) {
		if !p.Secret {
			continue
		}
		switch field := p.in(&a).Addr().Interface().(type) {
		case *string:
			// The name of a key, such as Enter, types nothing.
			if *field != "" && (field != &a.Key || utf8.RuneCountInString(a.Key) == 1) {
				*field, hidden = Mask, true
			}
		case *json.RawMessage:
			hideJSON(field)
		case *Fields:
			*field = append(Fields(nil), *field...)
			for i := range *field {
				hideJSON(&(*field)[i].Value)
			}
		}
	}
	a.Steps = slices.Clone(a.Steps)
	for i, step := range a.Steps {
		masked, inner := step.Masked()
		a.Steps[i], hidden = masked, hidden || inner
	}
	return a, hidden
}
