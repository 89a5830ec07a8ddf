package schedule

import (
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// StateOfRun is the state of a firing whose newest run this is. It is empty if the run does not exist.
func StateOfRun(r *run.Run) api.FiringState {
	switch result := r.Result(); {
	case !r.Exists():
		return ""
	case !r.Ended():
		return api.FiringRunning
	case result == nil || result.Outcome == api.OutcomeCancelled:
		return api.FiringCancelled
	case result.Outcome == api.OutcomeSuccess:
		return api.FiringSucceeded
	}
	return api.FiringFailed
}

// StateOfBatch is the state of a firing whose batch has come this far. It is empty if the batch does not exist.
func StateOfBatch(p api.BatchProgress) api.FiringState {
	switch {
	case p.Status == "":
		return ""
	case !p.Status.Ended():
		return api.FiringRunning
	case p.Status == api.BatchCancelled:
		return api.FiringCancelled
	case p.Counts.Failed > 0:
		return api.FiringFailed
	}
	return api.FiringSucceeded
}
