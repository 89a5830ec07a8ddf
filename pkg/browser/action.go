// Package browser is the vocabulary of the browser API: what may be asked of a
// browser, and what it answers. A script's steps and a model's tool calls are
// the same actions.
package browser

import (
	"encoding/json"
	"slices"
)

// ModeAgent selects control ids and fresh observations. Without it an action
// is low-level: it takes locators and coordinates.
const ModeAgent = "agent"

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
	// Row narrows the search to the one table row whose cells are exactly these.
	Row *Row `json:"row,omitempty"`
	// Column narrows it further, to that row's cell under a header.
	Column string `json:"column,omitempty"`
	// Caption is what the element must read or be labelled, whichever way finds it.
	Caption string `json:"caption,omitempty"`
	// Or lists other ways to the element, each tried when those before it match nothing.
	Or *Ways `json:"or,omitempty"`
}

// Ways are locators of one form each. They share the frame, the row and the caption of the locator that lists them.
type Ways []Locator

// Row names a table's row by some of its cells: the text of each, by its header or its column's number.
type Row map[string]string

// Point is a place in the viewport, in the pixels of a screenshot.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Spot is one end of a drag: a control by its id or a locator, or a point.
type Spot struct {
	TargetID string `json:"target_id,omitempty"`
	Locator
	X *float64 `json:"x,omitempty"`
	Y *float64 `json:"y,omitempty"`
}

// Write is a request that a step sends. A * in its URL stands for anything.
type Write struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Optional marks a write that may come during any step of the script, or not at all.
	Optional bool `json:"optional,omitempty"`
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
	// View asks for the page as a run's model sees it, in agent mode.
	View bool `json:"view,omitempty"`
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
	FileIDs []string        `json:"file_ids,omitempty"`

	// Count is 2 for a double click, and 3 for a triple one.
	Count int `json:"count,omitempty"`
	// Button is "left", "right" or "middle".
	Button string `json:"button,omitempty"`
	// Modifiers are the keys that are held during a click or a drag.
	Modifiers []string `json:"modifiers,omitempty"`
	// Times is how often a key is pressed.
	Times int `json:"times,omitempty"`
	// Marks draws the control ids on a screenshot.
	Marks bool `json:"marks,omitempty"`

	X     *float64 `json:"x,omitempty"`
	Y     *float64 `json:"y,omitempty"`
	FromX *float64 `json:"from_x,omitempty"`
	FromY *float64 `json:"from_y,omitempty"`
	ToX   *float64 `json:"to_x,omitempty"`
	ToY   *float64 `json:"to_y,omitempty"`
	From  *Spot    `json:"from,omitempty"`
	To    *Spot    `json:"to,omitempty"`
	// Via are the points that a drag passes on its way.
	Via []Point `json:"via,omitempty"`

	// Seconds is the longest that a wait lasts. With nothing to wait for, it lasts that long.
	Seconds float64 `json:"seconds,omitempty"`
	// Downloads makes a wait end when no file is on its way any more.
	Downloads bool `json:"downloads,omitempty"`
	// Gone makes a wait end when its text or element has gone.
	Gone       bool   `json:"gone,omitempty"`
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

	// As is the key in result.data that an extract or an extract_table fills, or what a for_each calls its item.
	As string `json:"as,omitempty"`
	// NextID and Next name the control that turns an extract_table's page, up to MaxPages.
	NextID   string   `json:"next_id,omitempty"`
	Next     *Locator `json:"next,omitempty"`
	MaxPages int      `json:"max_pages,omitempty"`

	// After and Before make an extract keep only the text between these words.
	After  string `json:"after,omitempty"`
	Before string `json:"before,omitempty"`
	// Each makes an extract give a list: one entry for each match of this selector inside its element.
	Each string `json:"each,omitempty"`
	// Columns names the fields to keep of each entry: by header for an extract_table, by selector with Each.
	Columns map[string]string `json:"columns,omitempty"`

	// Brief asks for the page's address, title, status and dialog alone. A run sets it on its script's steps.
	Brief bool `json:"brief,omitempty"`
	// SignIn says that from this step on, a page that asks for a sign-in gets the stored credential of its origin.
	SignIn bool `json:"sign_in,omitempty"`
	// In names the list, in variables or in extracted data, for each item of which a for_each does its Steps.
	In    string   `json:"in,omitempty"`
	Steps []Action `json:"steps,omitempty"`
	// Sends lists the writes that a step must send, and the only ones that it may. An empty list allows none.
	Sends []Write `json:"sends,omitzero"`
	// Optional says that a step's failure is reported, and does not fail the run.
	Optional bool `json:"optional,omitempty"`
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

// Located reports whether the locator has one of its forms.
func (l Locator) Located() bool {
	return l.Selector != "" || l.Role != "" || l.Label != "" || l.Text != "" || l.Row != nil
}

// Aim is the locator of the element that the action aims at. It leaves out
// the text of a type, which is typed, and a name that is a credential's.
func (a Action) Aim() Locator {
	l := a.Locator
	switch {
	case a.Verb == Type:
		l.Text = ""
	case a.Verb == FillCredential && l.Role == "":
		l.Name = ""
	}
	return l
}

// Located reports whether the action aims at an element by locator.
func (a Action) Located() bool { return a.Aim().Located() }

// Files lists the ids of the files that the action names.
func (a Action) Files() []string {
	if a.FileID == "" || slices.Contains(a.FileIDs, a.FileID) {
		return a.FileIDs
	}
	return append([]string{a.FileID}, a.FileIDs...)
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
