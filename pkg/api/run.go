package api

import (
	"encoding/json"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Run is a run as clients see it. What does not apply to it is null.
type Run struct {
	ID             string    `json:"id"`
	Status         Status    `json:"status"`
	Runtime        Runtime   `json:"runtime"`
	ComputerID     string    `json:"computer_id"`
	IdempotencyKey string    `json:"idempotency_key"`
	Prompt         string    `json:"prompt"`
	StartURL       string    `json:"start_url,omitempty"`
	AllowMutations bool      `json:"allow_mutations"`
	CreatedAt      time.Time `json:"created_at"`
	UpdatedAt      time.Time `json:"updated_at"`
	// PreviousRunID is the run that this one continues. RootRunID is the first of the chain, perhaps this one.
	PreviousRunID  *string         `json:"previous_run_id"`
	RootRunID      string          `json:"root_run_id"`
	ContinuedBy    *string         `json:"continued_by"`
	Metadata       json.RawMessage `json:"metadata"`
	Preparation    Preparation     `json:"preparation"`
	Result         *Result         `json:"result"`
	RequiredAction *RequiredAction `json:"required_action"`
	// BatchID and BatchRow name the row that the run is for, if any.
	BatchID  string `json:"batch_id,omitempty"`
	BatchRow int    `json:"batch_row,omitempty"`
	// ControlledBy is the person in control of the run's browser.
	ControlledBy string `json:"controlled_by,omitempty"`
	// WaitingFor says what a queued run lacks, when no executor could take it.
	WaitingFor string `json:"waiting_for,omitempty"`
	// Cancelling says that the run was asked to stop, and has not yet.
	Cancelling  bool  `json:"cancelling,omitempty"`
	Usage       Usage `json:"usage"`
	LastEventID int   `json:"last_event_id"`
	// Recipe is the saved recipe that the run ran, as "name@3".
	Recipe string `json:"recipe,omitempty"`
	// Model is the model that the run chose, or the one that has taken it over. It is absent for the default one.
	Model string `json:"model,omitempty"`
}

// Stopped reports whether the run has ended or waits for a person. A wait returns at this.
func (r Run) Stopped() bool {
	return r.Status.Ended() || r.Status == Waiting || r.Preparation.State == PreparationUnknown
}

// Preparation is the opening of a run's browser.
type Preparation struct {
	State PreparationState `json:"state"`
}

// ExplicitContinue is how every pause resumes: only when someone calls continue.
const ExplicitContinue = "explicit_continue"

// RequiredAction is what a paused run waits for.
type RequiredAction struct {
	Need
	// Ready says whether continue would succeed now.
	Ready  bool   `json:"ready"`
	Resume string `json:"resume"`
	// Approved is a person's answer to an approval, once they have given one.
	Approved *bool `json:"approved,omitempty"`
}

// RunAnswer is the answer of every route that gives one run.
type RunAnswer struct {
	Run Run `json:"run"`
	// Duplicate says that the idempotency key had been used, and nothing new was made.
	Duplicate bool `json:"duplicate,omitempty"`
}

// The limits of a page, and of a wait.
const (
	DefaultRunsLimit   = 30
	MaxRunsLimit       = 100
	DefaultEventsLimit = 100
	MaxEventsLimit     = 1000
	MaxWaitSeconds     = 60
)

// RunQuery is the query of GET /api/runs. A zero field filters nothing.
type RunQuery struct {
	Limit int `json:"limit,omitempty"`
	// Before is the NextBefore of the previous page.
	Before     string `json:"before,omitempty"`
	Status     Status `json:"status,omitempty"`
	ComputerID string `json:"computer_id,omitempty"`
	// Search is words that must all be in a run's goal, first page, key, metadata, id or result, in any letter case.
	Search string `json:"q,omitempty"`
	// Since and Until bound the time of creation. Both ends are included.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// RunList is a page of runs, newest first. NextBefore is null on the last page.
type RunList struct {
	Runs       []Run   `json:"runs"`
	NextBefore *string `json:"next_before"`
}

// Event is the public part of one of a run's facts. Ids count from 1 with no gap.
type Event struct {
	ID   int       `json:"id"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	// Actor is who caused it: "key:ID", "person:ID" or "service:NAME/BOOT".
	Actor string `json:"actor,omitempty"`
	// ActorName is a person's name at the time.
	ActorName string          `json:"actor_name,omitempty"`
	Data      json.RawMessage `json:"data"`
}

// EventQuery is the query of GET /api/runs/{id}/events.
type EventQuery struct {
	After int `json:"after,omitempty"`
	Limit int `json:"limit,omitempty"`
	// Wait is how many seconds to wait if there is no event yet.
	Wait float64 `json:"wait,omitempty"`
}

// EventPage is the events after a cursor. An empty page gives the cursor back.
type EventPage struct {
	Events    []Event `json:"events"`
	NextAfter int     `json:"next_after"`
	// Ended says that the run has ended, and has no event after this page.
	Ended bool `json:"ended,omitempty"`
}

// Link is a console page. It has no credential in it, unless it is a one-time sign-in link.
type Link struct {
	URL string `json:"url"`
}

// Intervention is the answer of GET /api/runs/{id}/intervention-descriptor.
type Intervention struct {
	RequiredAction *RequiredAction `json:"required_action"`
	Explanation    string          `json:"explanation"`
	URL            string          `json:"url"`
}

// Effect is a write that a run's browser sent, or was kept from sending.
type Effect struct {
	ID         string    `json:"id,omitempty"`
	At         time.Time `json:"at"`
	Method     string    `json:"method"`
	URL        string    `json:"url"`
	BodySHA256 string    `json:"body_sha256"`
	// State is "answered", "uncertain", "blocked" or "held".
	State string `json:"state"`
	// Status is the site's HTTP status, or 0 if it gave none.
	Status int `json:"status"`
	// Reason is why it was refused, or why it got no answer.
	Reason string `json:"reason,omitempty"`
	// SignIn marks a write that passed because it signs in.
	SignIn bool `json:"sign_in,omitempty"`
	// Content is its fields, decoded and masked.
	Content *Content `json:"content,omitempty"`
	// Pending says that its answer is still awaited. Until then its state is "uncertain".
	Pending bool `json:"pending,omitempty"`
	// Own marks the page's own write, such as a heartbeat, which no action caused.
	Own bool `json:"page_own,omitempty"`
	// Person is who sent it by hand, while in control of the browser.
	Person string `json:"person,omitempty"`
	// InDoubt says that it is for a person to find out whether it happened. Settled is their word.
	InDoubt bool        `json:"in_doubt,omitempty"`
	Settled *Settlement `json:"settled,omitempty"`
	// EventID is the event of run RunID that last recorded it. It is 0 until the action under way ends.
	RunID      string  `json:"run_id"`
	EventID    int     `json:"event_id"`
	ApprovedBy *string `json:"approved_by"`
}

// EffectList is the writes of a run and its predecessors, oldest first.
type EffectList struct {
	Effects []Effect `json:"effects"`
}

// ArtifactList is the files of a run and its predecessors, oldest first.
type ArtifactList struct {
	Artifacts []Artifact `json:"artifacts"`
}

// Recipe is the part of a script's request that repeats a successful run with no model.
type Recipe struct {
	Steps          []browser.Action `json:"steps"`
	Variables      Variables        `json:"variables"`
	AllowMutations bool             `json:"allow_mutations"`
	Policy         Policy           `json:"policy"`
	// Gaps lists what a person did, which the steps do not repeat.
	Gaps []Gap `json:"gaps"`
	// ResultSchema is the shape in which the steps' data is given.
	ResultSchema json.RawMessage `json:"result_schema,omitempty"`
}

// Gap is something that a recipe leaves out.
type Gap struct {
	// AfterStep counts the steps that come before it.
	AfterStep   int    `json:"after_step"`
	Description string `json:"description"`
	// Variable is set when giving this variable fills the gap.
	Variable string `json:"variable,omitempty"`
	// Accepted lets a saved recipe run in spite of it.
	Accepted bool `json:"accepted,omitempty"`
}
