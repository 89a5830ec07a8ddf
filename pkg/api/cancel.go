package api

import "time"

// CancelRequest is the body of POST /api/runs/cancel. It needs a filter, and takes the runs that meet all that it has.
type CancelRequest struct {
	// Status is queued, preparing, running or waiting_for_input.
	Status     Status `json:"status,omitempty"`
	ComputerID string `json:"computer_id,omitempty"`
	// Since and Until bound the time of creation. Both ends are included.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// DryRun lists the runs, and cancels none.
	DryRun bool `json:"dry_run,omitempty"`
}

// MaxCancelled is how many runs one request cancels.
const MaxCancelled = 10_000

// CancelAnswer lists the runs that were asked to stop, or with a dry run would be.
type CancelAnswer struct {
	RunIDs []string `json:"run_ids"`
	DryRun bool     `json:"dry_run"`
	// More says that the filter has further runs, which another request takes.
	More bool `json:"more"`
}
