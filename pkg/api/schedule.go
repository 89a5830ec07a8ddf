package api

import "time"

// Overlap says what becomes of a firing while the one before has not ended.
type Overlap string

// The choices for an overlap.
const (
	OverlapSkip  Overlap = "skip"
	OverlapQueue Overlap = "queue"
)

// ScheduleRequest is the body of PUT /api/schedules/{name}.
type ScheduleRequest struct {
	// Cron has the five fields minute, hour, day, month and weekday, or six with seconds first, or is a word such as @daily.
	Cron string `json:"cron"`
	// TimeZone is an IANA name such as Europe/Berlin. Default: UTC.
	TimeZone string `json:"time_zone,omitempty"`
	// Run is what each firing does. It has no idempotency key.
	Run RunRequest `json:"run"`
	// Batch, if set, makes each firing a batch of Run over these rows.
	Batch *BatchSpec `json:"batch,omitempty"`
	// Overlap is skip by default.
	Overlap Overlap `json:"overlap,omitempty"`
	// CatchUp fires what came due while the service was down: the newest time, or with the overlap queue up to 100 in turn.
	CatchUp bool `json:"catch_up"`
	Paused  bool `json:"paused"`
	// PauseOnFailure pauses the schedule when a firing fails.
	PauseOnFailure bool `json:"pause_on_failure"`
}

// Schedule is a schedule as clients see it. What its run would type is masked, and its rows are left out.
type Schedule struct {
	Name string `json:"name"`
	ScheduleRequest
	// Pause is why it is paused.
	Pause *Halt `json:"pause,omitempty"`
	// NextRuns are the next five times, in its time zone. It is empty while the schedule is paused.
	NextRuns   []time.Time `json:"next_runs"`
	LastFiring *Firing     `json:"last_firing"`
	// SavedBy is whose rights its firings have.
	SavedBy   string    `json:"saved_by"`
	UpdatedAt time.Time `json:"updated_at"`
}

// ScheduleAnswer is the answer of every route that gives one schedule.
type ScheduleAnswer struct {
	Schedule Schedule `json:"schedule"`
	// NextRuns is that of the schedule.
	NextRuns []time.Time `json:"next_runs"`
}

// ScheduleList is an account's schedules, by name.
type ScheduleList struct {
	Schedules []Schedule `json:"schedules"`
}

// FiringState is where a firing stands.
type FiringState string

// The states of a firing. A skipped one overlapped another; a missed one came due while the service was down.
const (
	FiringQueued    FiringState = "queued"
	FiringRunning   FiringState = "running"
	FiringSucceeded FiringState = "succeeded"
	FiringFailed    FiringState = "failed"
	FiringCancelled FiringState = "cancelled"
	FiringSkipped   FiringState = "skipped"
	FiringMissed    FiringState = "missed"
)

// Firing is one entry in a schedule's history.
type Firing struct {
	// Number counts a schedule's entries from 1.
	Number int `json:"number"`
	// Time is when it was due, or triggered.
	Time  time.Time   `json:"time"`
	State FiringState `json:"state"`
	// Trigger is the idempotency key of a firing that someone triggered.
	Trigger string `json:"trigger,omitempty"`
	RunID   string `json:"run_id,omitempty"`
	BatchID string `json:"batch_id,omitempty"`
	// Error is why it could not start.
	Error string `json:"error,omitempty"`
	// Missed is how many times a missed entry stands for: those from Since through Time.
	Missed int       `json:"missed,omitempty"`
	Since  time.Time `json:"since,omitzero"`
}

// FiringList is a page of a schedule's history, newest first. NextBefore is null on the last page.
type FiringList struct {
	Firings    []Firing `json:"firings"`
	NextBefore *string  `json:"next_before"`
}

// TriggerRequest is the body of POST /api/schedules/{name}/trigger.
type TriggerRequest struct {
	// IdempotencyKey, if given, makes a repeated request give the same firing.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
}

// TriggerAnswer is a firing, with its run or batch if that has started.
type TriggerAnswer struct {
	Firing Firing `json:"firing"`
	Run    *Run   `json:"run,omitempty"`
	Batch  *Batch `json:"batch,omitempty"`
}
