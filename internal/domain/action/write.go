package action

import "time"

// Request is a write as it is recorded: with secrets masked, and its body only as a hash.
type Request struct {
	Method     string `json:"method"`
	URL        string `json:"url"`
	Origin     string `json:"origin"`
	BodySHA256 string `json:"body_sha256,omitempty"`
	// Channel is "websocket" or "tunnel" for a write that stays open, and is logged only as it opens.
	Channel string `json:"channel,omitempty"`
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
}

// Left reports whether the write went out of the browser.
func (w Write) Left() bool { return w.State == Answered || w.State == Uncertain }

// Holds reports whether the write ended so that it puts a hold on its origin.
func (w Write) Holds() bool { return w.State == Uncertain && !w.Pending }

func (w *Write) answer(a WriteAnswered) {
	w.Status, w.Reason, w.State = a.Status, a.Failure, Answered
	if a.Failure != "" || a.Status >= 500 {
		w.State = Uncertain
	}
	w.Pending = w.Channel != "" && w.State == Answered && a.Status < 300
}
