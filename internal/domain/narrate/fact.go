package narrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/run"
)

// asEvent maps the facts of a ledger to the events of a run that have their shape.
var asEvent = map[string]string{
	action.Requested{}.Type():    run.ActionRequested{}.Type(),
	action.Finished{}.Type():     run.ActionFinished{}.Type(),
	action.WriteSent{}.Type():    run.WriteRecorded{}.Type(),
	action.WriteRefused{}.Type(): run.WriteRecorded{}.Type(),
}

// telling are the fields that say most about a fact with no teller, in the order that they read well.
var telling = []string{"id", "name", "label", "purpose", "origin", "email", "person", "address", "amount", "run_id", "event_type", "outcome", "status", "session_id", "reason", "failure", "error"}

// Fact is the detail of a fact of any stream, from its type and its public data.
func Fact(factType string, data json.RawMessage) string {
	if tell, known := tellers[cmp.Or(asEvent[factType], factType)]; known {
		return tell(data).Detail
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(data, &fields) // what is no object has nothing to tell
	var words []string
	for _, name := range telling {
		if value, has := fields[name]; has {
			words = append(words, fmt.Sprintf("%s=%s", name, value))
		}
	}
	return strings.Join(words, " ")
}
