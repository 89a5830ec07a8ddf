package run

import "github.com/ramtrail/ramtrail/pkg/api"

// Row ties a run to one row of a batch. Such a run has a session of its own
// beside its computer's others, and so neither waits for the computer nor keeps it.
type Row struct {
	Batch  string `json:"batch_id"`
	Number int    `json:"number"`
	// SharesLogin says that other rows run beside it, on the sign-in of an earlier one.
	SharesLogin bool `json:"shares_login,omitempty"`
}

// sharesLogin reports whether the run must leave a sign-in to its batch, which can start it again as long as it has sent nothing.
func (r *Run) sharesLogin() bool {
	return r.Row != nil && r.Row.SharesLogin && r.Previous == "" && len(r.Written) == 0
}

// routineRow reports whether the run is a batch's second row or later, and has succeeded. Its last page is not worth a picture.
func (r *Run) routineRow() bool {
	return r.Row != nil && r.Row.Number > 1 && r.ending != nil && r.ending.Outcome == api.OutcomeSuccess
}
