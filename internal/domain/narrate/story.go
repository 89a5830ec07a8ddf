package narrate

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Story is a run's notable lines, in the order in which a person would tell them.
// It implements eventlog.State. Apply never changes what a copy of Steps shares with it.
type Story struct {
	RunID string
	Steps []api.StoryStep

	narrator Narrator
	// writes has the event that first told of each write that had no answer then, by the write's id.
	writes map[int]int
	// acting is where in Steps the pending action belongs: before the writes that it causes.
	acting int
}

// Apply tells one more fact.
func (s *Story) Apply(e fact.Entry) {
	line := s.narrator.Tell(e)
	step := api.StoryStep{RunID: s.RunID, EventID: e.ID, At: e.At, Kind: line.Kind, Words: line.Detail, Trouble: line.Trouble}
	at := len(s.Steps)
	switch f := e.Fact.(type) {
	case run.ActionRequested, run.Preparing:
		s.acting = at
	case run.Started:
		step.Artifacts, at = f.Artifacts, s.acting
	case run.ActionFinished:
		step.Artifacts, at = f.Artifacts, s.acting
	case run.Closed:
		step.Artifacts = f.Artifacts
	case run.WriteRecorded:
		if earlier, told := s.writes[f.ID]; told {
			// Its answer takes the place of the line that waited for it.
			i := slices.IndexFunc(s.Steps, func(told api.StoryStep) bool { return told.EventID == earlier })
			s.Steps = slices.Clone(s.Steps)
			s.Steps[i].Words, s.Steps[i].Trouble = step.Words, step.Trouble
			return
		} else if f.Pending && line.Notable() {
			if s.writes == nil {
				s.writes = map[int]int{}
			}
			s.writes[f.ID] = e.ID
		}
	}
	if !line.Notable() && len(step.Artifacts) > 0 {
		step.Kind = api.StepAction // Its picture would otherwise be in no report.
	}
	switch {
	case step.Kind == "":
	case at == len(s.Steps):
		s.Steps = append(s.Steps, step)
	default:
		s.Steps = slices.Insert(slices.Clip(s.Steps), at, step)
	}
}
