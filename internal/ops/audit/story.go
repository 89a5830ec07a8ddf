package audit

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Moment is one fact of a timeline.
type Moment struct {
	// ID is the fact's position in its subject. In a run it is the event id.
	ID    int       `json:"id"`
	At    time.Time `json:"at"`
	Actor string    `json:"actor"`
	// ActorName is a person's name at the time.
	ActorName string          `json:"actor_name,omitempty"`
	Type      string          `json:"type"`
	Summary   string          `json:"summary"`
	Subject   string          `json:"subject"`
	Sequence  uint64          `json:"sequence"`
	Data      json.RawMessage `json:"data"`
}

func moments(commits ...commit) []Moment {
	timeline := []Moment{}
	for _, c := range commits {
		for i, f := range c.Facts {
			stamp := c.Stamp(f)
			timeline = append(timeline, Moment{
				ID: c.First + i, At: stamp.At, Actor: stamp.Actor.String(), ActorName: stamp.Actor.Name, Type: f.Type,
				Subject: c.Subject, Sequence: c.Seq, Data: f.Data,
			})
		}
	}
	return timeline
}

// interleave merges the timelines of several streams by time. Each keeps its own order, whatever the clocks said.
func interleave(timelines ...[]Moment) []Moment {
	merged := []Moment{}
	for {
		timelines = slices.DeleteFunc(timelines, func(t []Moment) bool { return len(t) == 0 })
		if len(timelines) == 0 {
			return merged
		}
		first := 0
		for i, t := range timelines {
			if t[0].At.Before(timelines[first][0].At) {
				first = i
			}
		}
		merged, timelines[first] = append(merged, timelines[first][0]), timelines[first][1:]
	}
}

// State is a run as it stood after an event.
type State struct {
	ID          string               `json:"id"`
	Account     string               `json:"account_id"`
	Event       int                  `json:"event_id"`
	At          time.Time            `json:"at"`
	Status      api.Status           `json:"status"`
	Runtime     api.Runtime          `json:"runtime"`
	Computer    string               `json:"computer_id"`
	Prompt      string               `json:"prompt,omitempty"`
	Preparation api.PreparationState `json:"preparation"`
	URL         string               `json:"url,omitempty"`
	Session     string               `json:"session_id,omitempty"`
	Controller  string               `json:"controlled_by,omitempty"`
	Previous    string               `json:"previous_run_id,omitempty"`
	ContinuedBy string               `json:"continued_by,omitempty"`
	Need        *api.Need            `json:"required_action,omitempty"`
	Result      *api.Result          `json:"result,omitempty"`
	Usage       api.Usage            `json:"usage"`
	// Held are the origins to which a write needs approval.
	Held   []string       `json:"held,omitempty"`
	Writes []action.Write `json:"writes"`
}

// subject reads and checks what is left of a subject.
func (a *Auditor) subject(ctx context.Context, name string) ([]commit, error) {
	records, err := a.log.Records(ctx, name)
	if err != nil {
		return nil, err
	}
	commits, err := a.examineAll(ctx, records)
	if err != nil {
		return nil, err
	}
	ch, purged := chains{}, a.purges()
	for _, c := range commits {
		if c.tombstone() {
			return []commit{c}, nil
		}
		if err := purged.believe(ctx, ch, c); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// believe is judge for a reader that stops at the first problem.
func (p *purges) believe(ctx context.Context, ch chains, c commit) error {
	problem, err := p.judge(ctx, ch, c)
	if problem != nil {
		return problem.fault()
	}
	return err
}

// story finds a run by its id alone, and reads its commits.
func (a *Auditor) story(ctx context.Context, id string) ([]commit, error) {
	missing := fault.New(fault.NotFound, "there is no run %q", id).Advise("Check the id, and RAM_DATA or RAM_NATS_URL.")
	if !streams.Token(id) {
		return nil, missing
	}
	commits, err := a.subject(ctx, streams.Run("*", id))
	switch {
	case err != nil:
		return nil, err
	case len(commits) == 0:
		return nil, missing
	case commits[0].tombstone():
		return nil, fault.New(fault.RunErased, "run %s was erased at %s by %s", id, commits[0].At.Format(time.RFC3339), commits[0].Actor).
			Advise("Only its tombstone is left.")
	}
	return commits, nil
}

// entries decodes commits into facts.
func (a *Auditor) entries(ctx context.Context, commits []commit) (entries []fact.Entry, err error) {
	for _, c := range commits {
		decoded, err := a.log.Decode(ctx, c.Record)
		if err != nil {
			return nil, err
		}
		entries = append(entries, decoded.Entries...)
	}
	return entries, nil
}

func stateAfter(subject string, entries []fact.Entry) State {
	name := streams.Parse(subject)
	r, writes := run.New(name.Account, name.ID), []action.Write{}
	places := map[int]int{}
	for _, e := range entries {
		r.Apply(e)
		if recorded, ok := e.Fact.(run.WriteRecorded); ok {
			if i, again := places[recorded.ID]; again {
				writes[i] = recorded.Write
			} else {
				places[recorded.ID], writes = len(writes), append(writes, recorded.Write)
			}
		}
	}
	return State{
		ID: r.ID, Account: r.Account, Event: r.LastEvent, At: r.UpdatedAt, Status: r.Status(),
		Runtime: r.Request.Runtime, Computer: r.Request.ComputerID, Prompt: r.Request.Prompt, Preparation: r.Preparation,
		URL: r.URL, Session: r.Session, Controller: r.Controller, Previous: r.Previous, ContinuedBy: r.ContinuedBy,
		Need: r.Need, Result: r.Result(), Usage: r.Usage, Held: r.Held, Writes: writes,
	}
}
