package api

import (
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Failure is the body of every answer that is an error.
type Failure struct {
	OK bool `json:"ok"`
	fault.Error
}

// Done is the answer of a route that has nothing else to say.
type Done struct {
	OK bool `json:"ok"`
}

// Health is the answer of /healthz and /readyz. Each check is "ok" or what is wrong.
type Health struct {
	OK     bool              `json:"ok"`
	Checks map[string]string `json:"checks,omitempty"`
}

// Availability says whether a computer could start a run now.
type Availability string

// The availabilities of a computer.
const (
	Available Availability = "available"
	InUse     Availability = "in_use"
	// Unavailable means that its pool has no live executor; NotReady, none with a working browser.
	Unavailable Availability = "unavailable"
	NotReady    Availability = "not_ready"
)

// ComputerReady is the state of a computer that is on record. It says nothing of availability.
const ComputerReady = "ready"

// DefaultPool is the pool of a computer that names none, and of browser API sessions.
const DefaultPool = "default"

// Computer is an account's lasting browser.
type Computer struct {
	ID           string       `json:"id"`
	Label        string       `json:"label"`
	Pool         string       `json:"pool"`
	State        string       `json:"state"`
	Availability Availability `json:"availability"`
	// RunID is the run that holds it.
	RunID string `json:"run_id,omitempty"`
	Display
}

// ComputerList is the answer of GET /api/computers.
type ComputerList struct {
	Computers []Computer `json:"computers"`
}

// ComputerStatus is the answer of GET /api/status.
type ComputerStatus struct {
	// Computer is null if none was named and the account does not have exactly one.
	Computer     *Computer    `json:"computer"`
	Capabilities Capabilities `json:"capabilities"`
	Brain        Brain        `json:"brain"`
}

// Capabilities says what a computer can be used for now.
type Capabilities struct {
	Browser  bool `json:"browser"`
	Script   bool `json:"script"`
	Agent    bool `json:"agent"`
	Takeover bool `json:"takeover"`
}

// Brain says whether there is a model for agent runs.
type Brain struct {
	Configured bool `json:"configured"`
	// Models are the names that a run may choose from, the default first. It is absent unless there are several.
	Models *[]string `json:"models,omitempty"`
}

// CredentialRequest is the body of PUT /api/credentials/{name}.
type CredentialRequest struct {
	Origin   string `json:"origin"`
	Username string `json:"username"`
	Password string `json:"password"`
	// TOTPSecret is a base32 secret, or the otpauth:// URL that holds one.
	TOTPSecret string `json:"totp_secret,omitempty"`
}

// Credential is all that any route tells of a credential.
type Credential struct {
	Name      string    `json:"name"`
	Origin    string    `json:"origin"`
	TOTP      bool      `json:"totp"`
	UpdatedAt time.Time `json:"updated_at"`
}

// CredentialAnswer is the answer of PUT /api/credentials/{name}.
type CredentialAnswer struct {
	Credential Credential `json:"credential"`
}

// CredentialList is the answer of GET /api/credentials.
type CredentialList struct {
	Credentials []Credential `json:"credentials"`
}

// File is an upload that a run or a session may attach.
type File struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// FileAnswer is the answer of POST /api/files.
type FileAnswer struct {
	File File `json:"file"`
}

// WebhookSecret is the answer of GET and POST /api/webhook-secret.
type WebhookSecret struct {
	Secret string `json:"secret"`
}

// Credits is the answer of GET /api/credits.
type Credits struct {
	// Metered is false until the account's first grant.
	Metered bool  `json:"metered"`
	Balance int64 `json:"balance"`
	// Available is the balance less what model calls under way have reserved.
	Available int64 `json:"available"`
	// Entries are the latest grants and charges, newest first.
	Entries []CreditEntry `json:"entries"`
}

// CreditEntry is a grant, or with RunID a charge, whose amount is negative.
type CreditEntry struct {
	At      time.Time `json:"at"`
	Amount  int64     `json:"amount"`
	Balance int64     `json:"balance"`
	RunID   string    `json:"run_id,omitempty"`
}
