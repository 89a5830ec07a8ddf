package run

import "github.com/ramtrail/ramtrail/internal/domain/fact"

// Facts lists every fact of a run.
func Facts() []fact.Fact {
	return append(scriptFacts(),
		Created{}, Claimed{}, Acquired{}, Preparing{}, PreparationUnknown{}, Reconciled{},
		Deferred{}, Opened{}, Started{}, ActionRequested{}, ActionFinished{}, WriteRecorded{},
		SessionLost{}, Fenced{}, HandedOver{}, ModelRequested{}, ModelFailed{}, ModelAnswered{},
		Noted{}, CallsDropped{}, Nudged{}, Pausing{}, Paused{}, ControlTaken{},
		Attending{}, Attended{}, ControlReleased{}, ApprovalDecided{}, Releasing{}, Ending{},
		Closing{}, Closed{}, Freed{}, Continued{}, CancelRequested{}, Cancelled{},
		Completed{}, Failed{}, Erased{}, WriteSettled{}, CallRefused{}, Moved{},
	)
}

// A fact's type is also the type of its public event.

func (Created) Type() string            { return "run.created" }
func (Claimed) Type() string            { return "run.claimed" }
func (Acquired) Type() string           { return "run.acquired" }
func (Preparing) Type() string          { return "run.preparing" }
func (PreparationUnknown) Type() string { return "run.preparation_unknown" }
func (Reconciled) Type() string         { return "run.reconciled" }
func (Deferred) Type() string           { return "action.deferred" }
func (Opened) Type() string             { return "session.opened" }
func (Started) Type() string            { return "run.started" }
func (ActionRequested) Type() string    { return "action.requested" }
func (ActionFinished) Type() string     { return "action.finished" }
func (WriteRecorded) Type() string      { return "write.recorded" }
func (SessionLost) Type() string        { return "session.lost" }
func (Fenced) Type() string             { return "session.fenced" }
func (HandedOver) Type() string         { return "script.handed_over" }
func (ModelRequested) Type() string     { return "model.requested" }
func (ModelFailed) Type() string        { return "model.failed" }
func (ModelAnswered) Type() string      { return "model.answered" }
func (Noted) Type() string              { return "model.noted" }
func (CallsDropped) Type() string       { return "model.calls_dropped" }
func (Nudged) Type() string             { return "model.nudged" }
func (Pausing) Type() string            { return "run.pausing" }
func (Paused) Type() string             { return "run.paused" }
func (ControlTaken) Type() string       { return "control.taken" }
func (Attending) Type() string          { return "control.attending" }
func (Attended) Type() string           { return "control.attended" }
func (ControlReleased) Type() string    { return "control.released" }
func (ApprovalDecided) Type() string    { return "approval.decided" }
func (Releasing) Type() string          { return "run.releasing" }
func (Ending) Type() string             { return "run.ending" }
func (Closing) Type() string            { return "session.closing" }
func (Closed) Type() string             { return "session.closed" }
func (Freed) Type() string              { return "run.freed" }
func (Continued) Type() string          { return "run.continued" }
func (CancelRequested) Type() string    { return "run.cancel_requested" }
func (Cancelled) Type() string          { return "run.cancelled" }
func (Completed) Type() string          { return "run.completed" }
func (Failed) Type() string             { return "run.failed" }
func (Erased) Type() string             { return "run.erased" }
