package admission

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Brain says whether there is a model, and which ones a run may choose from.
func (ad *Admission) Brain() api.Brain {
	brain := api.Brain{Configured: ad.HasBrain()}
	if models := ad.models(); len(models) > 1 {
		brain.Models = &models
	}
	return brain
}

// models asks the schedulers, as HasBrain does.
func (ad *Admission) models() (names []string) {
	schedulers := ad.node.Presence.Members(presence.Scheduler)
	if len(schedulers) == 0 {
		return ad.node.Settings.Brain.ModelNames()
	}
	for _, scheduler := range schedulers {
		for _, name := range scheduler.Models {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (ad *Admission) checkModel(name string) error {
	if name == "" {
		return nil
	}
	models := ad.models()
	switch {
	case len(models) == 0:
		return fault.New(fault.BrainNotConfigured, "model is %.80q, and the server has no model", name)
	case !slices.Contains(models, name):
		return fault.New(fault.InvalidRequest, "model must be one of %s, not %.80q", strings.Join(models, ", "), name)
	}
	return nil
}
