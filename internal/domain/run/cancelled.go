package run

import (
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// maxDoubts bounds the writes that a cancelled run's summary names.
const maxDoubts = 3

// whereStopped is what a cancelled run has to say beyond that.
type whereStopped struct {
	// cutStep is the script's step that was under way when the cancel came, if one was.
	cutStep int
	// doubts are the writes that left and may or may not have taken effect.
	doubts []action.Write
}

// applyStop comes before applyBrowser, since it needs the pending op as it was.
func (r *Run) applyStop(e fact.Entry) {
	switch f := e.Fact.(type) {
	case CancelRequested:
		if op, ok := r.op.(ActionRequested); ok {
			r.cutStep = op.Step
		}
	case WriteRecorded:
		doubtful := f.State == action.Uncertain && f.Settled == nil && (f.Pending || f.Holds())
		r.doubts = slices.DeleteFunc(slices.Clone(r.doubts), func(w action.Write) bool { return w.ID == f.ID })
		if doubtful && len(r.doubts) < maxDoubts {
			r.doubts = append(r.doubts, f.Write)
		}
	}
}

// cancelled is the result of a cancelled run: where it stopped, and which writes are in doubt.
func (r *Run) cancelled() api.Result {
	summary, steps := "The run was cancelled.", len(r.Request.Steps)
	switch {
	case r.cutStep > 0:
		summary += fmt.Sprintf(" It stopped during step %d of %d.", r.cutStep, steps)
	case r.StepsDone > 0 && !r.Agentic():
		summary += fmt.Sprintf(" It stopped after step %d of %d.", r.StepsDone, steps)
	}
	for _, w := range r.doubts {
		summary += fmt.Sprintf(" %s %s was sent, and may have gone through.", w.Method, w.URL)
	}
	if len(r.doubts) > 0 {
		summary += " Check the site before you repeat it."
	}
	return api.Result{Outcome: api.OutcomeCancelled, Summary: summary}
}
