package run

import (
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Expand is a step with a request's variables in place, as script.Expand puts them.
func Expand(step browser.Action, variables api.Variables) browser.Action {
	step, _ = script.Expand(step, script.Scope{Variables: variables})
	return step
}

// Undefined lists the placeholders of a step that have no variable.
func Undefined(step browser.Action, variables api.Variables) []string {
	_, names := script.Expand(step, script.Scope{Variables: variables})
	return names
}
