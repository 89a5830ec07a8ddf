package webhook

import (
	"bytes"
	"context"
	"net/url"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// batchNoticesOf is noticesOf for a commit of a batch. Its receiver is told of its end, and of a pause that nobody asked for.
func (s *Sender) batchNoticesOf(ctx context.Context, r eventlog.Record) (notices, error) {
	holds := func(text string) bool { return bytes.Contains(r.Body, []byte(text)) }
	if !holds(batch.Ended{}.Type()) && !holds(batch.Paused{}.Type()) && !holds(`"blob":`) {
		return notices{}, nil
	}
	opening, err := s.log.Next(ctx, r.Subject, eventlog.Head{})
	if err != nil {
		return notices{}, err
	}
	created, _ := opening.Entries[0].Fact.(batch.Created)
	if created.WebhookURL == "" {
		return notices{}, nil
	}
	name := streams.Parse(r.Subject)
	p := notices{account: name.Account, run: name.ID, batch: true, metadata: created.Run.Metadata}
	if p.url, err = url.Parse(created.WebhookURL); err != nil {
		return notices{}, fault.New(fault.InvalidRequest, "webhook_url is not a URL")
	}
	commit, err := s.log.Decode(ctx, r)
	for i, e := range commit.Entries {
		paused, pauses := e.Fact.(batch.Paused)
		if _, ends := e.Fact.(batch.Ended); ends || (pauses && paused.Reason != api.ReasonRequested) {
			p.events = append(p.events, api.Event{ID: e.ID, Type: e.Fact.Type(), At: e.At, Actor: e.Actor.String(), Data: commit.Facts[i].Data})
		}
	}
	return p, err
}

// body is what the receiver is sent of an event.
func (p notices) body(event api.Event) any {
	if p.batch {
		return api.BatchNotice{BatchID: p.run, Event: event, Metadata: p.metadata}
	}
	return api.Notice{RunID: p.run, Event: event, Metadata: p.metadata}
}
