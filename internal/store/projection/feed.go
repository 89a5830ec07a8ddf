package projection

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/event"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// The headers of a feed's messages.
const (
	// SourceHeader is the sequence in RUNS of the commit that holds the event, and EventHeader the event's id.
	SourceHeader = "Ram-Source"
	EventHeader  = "Ram-Event"
	// OmittedHeader marks an event whose data is too large for NATS. The API has it.
	OmittedHeader = "Ram-Data-Omitted"
)

const (
	feedCommits = 256
	maxMessage  = 512 << 10
	feedTimeout = 10 * time.Second
)

// Feed appends projected events to EVENTS or INTERVENTIONS. It goes on from
// that stream's own tail, and guards each message by the stream's length, so
// that none is sent twice. After any error it is spent: open it anew.
type Feed struct {
	name   string
	js     jetstream.JetStream
	stream jetstream.Stream
	db     *readmodel.DB
	// length is the feed's last sequence. Source and event name the last event that was dealt with.
	length        uint64
	source, event int64
}

// OpenFeed finds a feed's tail, after emptying it if asked to.
func OpenFeed(ctx context.Context, js jetstream.JetStream, db *readmodel.DB, name string, empty bool) (*Feed, error) {
	ctx, cancel := context.WithTimeout(ctx, feedTimeout)
	defer cancel()
	stream, err := js.Stream(ctx, name)
	if err == nil && empty {
		err = stream.Purge(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("open feed %s: %w", name, err)
	}
	f := &Feed{name: name, js: js, stream: stream, db: db, length: stream.CachedInfo().State.LastSeq}
	tail, err := stream.GetMsg(ctx, max(f.length, 1))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		// The very last was erased. Looking for the last that is left takes longer.
		tail, err = stream.GetLastMsgForSubject(ctx, f.subject("*", "*"))
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return f, nil
	} else if err == nil {
		_, err = fmt.Sscan(tail.Header.Get(SourceHeader)+" "+tail.Header.Get(EventHeader), &f.source, &f.event)
	}
	if err != nil {
		return nil, fmt.Errorf("read the tail of feed %s, which 'ramtrail rebuild' can replace: %w", name, err)
	}
	return f, nil
}

func (f *Feed) subject(account, run string) string {
	if f.name == streams.Events {
		return streams.Event(account, run)
	}
	return streams.Intervention(account, run)
}

// Fill appends every event that is projected and not yet in the feed.
func (f *Feed) Fill(ctx context.Context) error {
	for {
		commits, err := f.unsent(ctx)
		if err == nil {
			err = f.append(ctx, commits)
		}
		if err != nil {
			return fmt.Errorf("feed %s: %w", f.name, err)
		}
		if len(commits) < feedCommits {
			return nil
		}
	}
}

// unsent begins at the tail's own commit, since the feed may hold only some of its events.
func (f *Feed) unsent(ctx context.Context) (commits []queries.CommitsRow, err error) {
	if f.name == streams.Events {
		return f.db.Queries.Commits(ctx, queries.CommitsParams{First: f.source, Most: feedCommits})
	}
	rows, err := f.db.Queries.Interventions(ctx, queries.InterventionsParams{First: f.source, Most: feedCommits})
	for _, row := range rows {
		commits = append(commits, queries.CommitsRow(row))
	}
	return commits, err
}

func (f *Feed) append(ctx context.Context, commits []queries.CommitsRow) error {
	ctx, cancel := context.WithTimeout(ctx, feedTimeout)
	defer cancel()
	var messages []*nats.Msg
	for _, c := range commits {
		subject := f.subject(c.Account, c.RunID)
		if len(c.Events) == 0 && c.Seq > f.source {
			if err := f.drop(ctx, subject); err != nil {
				return err
			}
		}
		lines, err := readmodel.Decompress(c.Events)
		if err != nil {
			return err
		}
		id := c.LastEvent - int64(bytes.Count(lines, []byte("\n")))
		for line := range bytes.Lines(lines) {
			if id++; c.Seq == f.source && id <= f.event {
				continue
			}
			if msg := f.message(subject, line); msg != nil {
				msg.Header[SourceHeader], msg.Header[EventHeader] = []string{strconv.FormatInt(c.Seq, 10)}, []string{strconv.FormatInt(id, 10)}
				messages = append(messages, msg)
			}
		}
		f.source, f.event = c.Seq, c.LastEvent
	}
	return f.publish(ctx, messages)
}

// message is nil for an event that this feed does not carry.
func (f *Feed) message(subject string, line []byte) *nats.Msg {
	msg := &nats.Msg{Subject: subject, Data: bytes.TrimSpace(line), Header: nats.Header{}}
	if f.name == streams.Events && len(line) <= maxMessage {
		return msg
	}
	var e api.Event
	if json.Unmarshal(line, &e) != nil || (f.name == streams.Interventions && !event.IsIntervention(e.Type)) {
		return nil
	}
	if len(line) > maxMessage {
		e.Data = nil
		msg.Data, _ = json.Marshal(e) // it was just decoded
		msg.Header.Set(OmittedHeader, "true")
	}
	return msg
}

// publish waits for the last message alone: if one before it was lost, its guard fails.
func (f *Feed) publish(ctx context.Context, messages []*nats.Msg) (err error) {
	for i := 0; i < len(messages) && err == nil; i++ {
		messages[i].Header[jetstream.ExpectedLastSeqHeader] = []string{strconv.FormatUint(f.length, 10)}
		if f.length++; i < len(messages)-1 {
			err = f.js.Conn().PublishMsg(messages[i])
		} else {
			_, err = f.js.PublishMsg(ctx, messages[i], jetstream.WithRetryAttempts(0))
		}
	}
	return err
}

// drop removes an erased run's events. Its eraser does too, but some may have been on their way.
func (f *Feed) drop(ctx context.Context, subject string) error {
	if _, err := f.stream.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return f.stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
}
