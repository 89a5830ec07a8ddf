package api

import (
	"strconv"
	"strings"
)

// SettleRequest is the body of POST /api/runs/{id}/effects/{effect}/settle.
type SettleRequest struct {
	// Happened says whether the write took effect.
	Happened *bool `json:"happened"`
	// By is the name of the person who looked. In the console it is whoever is signed in.
	By   string `json:"by"`
	Note string `json:"note,omitempty"`
}

// EffectAnswer is the answer of a route that gives one write.
type EffectAnswer struct {
	Effect Effect `json:"effect"`
}

// EffectID is the id of the write at a position of a run's ledger.
func EffectID(runID string, position int) string { return runID + "." + strconv.Itoa(position) }

// Position is where the write stands in the ledger of run RunID.
func (e Effect) Position() int {
	position, _ := strconv.Atoi(strings.TrimPrefix(e.ID, e.RunID+".")) // With no id it is 0, which no write has.
	return position
}
