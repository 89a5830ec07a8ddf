package narrate

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// shapes are the types of a run's facts by their names, and those of a ledger that have the shape of one.
var shapes = func() map[string]reflect.Type {
	shapes := map[string]reflect.Type{
		action.Requested{}.Type():    reflect.TypeFor[run.ActionRequested](),
		action.Finished{}.Type():     reflect.TypeFor[run.ActionFinished](),
		action.WriteRefused{}.Type(): reflect.TypeFor[run.WriteRecorded](),
	}
	for _, f := range run.Facts() {
		shapes[f.Type()] = reflect.TypeOf(f)
	}
	return shapes
}()

// telling are the fields that say most about a fact that is not a run's, in the order that they read well.
var telling = []string{
	"id", "name", "label", "role", "purpose", "pool", "method", "url", "origin", "email", "host", "person", "approved_by", "address", "amount", "version",
	"separate_approver", "key", "state", "run_id", "event_type", "outcome", "status", "session_id", "reason", "failure", "error",
}

// Event tells the next of a subject's facts from its public form. One that is not a run's is told by its main fields.
func (n *Narrator) Event(e api.Event) Line {
	shape, known := shapes[e.Type]
	if !known {
		return Line{Detail: mainFields(e.Data)}
	}
	f := reflect.New(shape)
	_ = json.Unmarshal(e.Data, f.Interface()) // a newer server's event is told as far as it is understood
	kind, id, _ := strings.Cut(e.Actor, ":")
	told, _ := f.Elem().Interface().(fact.Fact)
	return n.Tell(fact.Entry{ID: e.ID, At: e.At, Actor: fact.Actor{Kind: kind, ID: id, Name: e.ActorName}, Fact: told})
}

func mainFields(data json.RawMessage) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(data, &fields) // what is no object has nothing to tell
	var words []string
	for _, name := range telling {
		if value, has := fields[name]; has {
			words = append(words, fmt.Sprintf("%s=%s", name, Readable(value)))
		}
	}
	return strings.Join(words, " ")
}

// Sealed reports whether the run's last action typed something that its public facts do not hold.
func (n *Narrator) Sealed() bool {
	_, masked := n.asked.Action.Masked()
	return masked && n.asked.Sealed == nil
}
