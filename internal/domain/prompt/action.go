package prompt

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// actionOf is the browser action that a call asks for, given arguments that fit its tool.
func actionOf(spec browser.Spec, given map[string]json.RawMessage, request api.RunRequest) (*browser.Action, error) {
	for _, p := range spec.Params {
		if value, ok := given[p.ToolName]; ok {
			delete(given, p.ToolName)
			given[p.Name] = value
		}
	}
	a := browser.Action{Verb: spec.Verb}
	if err := decodeArguments(given, &a); err != nil {
		return nil, err
	}
	a.URL, a.MaxChars = strings.TrimSpace(a.URL), min(a.MaxChars, mostChars)
	fillPlaceholders(&a, request)
	if refusal, ok := errors.AsType[*fault.Error](a.ValidateCall()); ok {
		return nil, errors.New(refusal.Message)
	}
	return &a, nil
}

// fillPlaceholders makes numbers text, and fills in the placeholders of a script that the agent has taken over.
func fillPlaceholders(a *browser.Action, request api.RunRequest) {
	_, values := withPlaceholders(request)
	for i, f := range a.Fields {
		if first := f.Value[0]; first == '-' || (first >= '0' && first <= '9') {
			f.Value = json.RawMessage(`"` + string(f.Value) + `"`)
		}
		a.Fields[i].Value = run.Expand(browser.Action{Value: f.Value}, values).Value
	}
	if a.Verb == browser.Type {
		a.Text = run.Expand(browser.Action{Locator: browser.Locator{Text: a.Text}}, values).Text
	}
}
