// Package live is what passes between a person's viewer and a browser. It
// travels on core NATS and is never stored.
//
// A scope is the id of a run, or of a browser API session.
package live

import "github.com/ramtrail/ramtrail/pkg/browser"

// Frames is the subject on which a scope's executor publishes each Frame.
func Frames(account, scope string) string { return "live." + account + "." + scope + ".frame" }

// Watchers is the subject on which a viewer publishes a Watch every few
// seconds. Frames flow only while it does.
func Watchers(account, scope string) string { return "live." + account + "." + scope + ".watch" }

// Inputs is the subject on which a viewer publishes each Input.
func Inputs(account, scope string) string { return "live." + account + "." + scope + ".input" }

// Watch says that somebody is looking.
type Watch struct {
	// Person is set while the viewer's person holds control, and keeps it from lapsing.
	Person string `json:"person,omitempty"`
	// Fresh asks for a frame at once, since a still page sends none.
	Fresh bool `json:"fresh,omitempty"`
}

// Frame is a picture of the active tab.
type Frame struct {
	JPEG []byte `json:"jpeg"`
	// Width and Height are the viewport's, in the units of Input's X and Y.
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Tabs   []browser.Tab `json:"tabs"`
	// Prompt is what the page asks of the person in control, if anything. JPEG may then be missing.
	Prompt *Prompt `json:"prompt,omitempty"`
	// Person is whose input the browser takes now, if anyone's.
	Person string `json:"person,omitempty"`
}

// InputKind says which of an Input's fields count.
type InputKind string

// The kinds of input.
const (
	MouseMove InputKind = "mouse_move"
	MouseDown InputKind = "mouse_down"
	MouseUp   InputKind = "mouse_up"
	Wheel     InputKind = "wheel"
	KeyDown   InputKind = "key_down"
	KeyUp     InputKind = "key_up"
	Paste     InputKind = "paste"
	Navigate  InputKind = "navigate"
	Back      InputKind = "back"
	Forward   InputKind = "forward"
	Reload    InputKind = "reload"
	SwitchTab InputKind = "switch_tab"
	NewTab    InputKind = "new_tab"
	CloseTab  InputKind = "close_tab"
	Reply     InputKind = "answer"
)

// Input is one thing that a person did.
type Input struct {
	// Person is set by the gateway. The executor drops input from anyone not in control.
	Person string    `json:"person,omitempty"`
	Kind   InputKind `json:"kind"`

	X      float64 `json:"x,omitempty"`
	Y      float64 `json:"y,omitempty"`
	DeltaX float64 `json:"delta_x,omitempty"`
	DeltaY float64 `json:"delta_y,omitempty"`
	// Button is "left", "middle" or "right".
	Button string `json:"button,omitempty"`
	Clicks int    `json:"clicks,omitempty"`

	// Key and Code are those of the DOM's KeyboardEvent.
	Key  string `json:"key,omitempty"`
	Code string `json:"code,omitempty"`
	// Modifiers adds up Alt 1, Control 2, Meta 4 and Shift 8.
	Modifiers int `json:"modifiers,omitempty"`

	Text   string `json:"text,omitempty"`
	URL    string `json:"url,omitempty"`
	TabID  string `json:"tab_id,omitempty"`
	Answer Answer `json:"answer,omitzero"`
}
