package action

import (
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Request is a write as it is recorded: with secrets masked, and its body as a hash and as fields.
type Request struct {
	Method     string `json:"method"`
	URL        string `json:"url"`
	Origin     string `json:"origin"`
	BodySHA256 string `json:"body_sha256,omitempty"`
	// Channel is "websocket" or "tunnel" for a write that stays open, and is logged only as it opens.
	Channel string `json:"channel,omitempty"`
	// Navigation says that the answer replaces the tab's page.
	Navigation bool `json:"navigation,omitempty"`
	// Content is its fields, decoded and masked.
	Content *api.Content `json:"content,omitempty"`
	// Effect is the label of the action that caused it, if that had one.
	Effect browser.Effect `json:"effect,omitempty"`
	// Own marks the page's own write, such as a beacon or a heartbeat, which no action caused.
	Own bool `json:"own,omitempty"`
	// AfterWrite marks an own write that is new, and follows an action's write to its origin: it may be that write's second half.
	AfterWrite bool `json:"after_write,omitempty"`
}

// WriteState is what is known of a write.
type WriteState string

// The states of a write.
const (
	// Answered means that the site answered, and not with a 5xx.
	Answered WriteState = "answered"
	// Uncertain means that it left, and may or may not have taken effect.
	Uncertain WriteState = "uncertain"
	// Blocked means that policy forbade it; Held, that it needed approval. Neither left.
	Blocked WriteState = "blocked"
	Held    WriteState = "held"
)

// Write is all that a ledger knows of one write.
type Write struct {
	// ID is the ledger position of its first fact, Revision that of its latest.
	ID       int       `json:"id"`
	Revision int       `json:"revision"`
	At       time.Time `json:"at"`
	// N is the action during or after which it happened.
	N int `json:"n"`
	WriteSent
	State  WriteState `json:"state"`
	Status int        `json:"status,omitempty"`
	// Reason is why it was refused, or why it got no answer.
	Reason string `json:"reason,omitempty"`
	// Pending says that its answer is still awaited, or its channel still open.
	Pending bool `json:"pending,omitempty"`
	// Settled is a person's word on an uncertain write. Only a run's copy of the write has it.
	Settled *api.Settlement `json:"settled,omitempty"`
}

// Left reports whether the write went out of the browser.
func (w Write) Left() bool { return w.State == Answered || w.State == Uncertain }

// Holds reports whether the write ended so that it puts a hold on its origin.
func (w Write) Holds() bool {
	// A channel that never opened has carried nothing.
	return w.State == Uncertain && !w.Pending && w.Settled == nil && w.Channel == "" && (!w.Own || (w.AfterWrite && w.Status != 0))
}

// MayHaveHappened reports whether the write left, and no person has said that it took no effect.
func (w Write) MayHaveHappened() bool { return w.Left() && (w.Settled == nil || w.Settled.Happened) }

func (w *Write) answer(a WriteAnswered) {
	w.Status, w.Reason, w.State = a.Status, a.Failure, Answered
	if a.Failure != "" || a.Status >= 500 {
		w.State = Uncertain
	}
	w.Pending = w.Channel != "" && w.State == Answered && a.Status < 300
}
