package admission

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Inferred is the run request of a batch or a schedule, which may leave its runtime to be understood.
func Inferred(r api.RunRequest) api.RunRequest {
	switch {
	case r.Runtime != "":
	case len(r.Steps) > 0 || r.Recipe != "":
		r.Runtime = api.Script
	default:
		r.Runtime = api.Agent
	}
	return r
}

// Passing reports whether an error is the installation's and not the request's, so that a row or a firing should wait.
func Passing(err error) bool {
	return err != nil && fault.From(err).Code.Status() >= 500 && !fault.Is(err, fault.HistoryBroken)
}
