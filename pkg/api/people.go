package api

import "time"

// Role says what a person may do in an account's console. Every role may look.
type Role string

// The roles. An operator starts and steers runs, an approver answers what they ask
// for, and an owner does both and manages the account's people, keys and computers.
const (
	RoleOwner    Role = "owner"
	RoleOperator Role = "operator"
	RoleApprover Role = "approver"
	RoleViewer   Role = "viewer"
)

// Operates reports whether the role starts and steers runs.
func (r Role) Operates() bool { return r == RoleOwner || r == RoleOperator }

// Approves reports whether the role answers approvals.
func (r Role) Approves() bool { return r == RoleOwner || r == RoleApprover }

// PersonRequest is the body of POST /api/admin/accounts/{id}/people.
type PersonRequest struct {
	Name string `json:"name"`
	// Email is what they sign in with, by password or by single sign-on, and where they are told of pauses.
	Email string `json:"email"`
	Role  Role   `json:"role"`
}

// PersonChange is the body of PATCH /api/admin/accounts/{id}/people/{person}. What it leaves out stays as it is.
type PersonChange struct {
	Name  *string `json:"name,omitempty"`
	Email *string `json:"email,omitempty"`
	Role  *Role   `json:"role,omitempty"`
	// Muted keeps mail about pauses from them.
	Muted *bool `json:"muted,omitempty"`
}

// Person is someone who may sign in to an account's console.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Email is empty for a first owner who has given none.
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	Muted     bool      `json:"muted,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// SignedInAt is their last sign-in.
	SignedInAt time.Time `json:"signed_in_at,omitzero"`
}

// PersonAnswer is the answer of every route that gives one person.
type PersonAnswer struct {
	Person Person `json:"person"`
	// Link is a URL that signs them in once. Only an invitation gives it.
	Link string `json:"link,omitempty"`
}

// PersonList is the answer of GET /api/admin/accounts/{id}/people.
type PersonList struct {
	People []Person `json:"people"`
}

// AccountSettings is the answer of GET and PATCH /api/admin/accounts/{id}/settings.
type AccountSettings struct {
	// SeparateApprover keeps whoever started a run from approving what it asks for.
	SeparateApprover bool `json:"separate_approver"`
	// ChatWebhookHost is the host of the webhook that is told of every pause. No route returns its URL.
	ChatWebhookHost string `json:"chat_webhook_host,omitempty"`
}

// AccountSettingsChange is the body of PATCH /api/admin/accounts/{id}/settings. What it leaves out stays as it is.
type AccountSettingsChange struct {
	SeparateApprover *bool `json:"separate_approver,omitempty"`
	// ChatWebhookURL takes a POST of {"text": "..."}, as Slack's incoming webhooks do. An empty one ends that.
	ChatWebhookURL *string `json:"chat_webhook_url,omitempty"`
}

// CredentialChange is the body of PATCH /api/credentials/{name}. What it leaves out stays as it is.
type CredentialChange struct {
	// Origin moves the credential to another site. Its secrets must then be given again.
	Origin   *string `json:"origin,omitempty"`
	Username *string `json:"username,omitempty"`
	Password *string `json:"password,omitempty"`
	// TOTPSecret is removed by an empty one.
	TOTPSecret *string `json:"totp_secret,omitempty"`
}

// ComputerChange is the body of PATCH /api/admin/computers/{id}. What it leaves out stays as it is.
type ComputerChange struct {
	Label *string `json:"label,omitempty"`
	Pool  *string `json:"pool,omitempty"`
	// These hold from the computer's next session. An empty one goes back to its default.
	Locale   *string `json:"locale,omitempty"`
	TimeZone *string `json:"time_zone,omitempty"`
	Width    *int    `json:"width,omitempty"`
	Height   *int    `json:"height,omitempty"`
}
