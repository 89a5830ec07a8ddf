package natsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// silence is how long a scan waits for its consumer before it asks the leader what is left.
	silence     = time.Second
	bufferBytes = 8 << 20
)

// ErrStop ends a scan early, with no error.
var ErrStop = errors.New("stop scanning")

// Message is a stored message.
type Message = jetstream.RawStreamMsg

// Span says which of a stream's messages to scan.
type Span struct {
	Stream string
	// Subject filters the stream and may hold wildcards. Empty means all.
	Subject string
	// After is the last sequence already seen. Since, if set, replaces it.
	After       uint64
	Since       time.Time
	HeadersOnly bool
}

// Scan visits a span's messages in order, up to the stream's last sequence as
// it was at the start, which it returns.
func Scan(ctx context.Context, js jetstream.JetStream, span Span, visit func(*Message) error) (through uint64, err error) {
	s := scan{Span: span}
	s.Subject = cmp.Or(s.Subject, ">")
	if err := Persist(ctx, func(ctx context.Context) error { return s.begin(ctx, js) }); err != nil {
		return 0, fmt.Errorf("read stream %s: %w", span.Stream, err)
	}
	if s.messages == nil {
		return s.through, nil
	}
	defer s.end(ctx)
	for s.After < s.last {
		m, err := s.next(ctx)
		if errors.Is(err, jetstream.ErrMsgNotFound) || (err == nil && m.Sequence > s.last) {
			break
		} else if err != nil {
			return 0, fmt.Errorf("read stream %s after sequence %d: %w", span.Stream, s.After, err)
		}
		if m.Sequence <= s.After {
			continue
		}
		s.After = m.Sequence
		if err := visit(m); errors.Is(err, ErrStop) {
			break
		} else if err != nil {
			return 0, err
		}
	}
	return s.through, nil
}

type scan struct {
	Span
	// last is the sequence of the last message to visit. The leader names it:
	// the consumer may sit on a replica that lags, and would stop short.
	last, through uint64
	stream        jetstream.Stream
	consumer      jetstream.Consumer
	messages      jetstream.MessagesContext
}

func (s *scan) begin(ctx context.Context, js jetstream.JetStream) (err error) {
	if s.stream, err = js.Stream(ctx, s.Stream); err != nil {
		return err
	}
	s.through = s.stream.CachedInfo().State.LastSeq
	newest, err := s.stream.GetLastMsgForSubject(ctx, s.Subject)
	switch missing := errors.Is(err, jetstream.ErrMsgNotFound); {
	case missing && s.Subject == ">" && s.stream.CachedInfo().State.Msgs > 0:
		// For this filter the server looks at the stream's last sequence alone, which has been purged.
		newest = &Message{Sequence: s.through, Time: time.Now()}
	case missing:
		return nil
	case err != nil:
		return err
	}
	if s.last = min(newest.Sequence, s.through); s.last <= s.After || newest.Time.Before(s.Since) {
		return nil
	}
	return s.consume(ctx)
}

// consume starts a consumer where the scan stands.
func (s *scan) consume(ctx context.Context) error {
	config := jetstream.OrderedConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: s.After + 1,
		HeadersOnly: s.HeadersOnly, InactiveThreshold: 30 * time.Second,
	}
	if s.Subject != ">" {
		config.FilterSubjects = []string{s.Subject}
	}
	if !s.Since.IsZero() {
		config.DeliverPolicy, config.OptStartSeq, config.OptStartTime = jetstream.DeliverByStartTimePolicy, 0, &s.Since
	}
	consumer, err := s.stream.OrderedConsumer(ctx, config)
	if err != nil {
		return err
	}
	if info := consumer.CachedInfo(); info != nil && !s.Since.IsZero() {
		s.After = info.Delivered.Stream
	}
	messages, err := consumer.Messages(jetstream.PullMaxBytes(bufferBytes), jetstream.PullExpiry(10*time.Second), jetstream.PullHeartbeat(2*time.Second))
	if err == nil {
		s.consumer, s.messages = consumer, messages
	}
	return err
}

func (s *scan) next(ctx context.Context) (*Message, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	msg, err := s.messages.Next(jetstream.NextMaxWait(silence))
	if errors.Is(err, nats.ErrTimeout) {
		return s.askLeader(ctx)
	} else if err != nil {
		return nil, err
	}
	meta, err := msg.Metadata()
	if err != nil {
		return nil, err
	}
	return &Message{Subject: msg.Subject(), Sequence: meta.Sequence.Stream, Header: msg.Headers(), Data: msg.Data(), Time: meta.Timestamp}, nil
}

// askLeader finds out why the consumer is silent. What was still to come may have been purged. If not, the consumer is
// lost or on a replica that lags, and is replaced: the client would notice only in a longer wait than ours.
func (s *scan) askLeader(ctx context.Context) (m *Message, err error) {
	err = Persist(ctx, func(ctx context.Context) error {
		m, err = s.stream.GetMsg(ctx, s.After+1, jetstream.WithGetMsgSubject(s.Subject))
		return err
	})
	if err != nil || m.Sequence >= s.last {
		return m, err
	}
	s.end(ctx)
	s.Since = time.Time{}
	return m, Persist(ctx, s.consume)
}

// end frees the consumer at once, since a stream may have only so many.
func (s *scan) end(ctx context.Context) {
	s.messages.Stop()
	if info := s.consumer.CachedInfo(); info != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), silence)
		defer cancel()
		_ = s.stream.DeleteConsumer(ctx, info.Name) // it expires anyway
	}
}
