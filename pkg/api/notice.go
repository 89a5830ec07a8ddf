package api

import "encoding/json"

// Notice is the body of a webhook: a run's pause or ending, as its events list it.
type Notice struct {
	RunID string `json:"run_id"`
	Event Event  `json:"event"`
	// Metadata is the run's, as its creator gave it.
	Metadata json.RawMessage `json:"metadata"`
}
