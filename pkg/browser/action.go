// Package browser is the vocabulary of the browser API: what may be asked of a
// browser, and what it answers. A script's steps and a model's tool calls are
// the same actions.
package browser

import "encoding/json"

// ModeAgent selects control ids and fresh observations. Without it an action
// is low-level: it takes locators and coordinates.
const ModeAgent = "agent"

// Verb names an action.
type Verb string

// The verbs of the browser API.
const (
	Open          Verb = "open"
	Create        Verb = "create"
	Navigate      Verb = "navigate"
	Snapshot      Verb = "snapshot"
	FillForm      Verb = "fill_form"
	Fill          Verb = "fill"
	Click         Verb = "click"
	Follow        Verb = "follow"
	Press         Verb = "press"
	Select        Verb = "select"
	Check         Verb = "check"
	Hover         Verb = "hover"
	Scroll        Verb = "scroll"
	Drag          Verb = "drag"
	Wait          Verb = "wait"
	Screenshot    Verb = "screenshot"
	Tabs          Verb = "tabs"
	NewTab        Verb = "new_tab"
	SwitchTab     Verb = "switch_tab"
	CloseTab      Verb = "close_tab"
	Back          Verb = "back"
	Forward       Verb = "forward"
	Reload        Verb = "reload"
	Evaluate      Verb = "evaluate"
	DialogPolicy  Verb = "dialog_policy"
	Upload        Verb = "upload"
	SaveProfile   Verb = "save_profile"
	DeleteProfile Verb = "delete_profile"
	Sessions      Verb = "sessions"
	Takeover      Verb = "takeover"
	Close         Verb = "close"
)

// The verbs that only runs have.
const (
	FillCredential Verb = "fill_credential" //nolint:gosec // a verb, not a secret
	Extract        Verb = "extract"
	GoogleRequest  Verb = "google_request"
)

// Locator finds one element by one of four forms: Selector, Role with an
// optional Name, Label, or Text.
type Locator struct {
	Selector string `json:"selector,omitempty"`
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty"`
	Label    string `json:"label,omitempty"`
	Text     string `json:"text,omitempty"`
	Exact    bool   `json:"exact,omitempty"`
	// Frame is the CSS selector of the iframe to look in.
	Frame string `json:"frame,omitempty"`
}

// Action is one request to a browser. Each verb reads only its own fields.
type Action struct {
	// Mode is ModeAgent or empty. A low-level dialog_policy has "accept" or
	// "dismiss" here instead.
	Mode      string `json:"mode,omitempty"`
	Verb      Verb   `json:"action"`
	RequestID string `json:"request_id,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	PageID    string `json:"page_id,omitempty"`
	TabID     string `json:"tab_id,omitempty"`

	URL     string `json:"url,omitempty"`
	Profile string `json:"profile,omitempty"`
	Width   int    `json:"width,omitempty"`
	Height  int    `json:"height,omitempty"`

	Focus    string `json:"focus,omitempty"`
	MaxChars int    `json:"max_chars,omitempty"`
	// Offset skips so many characters of the page's text, to read it in pieces.
	Offset int `json:"offset,omitempty"`

	TargetID string `json:"target_id,omitempty"`
	LinkID   string `json:"link_id,omitempty"`
	FieldID  string `json:"field_id,omitempty"`
	Locator

	Fields Fields `json:"fields,omitempty"`
	// Value is a string, or for select also a list of strings.
	Value   json.RawMessage `json:"value,omitempty"`
	Checked *bool           `json:"checked,omitempty"`
	Key     string          `json:"key,omitempty"`
	FileID  string          `json:"file_id,omitempty"`

	X     *float64 `json:"x,omitempty"`
	Y     *float64 `json:"y,omitempty"`
	FromX *float64 `json:"from_x,omitempty"`
	FromY *float64 `json:"from_y,omitempty"`
	ToX   *float64 `json:"to_x,omitempty"`
	ToY   *float64 `json:"to_y,omitempty"`

	State      string `json:"state,omitempty"`
	TimeoutMS  *int   `json:"timeout_ms,omitempty"`
	Expression string `json:"expression,omitempty"`

	// DialogMode is "accept" or "dismiss" for a dialog_policy whose Mode is
	// taken by ModeAgent.
	DialogMode string `json:"dialog_mode,omitempty"`
	PromptText string `json:"prompt_text,omitempty"`

	// Credential names the credential of a fill_credential. Name does too,
	// unless it belongs to Role.
	Credential string `json:"credential,omitempty"`
	// Part is "username", "password" or "totp".
	Part string `json:"part,omitempty"`

	// As is the key in result.data that an extract fills.
	As string `json:"as,omitempty"`
	// IfVisible skips a script's step unless this is on the page.
	IfVisible *Locator `json:"if_visible,omitempty"`

	// Method and Body belong to google_request.
	Method string          `json:"method,omitempty"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// Agent reports whether the action is in agent mode.
func (a Action) Agent() bool { return a.Mode == ModeAgent }

// ControlID is the observed control that the action aims at, if any.
func (a Action) ControlID() string {
	for _, id := range []string{a.TargetID, a.LinkID, a.FieldID} {
		if id != "" {
			return id
		}
	}
	return ""
}

// Located reports whether the action aims at an element by locator.
func (l Locator) Located() bool {
	return l.Selector != "" || l.Role != "" || l.Label != "" || l.Text != ""
}

// CredentialName is the credential that a fill_credential asks for.
func (a Action) CredentialName() string {
	if a.Credential == "" && a.Role == "" {
		return a.Name
	}
	return a.Credential
}

// Dialogs is what a dialog_policy asks for, wherever the request put it.
func (a Action) Dialogs() string {
	if a.DialogMode == "" && !a.Agent() {
		return a.Mode
	}
	return a.DialogMode
}
