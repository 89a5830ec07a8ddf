package browser

// PageStatus says whether a page can be read, and what stands in the way.
type PageStatus string

// The statuses of a page.
const (
	Ready                PageStatus = "ready"
	Loading              PageStatus = "loading"
	LoginRequired        PageStatus = "login_required"
	VerificationRequired PageStatus = "verification_required"
)

// Page is an agent-mode observation. Its control ids last until the tab's next
// one or, if it has a view, as long as their elements do.
type Page struct {
	// PageID is the session id, a dot, and a part of its own.
	PageID    string     `json:"page_id"`
	SessionID string     `json:"session_id"`
	TabID     string     `json:"tab_id"`
	URL       string     `json:"url"`
	Title     string     `json:"title"`
	Status    PageStatus `json:"status"`
	// HTTPStatus is that of the document, when it came from the network.
	HTTPStatus int    `json:"http_status,omitempty"`
	Text       string `json:"text"`
	// NextOffset is set when the text goes on, or the view if there is one: a snapshot with this offset reads on.
	NextOffset    int       `json:"next_offset,omitempty"`
	Controls      []Control `json:"controls"`
	TotalControls int       `json:"total_controls"`
	Truncated     bool      `json:"truncated"`
	Tabs          []Tab     `json:"tabs"`
	LastDialog    *Dialog   `json:"last_dialog,omitempty"`
	// Messages were shown since the last answer, and have gone again.
	Messages []string `json:"messages,omitempty"`
	// View is the text and the controls together, in reading order, if the action asked for it.
	View string `json:"view,omitempty"`
	// ViewBreaks are places at which a reader with less room may cut the view.
	ViewBreaks []ViewBreak `json:"view_breaks,omitempty"`
}

// NewMark follows, in a view, a control that the action brought onto the page.
const NewMark = " (new)"

// ViewBreak says that a snapshot with Offset reads on after so many Bytes of a view.
type ViewBreak struct {
	Bytes  int `json:"bytes"`
	Offset int `json:"offset"`
}

// Control is something on a page that a person could operate.
type Control struct {
	// ID is "field-N", "button-N" or "link-N", counted through the observation.
	ID    string `json:"id"`
	Tag   string `json:"tag"`
	Label string `json:"label"`
	// Context is the text of the control's row, given when its label alone is ambiguous.
	Context  string   `json:"context,omitempty"`
	Type     string   `json:"type,omitempty"`
	Role     string   `json:"role,omitempty"`
	Value    string   `json:"value,omitempty"`
	Href     string   `json:"href,omitempty"`
	Checked  *bool    `json:"checked,omitempty"`
	Expanded *bool    `json:"expanded,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	ReadOnly bool     `json:"readonly,omitempty"`
	Required bool     `json:"required,omitempty"`
	Options  []Option `json:"options,omitempty"`
}

// Option is one choice of a select.
type Option struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Tab is one of a session's tabs.
type Tab struct {
	ID     string `json:"tab_id"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Active bool   `json:"active"`
}

// Dialog is an alert, confirm, prompt or beforeunload that a page raised.
type Dialog struct {
	Type     string `json:"type"`
	Message  string `json:"message"`
	Accepted bool   `json:"accepted"`
}

// View is a low-level observation.
type View struct {
	TabID         string     `json:"tab_id"`
	URL           string     `json:"url"`
	Title         string     `json:"title"`
	Status        PageStatus `json:"status"`
	HTTPStatus    int        `json:"http_status,omitempty"`
	Text          string     `json:"text"`
	Elements      []Element  `json:"elements"`
	Accessibility string     `json:"accessibility"`
	Frames        []Frame    `json:"frames"`
	LastDialog    *Dialog    `json:"last_dialog"`
	// Messages were shown since the last answer, and have gone again.
	Messages []string `json:"messages,omitempty"`
}

// Element is a control as the low-level mode shows it: with a selector and a
// place in the viewport instead of an id.
type Element struct {
	Tag      string `json:"tag"`
	Role     string `json:"role,omitempty"`
	Label    string `json:"label"`
	Type     string `json:"type,omitempty"`
	Value    string `json:"value,omitempty"`
	Href     string `json:"href,omitempty"`
	Checked  *bool  `json:"checked,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Selector string `json:"selector,omitempty"`
	// Frame goes with Selector, for a control inside an iframe.
	Frame string  `json:"frame,omitempty"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

// Frame is an iframe of a page. Selector is what a locator's frame takes.
type Frame struct {
	URL      string `json:"url"`
	Name     string `json:"name,omitempty"`
	Selector string `json:"selector,omitempty"`
}
