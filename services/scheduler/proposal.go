package scheduler

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
)

// propose offers the repairs with which a run succeeds as its recipe's next version.
// It comes before the run's last event, so that whoever sees the end finds the proposal.
func (w *worker) propose(ctx context.Context) error {
	r := w.story.State
	mends := r.Mended()
	if len(mends) == 0 {
		return nil
	}
	name, version, err := recipe.ParseName(r.Request.Recipe)
	if err != nil {
		return err
	}
	s, err := admission.LoadRecipe(ctx, w.Log.Public(), r.Account, name)
	if err != nil {
		return err
	}
	return s.Decide(ctx, w.actor, func(h *recipe.History) ([]fact.Fact, error) {
		return h.Propose(recipe.Proposed{Run: r.ID, Base: version, Mends: mends}), nil
	})
}
