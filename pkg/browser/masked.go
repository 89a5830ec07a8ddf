package browser

import (
	"encoding/json"
	"unicode/utf8"
)

// Mask stands wherever a secret, or something that may be one, was.
const Mask = "••••••"

// Masked returns the action without anything that it would type, since nobody
// knows beforehand whether a field takes a password. It also reports whether
// there was any such thing.
func (a Action) Masked() (Action, bool) {
	hidden := false
	hide := func(s *string) {
		if *s != "" {
			*s, hidden = Mask, true
		}
	}
	hideJSON := func(v *json.RawMessage) {
		if s := string(*v); s != "" && s != "true" && s != "false" {
			*v, hidden = json.RawMessage(`"`+Mask+`"`), true
		}
	}
	a.Fields = append(Fields(nil), a.Fields...)
	for i := range a.Fields {
		hideJSON(&a.Fields[i].Value)
	}
	hideJSON(&a.Value)
	hide(&a.PromptText)
	hide(&a.Expression)
	if utf8.RuneCountInString(a.Key) == 1 {
		hide(&a.Key)
	}
	return a, hidden
}
