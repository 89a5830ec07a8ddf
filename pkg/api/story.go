package api

import "time"

// StepKind says what a step of a story tells of.
type StepKind string

// The kinds of step: what the browser did, a request that it sent or was kept
// from sending, the model's own words, what a person or a client did, and a turn of the run itself.
const (
	StepAction StepKind = "action"
	StepWrite  StepKind = "write"
	StepReason StepKind = "reason"
	StepPerson StepKind = "person"
	StepRun    StepKind = "run"
)

// StoryStep is a sentence or two of a run's story. Words is untrusted text, for people: its wording may change.
type StoryStep struct {
	// EventID is the event of run RunID that it tells of.
	RunID   string    `json:"run_id"`
	EventID int       `json:"event_id"`
	At      time.Time `json:"at"`
	Kind    StepKind  `json:"kind"`
	Words   string    `json:"words"`
	// Trouble marks what did not go as asked.
	Trouble   bool       `json:"trouble,omitempty"`
	Artifacts []Artifact `json:"artifacts,omitempty"`
}

// Story is the answer of GET /api/runs/{id}/story: a run, with those before and after it, as a person would tell it.
type Story struct {
	// LastRunID is the newest run of the story.
	LastRunID string      `json:"last_run_id"`
	Steps     []StoryStep `json:"steps"`
}
