package run

// AwaitsFence reports whether the run was told to stop or to pause, and its browser is not yet known to have stopped.
// Whoever told it fences action Ops while this holds, also on a repeated request: the first may have failed after its commit.
func (r *Run) AwaitsFence() bool {
	_, closing := r.op.(Closing)
	return !closing && r.unfenced && (r.Cancelling || r.pausing != nil)
}
