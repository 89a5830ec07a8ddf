package browser

import (
	"encoding/json"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Answer is what came of an action.
type Answer struct {
	// OK says that the request was processed; ActionOK, that the action completed.
	OK        bool   `json:"ok"`
	ActionOK  bool   `json:"action_ok"`
	Verb      Verb   `json:"action,omitempty"`
	RequestID string `json:"request_id,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	// Duplicate says that the request id was seen before and nothing was dispatched.
	Duplicate bool `json:"duplicate,omitempty"`
	// Rejected says that nothing was dispatched; Uncertain, that something may
	// have taken effect although the answer is incomplete.
	Rejected  bool `json:"rejected"`
	Uncertain bool `json:"uncertain"`

	Code          fault.Code `json:"code,omitempty"`
	Error         string     `json:"error,omitempty"`
	RetryNote     string     `json:"retry_note,omitempty"`
	RetryAfter    int        `json:"retry_after,omitempty"`
	SessionClosed bool       `json:"session_closed,omitempty"`
	Recovery      string     `json:"recovery,omitempty"`

	// Applied lists the fields that were filled before the end or the failure.
	Applied []string `json:"applied,omitzero"`
	// Page is the observation in agent mode, View the one in low-level mode.
	Page *Page `json:"page,omitempty"`
	*View
	ExpiresInSeconds int `json:"expires_in_seconds,omitempty"`

	Tabs     []Tab     `json:"tabs,omitzero"`
	Sessions []Session `json:"sessions,omitzero"`
	// Result is the value of an evaluate, an extract or a google_request.
	Result json.RawMessage `json:"result,omitempty"`
	// Screenshot is a PNG of the viewport.
	Screenshot []byte     `json:"screenshot,omitempty"`
	Downloads  []Download `json:"downloads,omitempty"`
	// Arriving names the files that are still on their way. A later answer lists them in Downloads.
	Arriving []string `json:"arriving,omitempty"`
	// File is what a read_file read.
	File *FileText `json:"file,omitempty"`
	// Copied is the text that the page put on the clipboard.
	Copied string `json:"copied,omitempty"`
	// Notes tell where the outcome is not quite what was asked, as when a field rewrote its value.
	Notes []string `json:"notes,omitempty"`
	// TakeoverURL is the console page on which a signed-in person can take the session over.
	TakeoverURL string `json:"takeover_url,omitempty"`
	// Skipped says that a step's if_visible was not on the page.
	Skipped bool `json:"skipped,omitempty"`
}

// Session is one line of the sessions listing.
type Session struct {
	ID          string `json:"session_id"`
	Tabs        int    `json:"tabs"`
	Busy        bool   `json:"busy"`
	IdleSeconds int    `json:"idle_seconds"`
}

// Download is a file that a page delivered. GET /api/artifacts/{id} has its bytes.
type Download struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// FileText is a piece of a file's text. An image has none: it comes as the answer's screenshot.
type FileText struct {
	Name string `json:"name"`
	// Format is "text", "xlsx", "pdf" or "image".
	Format string `json:"format"`
	Text   string `json:"text"`
	// Length counts the characters of the whole text.
	Length int `json:"length"`
	// NextOffset is set when the text goes on: a read_file with this offset reads on.
	NextOffset int `json:"next_offset,omitempty"`
}

// Location is the URL that the answer's observation shows, if it has one.
func (a Answer) Location() string {
	switch {
	case a.Page != nil:
		return a.Page.URL
	case a.View != nil:
		return a.URL
	}
	return ""
}

// PageStatus is the status of the answer's observation, if it has one.
func (a Answer) PageStatus() PageStatus {
	switch {
	case a.Page != nil:
		return a.Page.Status
	case a.View != nil:
		return a.Status
	}
	return ""
}
