package audit

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// told gives each moment of a timeline its words, from its public data and that of the moments before it.
func told(timeline []Moment) []Moment {
	narrators := map[string]*narrate.Narrator{}
	for i, m := range timeline {
		if narrators[m.Subject] == nil {
			narrators[m.Subject] = &narrate.Narrator{}
		}
		line := narrators[m.Subject].Event(api.Event{ID: m.ID, Type: m.Type, At: m.At, Actor: m.Actor, ActorName: m.ActorName, Data: m.Data})
		timeline[i].Summary = line.Detail
	}
	return timeline
}

// tellRun is a run's timeline, and its story. With the master key, the words say what was typed, as the console's do.
func (a *Auditor) tellRun(ctx context.Context, id string, commits []commit) ([]Moment, []api.StoryStep) {
	timeline, story := told(moments(commits...)), narrate.Story{RunID: id}
	var entries []fact.Entry
	for _, c := range commits {
		decoded, err := a.store.Log.Decode(ctx, c.Record)
		if err != nil {
			decoded, _ = a.log.Decode(ctx, c.Record) // the caller has read it so
		}
		entries = append(entries, decoded.Entries...)
	}
	var narrator narrate.Narrator
	for i, e := range entries[:min(len(entries), len(timeline))] {
		if story.Apply(e); timeline[i].Type == e.Fact.Type() {
			if line := narrator.Tell(e); line.Detail != "" {
				timeline[i].Summary = line.Detail
			}
		}
	}
	return timeline, story.Steps
}

// Story tells a run with those before and after it. It ends at any that is erased.
func (a *Auditor) Story(ctx context.Context, id string) (steps []api.StoryStep, _ error) {
	export, err := a.Export(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, chapter := range export.Chapters {
		steps = append(steps, chapter.Story...)
	}
	for next := export.Run().ContinuedBy; next != ""; {
		chapter, _, err := a.chapter(ctx, next)
		if fault.Is(err, fault.RunErased) {
			break
		} else if err != nil {
			return nil, err
		}
		steps, next = append(steps, chapter.Story...), chapter.ContinuedBy
	}
	return steps, nil
}

// Name is what the export's people were called, by id. Someone who used the shared sign-in has only the id.
func (e *Export) Name(person string) string {
	for _, chapter := range e.Chapters {
		for _, m := range chapter.Events {
			if m.ActorName != "" && m.Actor == fact.Person(person).String() {
				return m.ActorName
			}
		}
	}
	return person
}

// Who is the moment's author for people: a person by name, and a service without its boot id.
func (m Moment) Who() string {
	if m.ActorName != "" {
		return m.ActorName
	}
	return Who(m.Actor)
}
