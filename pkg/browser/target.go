package browser

// Effect is a kind of change that needs a person's yes, or a policy that names it.
type Effect string

// The sensitive effects.
const (
	Purchase Effect = "purchase"
	Transfer Effect = "transfer"
	Delete   Effect = "delete"
	Send     Effect = "send"
)

// Target is a control that an action operated, described so that it can be
// found again on another day.
type Target struct {
	// ControlID is the id that the action gave, in agent mode.
	ControlID string  `json:"control_id,omitempty"`
	Locator   Locator `json:"locator"`
	Label     string  `json:"label,omitempty"`
	// Kind is "text", "select", "check", "file", "button" or "link".
	Kind string `json:"kind"`
	// Option is the label of the option that was chosen in a select.
	Option string `json:"option,omitempty"`
	// Options are the labels of all that were chosen in a multiple select.
	Options *[]string `json:"options,omitempty"`
	// After and Before are the words around a value that an extract took from a longer text.
	After  string `json:"after,omitempty"`
	Before string `json:"before,omitempty"`
	// Secret says that the control takes a password.
	Secret bool `json:"secret,omitempty"`
	// Dialog says that the control is in a dialog, or in a banner that lies over the page.
	Dialog bool `json:"dialog,omitempty"`
	// Record is the row, item or card that the control belongs to.
	Record *Record `json:"record,omitempty"`
}

// Record is a row, an item or a card, as a locator could name it.
type Record struct {
	// Cells are its texts, in order.
	Cells []Cell `json:"cells"`
	// Locator finds the control inside it.
	Locator Locator `json:"locator"`
}

// Cell is one text of a Record.
type Cell struct {
	// Column is its header, its number, or * outside a table.
	Column string `json:"column"`
	Text   string `json:"text"`
	// Unique says that no other record has this text there.
	Unique bool `json:"unique,omitempty"`
}

// Intent is what an action is about to operate, as a person would see it.
type Intent struct {
	// Origin is that of the control's own frame.
	Origin  string      `json:"origin"`
	Control string      `json:"control,omitempty"`
	Form    []FormValue `json:"form,omitempty"`
	// Effect is set when the control, its form or its fields look sensitive.
	Effect Effect `json:"effect,omitempty"`
}

// FormValue is a field of a form and what it holds. Secrets are masked.
type FormValue struct {
	Label string `json:"label"`
	Value string `json:"value"`
}
