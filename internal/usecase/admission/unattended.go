package admission

import (
	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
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

// Relaxes reports whether a policy lets through what would otherwise need a person, or be refused.
func Relaxes(p api.Policy) bool { return len(p.Authorize) > 0 || len(p.ReadRequests) > 0 }

// MayStart reports whether the author of a batch or a schedule could start a run with this policy now.
func MayStart(a *account.Account, author fact.Actor, p api.Policy) bool {
	may, restricted := a.MayOperate(author)
	return may && (!restricted || !Relaxes(p))
}
