package scheduler

import (
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/services/scheduler/internal/llm"
)

// model is a model that runs may use, and the way to it.
type model struct {
	settings.Model
	client *llm.Client
	listed bool
}

// newModels gives the models by name. The default one is there under "" too.
func newModels(brain settings.Brain) map[string]*model {
	all, _ := brain.Models() // settings are validated at start
	models := map[string]*model{}
	for i, m := range all {
		models[m.Name] = &model{Model: m, client: llm.New(m.Brain), listed: i > 0}
		if i == 0 {
			models[""] = models[m.Name]
		}
	}
	return models
}

// explain adds to a failure which model it was, and which may take over.
func (m *model) explain(failure chat.Failure) chat.Failure {
	if failure.Model, failure.Fallback = m.Name, m.Fallback; m.listed {
		failure.Message += fmt.Sprintf(" (This is the model %q, whose settings are its entry in RAM_BRAIN_MODELS.)", m.Name)
	}
	return failure
}
