package run

import (
	"cmp"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// failoverAfter is how many failures in a row show that a model is down.
const failoverAfter = 2

// Model names the model that the run calls next. It is "" for the default one.
func (r *Run) Model() string { return cmp.Or(r.fallback, r.Request.Model) }

// ModelUnknown ends a run whose model this scheduler has not been given.
func (r *Run) ModelUnknown() []fact.Fact {
	if r.stopping() {
		return nil
	}
	return fact.List(Ending{failure(CodeNoBrain, "The scheduler has no model named %q; add it to RAM_BRAIN_MODELS.", r.Model())})
}

// failsOver reports whether a failure hands the run to another model. It stays with that one, whose
// cache and reasoning then build up, and never goes back to one that has failed it.
func (r *Run) failsOver(f chat.Failure) bool {
	down := f.Kind == chat.Quota || (f.Kind == chat.Transient && (r.failures+1 >= failoverAfter || f.RetryAfter > longestPause))
	return down && f.Fallback != "" && f.Fallback != f.Model && !slices.Contains(r.abandoned, f.Fallback)
}

// refused ends a run at a refusal, since the same conversation would be refused again.
func refused(explanation string) Ending {
	return Ending{failure(CodeBrainRefused, "The model declined to go on: %s", cmp.Or(explanation, "its provider gave no reason."))}
}
