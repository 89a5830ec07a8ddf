// Package webhook tells a run's webhook_url of its pauses and its ending, and a batch's likewise. It tells people of pauses too.
//
// All gateways share one durable consumer of RUNS and one of the batches, and a commit stays
// unacknowledged while one of its notices is owed. The consumer only wakes
// them: what was sent and what is due is read from the run's notice subject, so
// a commit that comes twice, or a consumer that is made anew, repeats nothing.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	consumerName = "webhooks"
	// ackWait is how long the commits that a dead gateway had taken stay with it.
	ackWait = 10 * time.Second
	// setback is the pause after a fault of our own, such as an unreachable log.
	setback = 2 * time.Second
	// grace is how long attempts in flight may delay a shutdown.
	grace = 2 * time.Second
	// fillEvery is how often lanes with room are looked for.
	fillEvery = time.Second
)

// Secrets returns the secrets that an account's notices are signed with.
type Secrets func(ctx context.Context, account string) ([]string, error)

// Sender delivers notices.
type Sender struct {
	// Alerts is set before Run, if people are to be told of pauses.
	Alerts Alerts

	node    *node.Node
	log     *eventlog.Log
	logger  *slog.Logger
	secrets Secrets
	client  *http.Client
	lanes   lanes
	working sync.WaitGroup
}

// New makes a sender that reaches only what a browser may.
func New(n *node.Node, secrets Secrets) (*Sender, error) {
	dialer, err := egress.New(n.Settings.Browser, n.Ports.Has)
	if err != nil {
		return nil, err
	}
	return &Sender{
		node: n, log: n.Log.Public(), logger: n.Logger.With("service", "webhooks"), secrets: secrets,
		// If NATS does not hear of it, the commit comes at the time that it was given.
		lanes: lanes{recall: func(ack string) { _ = n.Conn.Publish(ack, []byte("-NAK")) }},
		client: &http.Client{
			Transport: dialer.Transport(&http.Transport{
				ForceAttemptHTTP2: true, DisableCompression: true,
				MaxIdleConns: 64, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 64 << 10,
			}),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Run delivers notices until ctx ends.
func (s *Sender) Run(ctx context.Context) {
	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	var consumers sync.WaitGroup
	for stream, subjects := range map[string]string{streams.Runs: "", streams.Accounts: streams.Batch("*", "*")} {
		consumers.Go(func() {
			for ctx.Err() == nil {
				if err := s.consume(ctx, requests, stream, subjects); ctx.Err() == nil {
					s.logger.Warn("notices are held up", "error", err)
				}
				sleep.For(ctx, setback)
			}
		})
	}
	for sleep.For(ctx, fillEvery) {
		s.lanes.fill()
	}
	consumers.Wait()
	defer time.AfterFunc(grace, abort).Stop()
	s.working.Wait()
	s.lanes.empty()
	s.client.CloseIdleConnections()
}

func (s *Sender) consume(ctx, requests context.Context, stream, subjects string) error {
	consumer, err := s.node.JS.CreateOrUpdateConsumer(ctx, stream, jetstream.ConsumerConfig{
		Durable: consumerName, FilterSubject: subjects, Description: "Commits whose webhook notices may be owed",
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait,
		// With a limit, one receiver that is down would fill it and stop everyone's notices.
		MaxAckPending: -1,
	})
	if err != nil {
		return fmt.Errorf("open the consumer %s: %w", consumerName, err)
	}
	commits, err := consumer.Messages(jetstream.PullExpiry(10*time.Second), jetstream.PullHeartbeat(2*time.Second))
	if err != nil {
		return err
	}
	defer commits.Stop()
	defer context.AfterFunc(ctx, commits.Stop)()
	for {
		msg, err := commits.Next()
		if err != nil {
			return err
		}
		s.take(ctx, requests, msg)
	}
}

// take never waits for a receiver.
func (s *Sender) take(ctx, requests context.Context, msg jetstream.Msg) {
	var owed []notices
	var delivery *jetstream.MsgMetadata
	err := panics.Contain(func() (err error) {
		if delivery, err = msg.Metadata(); err != nil {
			return err
		}
		record := eventlog.Record{Subject: msg.Subject(), Body: msg.Data()}
		own, err := s.noticesOf(ctx, record)
		if err != nil {
			return err
		}
		if owed, err = s.alertsOf(ctx, record); len(own.events) > 0 {
			owed = append(owed, own)
		}
		return err
	})
	if err != nil || len(owed) == 0 {
		s.settle(ctx, msg, time.Time{}, err)
		return
	}
	var sending sync.WaitGroup
	var full []string
	dues, failures := make([]time.Time, len(owed)), make([]error, len(owed))
	for i, p := range owed {
		receiver := p.account + " " + p.receiver()
		leave, latest := s.lanes.enter(receiver, delivery.NumDelivered == 1)
		if leave == nil {
			dues[i], full = latest, append(full, receiver)
			continue
		}
		sending.Go(func() {
			defer leave()
			failures[i] = panics.Contain(func() (err error) {
				dues[i], err = s.deliver(requests, p)
				return err
			})
		})
	}
	s.working.Go(func() {
		sending.Wait()
		var soonest time.Time
		if dues = slices.DeleteFunc(dues, time.Time.IsZero); len(dues) > 0 {
			soonest = slices.MinFunc(dues, time.Time.Compare)
		}
		s.settle(ctx, msg, soonest, errors.Join(failures...))
		// Only now: NATS would put off a commit that was called for before it was handed back.
		for _, receiver := range full {
			s.lanes.queue(receiver, commitID{delivery.Stream, delivery.Sequence.Stream}, msg.Reply())
		}
	})
}

// settle has a commit come back when it is due, or never if that time is zero.
// If NATS does not hear of it, the commit comes back after ackWait.
func (s *Sender) settle(ctx context.Context, msg jetstream.Msg, due time.Time, err error) {
	switch {
	case permanent(err):
		s.logger.Error("a run's notices are set aside", "subject", msg.Subject(), "error", err)
		_ = msg.Ack()
	case err != nil:
		if ctx.Err() == nil {
			s.logger.Warn("a notice is put off", "subject", msg.Subject(), "error", err)
		}
		_ = msg.NakWithDelay(setback)
	case due.IsZero():
		_ = msg.Ack()
	default:
		_ = msg.NakWithDelay(time.Until(due))
	}
}
