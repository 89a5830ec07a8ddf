package run

import (
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
)

// StepSkipped says that an optional step failed, and that the script goes on.
type StepSkipped struct {
	At     script.Position `json:"at"`
	Reason string          `json:"reason"`
	// Through is the last step that is passed over with it: itself, or the last of its loop's item.
	Through script.Position `json:"through"`
}

// SigningIn is the intent to sign in, on a page that stands in the way of a script's next step.
type SigningIn struct {
	URL string `json:"url"`
}

// Rewound takes a script back to its last write or its last navigate, since the page has lost what the steps after it did.
type Rewound struct {
	// To is the last step that stays done.
	To  script.Position `json:"to"`
	URL string          `json:"url,omitempty"`
}

// Repaired gives a recipe back to its steps, after the model has worked on one.
type Repaired struct {
	script.Mend
	// Done says that the step has been done. Otherwise it is tried again.
	Done bool `json:"done,omitempty"`
}

func scriptFacts() []fact.Fact {
	return fact.List(StepSkipped{}, SigningIn{}, Rewound{}, Repaired{})
}

func (StepSkipped) Type() string { return "script.step_skipped" }
func (SigningIn) Type() string   { return "script.signing_in" }
func (Rewound) Type() string     { return "script.rewound" }
func (Repaired) Type() string    { return "script.repaired" }
