package batch

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Created is a batch's first fact. Its request is masked as a run's is.
type Created struct {
	IdempotencyKey string         `json:"idempotency_key"`
	Name           string         `json:"name,omitempty"`
	Schedule       string         `json:"schedule,omitempty"`
	Run            api.RunRequest `json:"run"`
	Binding        Binding        `json:"binding"`
	Rows           int            `json:"rows"`
	// Parts hold the rows' cells, sealed. They stand where an audit looks for the files that a fact names.
	Parts      []Part   `json:"artifacts"`
	Pace       api.Pace `json:"pace"`
	TryFirst   bool     `json:"try_first,omitempty"`
	WebhookURL string   `json:"webhook_url,omitempty"`
	Sealed     *Secrets `json:"-"`
}

// Part is a blob with the cells of the rows from the number First on.
type Part struct {
	ID    string `json:"id"`
	First int    `json:"first"`
}

// Secrets is what of a batch may hold passwords, or let someone guess them.
type Secrets struct {
	Run api.RunRequest `json:"run"`
	// Digest stands for the request and its rows, to tell a repeat from another use of its key.
	Digest string `json:"digest"`
}

// RowStarted is the intent to make the run of a row's attempt. Both count from 1.
type RowStarted struct {
	Row     int `json:"row"`
	Attempt int `json:"attempt"`
	// SharesLogin says that others run beside it, so that it must not sign in.
	SharesLogin bool `json:"shares_login,omitempty"`
}

// RowChanged copies what a row's runs have come to. The state queued means that it is to run again.
type RowChanged struct {
	Row int `json:"row"`
	Standing
	Signs
}

// Standing is where a row stands.
type Standing struct {
	State api.RowState `json:"state"`
	// Run is its newest run.
	Run string `json:"run_id,omitempty"`
	// Reason is why it waits, or why it runs again.
	Reason string `json:"reason,omitempty"`
	// Sent says that a write may have reached the site.
	Sent bool `json:"sent,omitempty"`
}

// Signs is what a row's runs show about the rest of the batch.
type Signs struct {
	// Failure counts towards a pause. A restart or a lost browser does not.
	Failure bool `json:"failure,omitempty"`
	// Admitted says that the site let the row in, so that others may share its login.
	Admitted bool `json:"admitted,omitempty"`
}

// RowSettled is a person's word on whether a row took effect.
type RowSettled struct {
	Row      int  `json:"row"`
	Happened bool `json:"happened"`
}

// Retried queues rows again that are known to have had no effect.
type Retried struct {
	Rows []int `json:"rows"`
}

// BackedOff says that the site answered 429.
type BackedOff struct {
	Until time.Time `json:"until"`
}

// Paused keeps further rows from starting.
type Paused struct{ api.Halt }

// Resumed lets rows start again, at this pace.
type Resumed struct {
	Pace api.Pace `json:"pace"`
	// Trying keeps the batch at its first row.
	Trying bool `json:"trying,omitempty"`
}

// CancelRequested cancels the queued rows, and asks those under way to stop.
type CancelRequested struct{}

// Ended says that no row is queued, running or waiting.
type Ended struct {
	Status api.BatchStatus `json:"status"`
	Counts api.BatchCounts `json:"counts"`
}

// CellsErased says that the blobs with the rows' cells are removed. The rows' states stay.
type CellsErased struct{}

// Tallied closes every commit, so that the newest is all that a reader of progress needs.
type Tallied struct{ api.BatchProgress }

// Facts lists every fact of a batch.
func Facts() []fact.Fact {
	return fact.List(Created{}, RowStarted{}, RowChanged{}, RowSettled{}, Retried{}, BackedOff{},
		Paused{}, Resumed{}, CancelRequested{}, Ended{}, CellsErased{}, Tallied{})
}

func (Created) Type() string         { return "batch.created" }
func (RowStarted) Type() string      { return "batch.row_started" }
func (RowChanged) Type() string      { return "batch.row_changed" }
func (RowSettled) Type() string      { return "batch.row_settled" }
func (Retried) Type() string         { return "batch.retried" }
func (BackedOff) Type() string       { return "batch.backed_off" }
func (Paused) Type() string          { return "batch.paused" }
func (Resumed) Type() string         { return "batch.resumed" }
func (CancelRequested) Type() string { return "batch.cancel_requested" }
func (Ended) Type() string           { return "batch.ended" }
func (Tallied) Type() string         { return "batch.tallied" }
func (CellsErased) Type() string     { return "batch.cells_erased" }
