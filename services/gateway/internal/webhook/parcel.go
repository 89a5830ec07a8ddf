package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// noticed are the types of the events that a receiver is told of.
var noticed = []string{
	run.Paused{}.Type(), run.PreparationUnknown{}.Type(),
	run.Completed{}.Type(), run.Failed{}.Type(), run.Cancelled{}.Type(),
}

// parcel is the notices of one commit, and where they go.
type parcel struct {
	account, run string
	url          *url.URL
	metadata     json.RawMessage
	events       []api.Event
}

// pack returns a parcel with no events for a commit that owes no notice.
func (s *Sender) pack(ctx context.Context, r eventlog.Record) (parcel, error) {
	if !promising(r.Body) {
		return parcel{}, nil
	}
	first, found, err := s.log.First(ctx, r.Subject)
	if err != nil || !found {
		return parcel{}, err
	}
	opening, err := s.log.Decode(ctx, first)
	if err != nil || len(opening.Entries) == 0 {
		return parcel{}, err
	}
	// The first fact of an erased run is its tombstone.
	created, _ := opening.Entries[0].Fact.(run.Created)
	if created.Request.WebhookURL == "" {
		return parcel{}, nil
	}
	name := streams.Parse(r.Subject)
	p := parcel{account: name.Account, run: name.ID, metadata: created.Request.Metadata}
	if p.url, err = url.Parse(created.Request.WebhookURL); err != nil {
		return parcel{}, fault.New(fault.InvalidRequest, "webhook_url is not a URL")
	}
	commit, err := s.log.Decode(ctx, r)
	if err != nil {
		return parcel{}, err
	}
	for i, stored := range commit.Facts {
		if slices.Contains(noticed, stored.Type) {
			p.events = append(p.events, api.Event{ID: commit.First + i, Type: stored.Type, At: commit.At, Actor: commit.Actor.String(), Data: stored.Data})
		}
	}
	return p, nil
}

// promising spares most commits from being decoded. One whose facts are in a blob does not name their types.
func promising(body []byte) bool {
	return bytes.Contains(body, []byte(`"blob":`)) ||
		slices.ContainsFunc(noticed, func(eventType string) bool { return bytes.Contains(body, []byte(eventType)) })
}

// permanent reports whether trying again cannot help.
func permanent(err error) bool {
	return fault.Is(err, fault.HistoryBroken) || fault.Is(err, fault.InvalidRequest) || fault.Is(err, fault.NotFound)
}
