package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/event"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// notices are the events of one commit that a receiver is told of, and where they go.
type notices struct {
	// run is the id of a run, or with batch set of a batch.
	account, run string
	batch        bool
	url          *url.URL
	metadata     json.RawMessage
	events       []api.Event
	// An alert to people has a channel, and its own way to be sent. Mail has no url.
	channel string
	alert   func(context.Context) notice.Answer
}

// receiver names the lane that they wait in.
func (p notices) receiver() string {
	if p.url == nil {
		return notice.Mail
	}
	return egress.Address(p.url)
}

// noticesOf returns no events for a commit that owes no notice.
func (s *Sender) noticesOf(ctx context.Context, r eventlog.Record) (notices, error) {
	if streams.Parse(r.Subject).Kind == "batch" {
		return s.batchNoticesOf(ctx, r)
	}
	if !mayHoldNotice(r.Body) {
		return notices{}, nil
	}
	first, found, err := s.log.First(ctx, r.Subject)
	if err != nil || !found {
		return notices{}, err
	}
	opening, err := s.log.Decode(ctx, first)
	if err != nil || len(opening.Entries) == 0 {
		return notices{}, err
	}
	// The first fact of an erased run is its tombstone.
	created, _ := opening.Entries[0].Fact.(run.Created)
	if created.Request.WebhookURL == "" {
		return notices{}, nil
	}
	name := streams.Parse(r.Subject)
	p := notices{account: name.Account, run: name.ID, metadata: created.Request.Metadata}
	if p.url, err = url.Parse(created.Request.WebhookURL); err != nil {
		return notices{}, fault.New(fault.InvalidRequest, "webhook_url is not a URL")
	}
	commit, err := s.log.Decode(ctx, r)
	if err != nil {
		return notices{}, err
	}
	for i, stored := range commit.Facts {
		if !event.MappingOf(stored.Type).Notice {
			continue
		}
		e, err := event.Of(commit.Entries[i], stored.Data)
		if err != nil {
			return notices{}, err
		}
		p.events = append(p.events, e)
	}
	return p, nil
}

var noticed = event.NoticedFacts()

// mayHoldNotice spares most commits from being decoded. One whose facts are in a blob does not name their types.
func mayHoldNotice(body []byte) bool {
	return bytes.Contains(body, []byte(`"blob":`)) ||
		slices.ContainsFunc(noticed, func(factType string) bool { return bytes.Contains(body, []byte(factType)) })
}

// permanent reports whether trying again cannot help.
func permanent(err error) bool {
	return fault.Is(err, fault.HistoryBroken) || fault.Is(err, fault.InvalidRequest) || fault.Is(err, fault.NotFound)
}
