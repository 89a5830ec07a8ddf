package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// maxAnswer is how much of a receiver's answer is read, so that its connection can serve again.
const maxAnswer = 64 << 10

type history = eventlog.Subject[*notice.History]

// deliver makes the attempts that are due, and returns when the next one is. That is zero once none is owed.
func (s *Sender) deliver(ctx context.Context, p notices) (next time.Time, err error) {
	h, err := eventlog.Load(ctx, s.log, streams.Notice(p.account, p.run), &notice.History{})
	if err != nil {
		return next, err
	}
	for _, event := range p.events {
		if err := s.attempt(ctx, h, p, event); err != nil {
			return next, err
		}
		if attempt, due := h.State.NextOn(p.channel, event.ID); attempt > 0 && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	return next, nil
}

func (s *Sender) attempt(ctx context.Context, h *history, p notices, event api.Event) error {
	secrets, err := s.secrets(ctx, p.account)
	if err != nil {
		return err
	}
	actor := s.node.Actor(presence.Gateway)
	var claim notice.Sending
	err = h.Decide(ctx, actor, func(known *notice.History) ([]fact.Fact, error) {
		claim = notice.Sending{}
		if attempt, due := known.NextOn(p.channel, event.ID); attempt > 0 && !due.After(time.Now()) {
			claim = notice.Sending{EventID: event.ID, EventType: event.Type, Attempt: attempt, Channel: p.channel}
			return fact.List(claim), nil
		}
		return nil, nil
	})
	if err != nil || claim.Attempt == 0 {
		return err
	}
	sent := claim.Conclude(s.post(ctx, p, event, secrets), time.Now())
	if sent.Outcome != notice.Delivered {
		defer s.logger.Warn("a notice was not taken", "run_id", p.run, "event", event.ID, "channel", p.channel, "attempt", sent.Attempt,
			"status", sent.Status, "error", sent.Error, "outcome", sent.Outcome)
	}
	return h.Decide(context.WithoutCancel(ctx), actor, func(known *notice.History) ([]fact.Fact, error) {
		if known.Erased {
			return nil, nil
		}
		return fact.List(sent), nil
	})
}

func (s *Sender) post(ctx context.Context, p notices, event api.Event, secrets []string) notice.Answer {
	ctx, cancel := context.WithTimeout(ctx, notice.Timeout)
	defer cancel()
	if p.alert != nil {
		return p.alert(ctx)
	}
	request, err := sign(ctx, p, event, secrets)
	if err != nil {
		return notice.Answer{Error: err.Error()}
	}
	return s.exchange(request)
}

func (s *Sender) exchange(request *http.Request) notice.Answer {
	response, err := s.client.Do(request)
	if err != nil {
		return notice.Answer{Error: explain(err)}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // the status alone decides
	answer := notice.Answer{Status: response.StatusCode}
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil {
		answer.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		answer.RetryAfter = time.Until(at)
	}
	return answer
}

func sign(ctx context.Context, p notices, event api.Event, secrets []string) (*http.Request, error) {
	body, err := json.Marshal(p.body(event))
	if err != nil {
		return nil, err
	}
	id, now := fmt.Sprintf("%s_%d", p.run, event.ID), time.Now()
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		if signatures[i], err = signer.Sign(id, now, body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "ramtrail/"+release.Version())
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// explain leaves the URL out, since its path or query may be a token.
func explain(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("no answer within %s", notice.Timeout)
	case errors.Is(err, context.Canceled):
		return "the gateway stopped before the answer came"
	}
	return fmt.Sprintf("%.300s", err)
}
