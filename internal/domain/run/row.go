package run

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
