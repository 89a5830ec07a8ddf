package api

import (
	"encoding/json"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Status is where a run stands.
type Status string

// The statuses of a run.
const (
	Queued    Status = "queued"
	Preparing Status = "preparing"
	Running   Status = "running"
	Waiting   Status = "waiting_for_input"
	Continued Status = "continued"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether a run with this status will never act or pause again.
func (s Status) Ended() bool {
	return s == Continued || s == Completed || s == Failed || s == Cancelled
}

// PreparationState says how far the opening of a run's browser has come.
type PreparationState string

// The states of a preparation.
const (
	PreparationPending PreparationState = "pending"
	PreparationActive  PreparationState = "preparing"
	PreparationReady   PreparationState = "ready"
	PreparationFailed  PreparationState = "failed"
	PreparationUnknown PreparationState = "unknown"
)

// Outcome is how a run came out.
type Outcome string

// The outcomes.
const (
	OutcomeSuccess    Outcome = "success"
	OutcomeFailure    Outcome = "failure"
	OutcomeError      Outcome = "error"
	OutcomeCancelled  Outcome = "cancelled"
	OutcomeNeedsInput Outcome = "needs_input"
)

// Result is what a run that has paused or ended has to say.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// Code names the cause when Outcome is OutcomeError.
	Code    string          `json:"code,omitempty"`
	Summary string          `json:"summary"`
	Data    json.RawMessage `json:"data,omitempty"`
	// Warnings tell of a script's optional steps that failed, its repairs and its gaps.
	Warnings []string `json:"warnings,omitempty"`
}

// Usage is what a run has spent.
type Usage struct {
	ModelCalls   int   `json:"model_calls"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	Credits      int64 `json:"credits"`
	// CachedTokens is the part of InputTokens that the provider read from its cache, which has a price of its own.
	CachedTokens int64 `json:"cached_tokens,omitempty"`
}

// NeedType is a kind of pause.
type NeedType string

// The kinds of pause.
const (
	NeedTakeover   NeedType = "takeover"
	NeedCredential NeedType = "credential"
	NeedConnection NeedType = "connection"
	NeedContinue   NeedType = "continue"
	NeedCredits    NeedType = "credits"
	NeedApproval   NeedType = "approval"
)

// The reasons for a pause. Clients must expect others.
const (
	ReasonAgentRequest      = "agent_request"
	ReasonChallenge         = "challenge"
	ReasonUncertainEffect   = "uncertain_effect"
	ReasonRecording         = "recording"
	ReasonControlTaken      = "control_taken"
	ReasonRestored          = "restored"
	ReasonCredentialMissing = "credential_missing" //nolint:gosec // a reason, not a secret
	ReasonConnectionMissing = "connection_missing"
	ReasonCallLimit         = "call_limit"
	ReasonNoProgress        = "no_progress"
	ReasonBalance           = "insufficient_credits"
	ReasonProviderQuota     = "provider_quota"
	ReasonSensitiveEffect   = "sensitive_effect"
	ReasonHeldWrite         = "held_write"
	ReasonReadRequest       = "read_request"
	ReasonApproveWrites     = "approve_writes"
)

// Need is why a run paused.
type Need struct {
	Type    NeedType `json:"type"`
	Reason  string   `json:"reason"`
	Details Details  `json:"details"`
}

// Details names what a pause is about. Each kind of pause fills its own fields.
type Details struct {
	// Message is the words of the agent or the provider. It is untrusted text.
	Message string `json:"message,omitempty"`
	// Name is a credential's. Origin is the credential's, or that of the control to approve.
	Name     string   `json:"name,omitempty"`
	Origin   string   `json:"origin,omitempty"`
	Provider string   `json:"provider,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
	// Amount is the credits that the next model call may cost.
	Amount int64 `json:"amount,omitempty"`

	Effect  browser.Effect      `json:"effect,omitempty"`
	Control string              `json:"control,omitempty"`
	Form    []browser.FormValue `json:"form,omitempty"`
	// Method and URL are a write's. URL alone is the page's.
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	// Rule is what a yes to a read_request adds to the reads of the site.
	Rule *RequestRule `json:"rule,omitempty"`
	// Requests are the writes to approve, decoded, and Page what the page said as they were sent.
	Requests []Content    `json:"requests,omitempty"`
	Page     *PageSummary `json:"page,omitempty"`
	// Waiting says that those very requests wait to be forwarded. Otherwise a yes has their action done again.
	Waiting bool `json:"waiting,omitempty"`
	// Changes say how this differs from what a person last said yes to.
	Changes []Difference `json:"changes,omitempty"`
	// Earlier are writes that have left already, and that this one may repeat.
	Earlier []EarlierWrite `json:"earlier,omitempty"`
	// Screenshot is the id of the artifact that shows what is to be approved.
	Screenshot string `json:"screenshot,omitempty"`
	// Fingerprint stands for exactly what is to be approved. A yes is bound to it.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Artifact is a file that a run produced.
type Artifact struct {
	ID string `json:"id"`
	// Kind is "screenshot" or "download".
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}
