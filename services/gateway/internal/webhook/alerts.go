package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/mailer"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// alertLife is how long after a pause people are still told of it.
const alertLife = 24 * time.Hour

// Alerts is what a sender needs to tell people of pauses.
type Alerts struct {
	Account   func(ctx context.Context, id string) (*account.Account, error)
	PublicURL string
	// Mailer is nil where no mail is sent.
	Mailer *mailer.Mailer
}

// alertsOf returns the messages that a commit owes to people: one for the account's chat, and a mail for each who can act.
func (s *Sender) alertsOf(ctx context.Context, r eventlog.Record) (alerts []notices, _ error) {
	mayPause := func(mark string) bool { return bytes.Contains(r.Body, []byte(mark)) }
	if s.Alerts.Account == nil || streams.Parse(r.Subject).Stream() != streams.Runs ||
		(!mayPause(`"blob":`) && !mayPause(run.Paused{}.Type()) && !mayPause(run.PreparationUnknown{}.Type())) {
		return nil, nil
	}
	name := streams.Parse(r.Subject)
	a, err := s.Alerts.Account(ctx, name.Account)
	if err != nil || (a.ChatWebhook == "" && s.Alerts.Mailer == nil) {
		return nil, err
	}
	event, need, err := s.openPause(ctx, r)
	if err != nil || event.ID == 0 {
		return nil, err
	}
	alert := notice.AlertOf(a.Name, need, s.Alerts.PublicURL+"/console/runs/"+name.ID+"/intervention")
	add := func(channel string, to *url.URL, send func(context.Context) notice.Answer) {
		alerts = append(alerts, notices{account: name.Account, run: name.ID, channel: channel, url: to, events: []api.Event{event}, alert: send})
	}
	if chat, err := url.Parse(a.ChatWebhook); err == nil && a.ChatWebhook != "" {
		add(notice.Chat, chat, func(ctx context.Context) notice.Answer { return s.chat(ctx, a.ChatWebhook, alert) })
	}
	if s.Alerts.Mailer == nil {
		return alerts, nil
	}
	for _, p := range notice.Recipients(a, need) {
		add(notice.Mail+p.ID, nil, func(ctx context.Context) notice.Answer {
			err := s.Alerts.Mailer.Send(ctx, fmt.Sprintf("%s.%d.%s", name.ID, event.ID, p.ID), p.Email, alert.Subject, alert.MailText())
			if err != nil {
				return notice.Answer{Error: explain(err), Final: mailer.Refused(err)}
			}
			return notice.Answer{Status: http.StatusOK}
		})
	}
	return alerts, nil
}

// openPause is the commit's pause, if it has one that nobody has come to yet. Otherwise the event's id is 0.
func (s *Sender) openPause(ctx context.Context, r eventlog.Record) (event api.Event, need api.Need, _ error) {
	commit, err := s.log.Decode(ctx, r)
	if err != nil || time.Since(commit.At) > alertLife {
		return event, need, err
	}
	for _, e := range commit.Entries {
		switch f := e.Fact.(type) {
		case run.Paused:
			event, need = api.Event{ID: e.ID, Type: f.Type()}, f.Need
		case run.PreparationUnknown:
			event = api.Event{ID: e.ID, Type: f.Type()}
		}
	}
	if event.ID == 0 || need.Reason == api.ReasonControlTaken || need.Reason == api.ReasonSignInTurn {
		return api.Event{}, need, nil
	}
	name := streams.Parse(r.Subject)
	now, err := eventlog.Load(ctx, s.log, r.Subject, run.New(name.Account, name.ID))
	if err != nil || now.State.Ended() || !now.State.Stopped() || now.State.Decision != nil || now.State.Request.Record {
		return api.Event{}, need, err
	}
	return event, need, nil
}

func (s *Sender) chat(ctx context.Context, address string, alert notice.Alert) notice.Answer {
	body, _ := json.Marshal(map[string]string{"text": alert.ChatText()}) // it is one string
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return notice.Answer{Error: explain(err), Final: true}
	}
	request.Header.Set("Content-Type", "application/json")
	return s.exchange(request)
}
