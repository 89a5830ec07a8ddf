// Package event maps a run's facts to its public events: those of the API, the webhooks and the feeds.
// A fact may change its name or its form, as long as its row here keeps the event as it was released.
package event

import (
	"cmp"
	"encoding/json"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Mapping says how one type of fact is shown. The zero Mapping shows it as it is stored, in the run's events alone.
type Mapping struct {
	// Type is the event's type, where that is not the fact's.
	Type string
	// Data gives the event's data, where that is not the fact's.
	Data func(fact.Fact) any
	// Intervention says that it is a pause, or what a person did about one. Notice says that a webhook is told of it.
	Intervention, Notice bool
}

// mappings has a row for each type of fact that needs more than the zero Mapping.
var mappings = map[string]Mapping{
	run.Paused{}.Type():             {Intervention: true, Notice: true},
	run.PreparationUnknown{}.Type(): {Intervention: true, Notice: true},
	run.Reconciled{}.Type():         {Intervention: true},
	run.ControlTaken{}.Type():       {Intervention: true},
	run.ControlReleased{}.Type():    {Intervention: true},
	run.ApprovalDecided{}.Type():    {Intervention: true},
	run.WriteSettled{}.Type():       {Intervention: true},
	run.Continued{}.Type():          {Intervention: true},
	run.Completed{}.Type():          {Notice: true},
	run.Failed{}.Type():             {Notice: true},
	run.Cancelled{}.Type():          {Notice: true},
}

// MappingOf is the mapping of a type of fact.
func MappingOf(factType string) Mapping { return mappings[factType] }

// Of is the event of a fact, given the JSON that the log holds of it. Its id is the fact's position in the run.
func Of(e fact.Entry, stored json.RawMessage) (api.Event, error) {
	return MappingOf(e.Fact.Type()).Event(e, stored)
}

// Event applies the mapping.
func (m Mapping) Event(e fact.Entry, stored json.RawMessage) (event api.Event, err error) {
	event = api.Event{ID: e.ID, Type: cmp.Or(m.Type, e.Fact.Type()), At: e.At, Actor: e.Actor.String(), ActorName: e.Actor.Name, Data: stored}
	if m.Data != nil {
		event.Data, err = json.Marshal(m.Data(e.Fact))
	}
	return event, err
}

// IsIntervention reports whether events of this type belong in the feed INTERVENTIONS.
func IsIntervention(eventType string) bool {
	for factType, m := range mappings {
		if m.Intervention && cmp.Or(m.Type, factType) == eventType {
			return true
		}
	}
	return false
}

// NoticedFacts lists the types of the facts that a webhook is told of.
func NoticedFacts() (types []string) {
	for factType, m := range mappings {
		if m.Notice {
			types = append(types, factType)
		}
	}
	return types
}
