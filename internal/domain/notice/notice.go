// Package notice is the record of a run's webhook deliveries, and of its alerts to people: which attempts
// were made, what came of them, and when the next is due. It does no I/O.
package notice

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

const (
	// MaxAttempts spreads a notice's attempts over about three days.
	MaxAttempts = 30
	// Timeout is how long a receiver has to answer.
	Timeout = 15 * time.Second
	// lease is how long an attempt with no outcome keeps others from starting.
	lease      = Timeout + 5*time.Second
	firstDelay = 2 * time.Second
	maxDelay   = 4 * time.Hour
	// gone is the HTTP status with which a receiver asks for no further attempt.
	gone = 410
)

// Outcome is what came of an attempt.
type Outcome string

// The outcomes. An attempt has none while it is under way, or if its gateway died.
const (
	Delivered Outcome = "delivered"
	Retrying  Outcome = "retrying"
	Abandoned Outcome = "abandoned"
)

// Sending claims an attempt. It is committed before the request leaves, so two gateways never make the same one.
type Sending struct {
	// EventID and EventType are those of the run's event that the notice carries.
	EventID   int    `json:"event_id"`
	EventType string `json:"event_type"`
	// Attempt counts from 1 for each event.
	Attempt int `json:"attempt"`
	// Channel is Chat or Mail for an alert to people.
	Channel string `json:"channel,omitempty"`
}

// Sent is the end of an attempt.
type Sent struct {
	EventID int     `json:"event_id"`
	Attempt int     `json:"attempt"`
	Channel string  `json:"channel,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Status is the receiver's HTTP status. Error says why there was none.
	Status  int       `json:"status,omitempty"`
	Error   string    `json:"error,omitempty"`
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// Facts lists every fact of a notice subject.
func Facts() []fact.Fact { return fact.List(Sending{}, Sent{}) }

func (Sending) Type() string { return "notice.sending" }
func (Sent) Type() string    { return "notice.sent" }

// Attempt is all that is known of one attempt.
type Attempt struct {
	Sent
	EventType string    `json:"event_type"`
	At        time.Time `json:"at"`
}

// History is the state of one run's notice subject.
type History struct {
	// Attempts are in the order that they began.
	Attempts []Attempt
	// Erased says that the run is erased, and its attempts with it.
	Erased bool
}

// Apply folds a fact in.
func (h *History) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Sending:
		h.Attempts = append(h.Attempts, Attempt{Sent: Sent{EventID: f.EventID, Attempt: f.Attempt, Channel: f.Channel}, EventType: f.EventType, At: e.At})
	case Sent:
		if i := slices.IndexFunc(h.Attempts, func(a Attempt) bool {
			return a.EventID == f.EventID && a.Attempt == f.Attempt && a.Channel == f.Channel
		}); i >= 0 {
			h.Attempts[i].Sent = f
		}
	case fact.Tombstone:
		*h = History{Erased: true}
	}
}

// Next returns the number of an event's next attempt and when it is due. The number is 0 when none is to follow.
func (h *History) Next(event int) (attempt int, due time.Time) { return h.NextOn("", event) }

// NextOn is Next for a channel.
func (h *History) NextOn(channel string, event int) (attempt int, due time.Time) {
	if h.Erased {
		return 0, due
	}
	attempt = 1
	for _, a := range h.Attempts {
		switch {
		case a.EventID != event || a.Channel != channel:
		case a.Outcome == Delivered, a.Outcome == Abandoned:
			return 0, time.Time{}
		case a.Outcome == Retrying:
			attempt, due = a.Attempt+1, a.RetryAt
		default:
			attempt, due = a.Attempt+1, a.At.Add(lease)
		}
	}
	return attempt, due
}

// Answer is what a receiver made of an attempt.
type Answer struct {
	Status int
	// RetryAfter is the receiver's Retry-After header.
	RetryAfter time.Duration
	Error      string
	// Final says that another attempt would fail too.
	Final bool
}

// Conclude judges an attempt by its answer. Each delay is twice the one before.
func (s Sending) Conclude(a Answer, now time.Time) Sent {
	sent := Sent{EventID: s.EventID, Attempt: s.Attempt, Channel: s.Channel, Status: a.Status, Error: a.Error}
	switch {
	case a.Status/100 == 2:
		sent.Outcome = Delivered
	case a.Status == gone, a.Final, s.Attempt >= MaxAttempts:
		sent.Outcome = Abandoned
	default:
		sent.Outcome, sent.RetryAt = Retrying, now.Add(min(max(firstDelay<<(s.Attempt-1), a.RetryAfter), maxDelay))
	}
	return sent
}
