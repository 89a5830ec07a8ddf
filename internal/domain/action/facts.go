// Package action is the ledger of a browser: which actions were asked for,
// claimed and finished, and which writes left. One ledger is one subject of
// ACTIONS. Its guard is what keeps an action from being dispatched twice.
package action

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Everywhere stands among held origins for all of them.
const Everywhere = "*"

// Policy is what the gate enforces from the start of an action until the next.
type Policy struct {
	api.Policy
	// Direct is the browser API's policy: every write is recorded and passes.
	Direct         bool `json:"direct,omitempty"`
	AllowMutations bool `json:"allow_mutations,omitempty"`
	// SharesLogin keeps credentials from being typed: the run is to use the sign-in of another.
	SharesLogin bool `json:"shares_login,omitempty"`
	// Held are the origins to which a write needs approval.
	Held  []string `json:"held,omitempty"`
	Grant *Grant   `json:"grant,omitempty"`
}

// Grant is a person's yes. It lets each of its requests out once. With none, it covers
// the one use of the control whose fingerprint it names.
type Grant struct {
	// ID is that of the run which asked.
	ID          string   `json:"id,omitempty"`
	Requests    []string `json:"requests,omitempty"`
	Fingerprint string   `json:"fingerprint"`
	Person      string   `json:"person"`
}

// Opening says that an action's session does not exist yet.
type Opening struct {
	// Computer is whose logins a run's session starts with, and saves.
	Computer string `json:"computer_id,omitempty"`
	// Shared says that the session runs beside the computer's others, as the rows of a batch do.
	Shared bool `json:"shared,omitempty"`
}

// Requested asks for an action. Numbers rise within a ledger.
type Requested struct {
	N        int       `json:"n"`
	Deadline time.Time `json:"deadline"`
	Session  string    `json:"session_id,omitempty"`
	// Executor is the boot id of the one executor that may claim the action.
	// With Opening it is empty, and any of the pool may.
	Executor string   `json:"executor,omitempty"`
	Opening  *Opening `json:"opening,omitempty"`
	// Key is the API key that owns a browser API session. A run has none.
	Key string `json:"key_id,omitempty"`
	// Person is who gets the browser, with browser.Takeover, until the next fence.
	Person string `json:"person,omitempty"`
	Typed
	Policy Policy `json:"policy"`
	// First marks a run's first look at its session. It leaves the writes that wait in the gate alone.
	First bool `json:"first,omitempty"`
	// Resumes says that this is the action which those writes stopped: it answers them in place of its input.
	Resumes bool `json:"resumes,omitempty"`
	// Lingers gives the last control time to send a write that needs a yes.
	Lingers bool `json:"lingers,omitempty"`
	// Picture asks for a screenshot of the outcome, as an artifact.
	Picture bool `json:"picture,omitempty"`
	// Record asks that what Person does be committed as Shown.
	Record bool `json:"record,omitempty"`
}

// Typed is an action as it is stored: what it would type is masked, and the whole is sealed.
type Typed struct {
	Action browser.Action  `json:"action"`
	Sealed *browser.Action `json:"-"`
}

// Seal prepares an action for a fact.
func Seal(a browser.Action) Typed {
	if masked, hidden := a.Masked(); hidden {
		return Typed{Action: masked, Sealed: &a}
	}
	return Typed{Action: a}
}

// Whole is the action as it was asked for, to a reader that opens seals.
func (t Typed) Whole() browser.Action {
	if t.Sealed != nil {
		return *t.Sealed
	}
	return t.Action
}

// Started is an executor's claim. Only the process that committed it acts.
type Started struct {
	N        int    `json:"n"`
	Executor string `json:"executor"`
	Session  string `json:"session_id,omitempty"`
}

// Finished is what came of an action.
type Finished struct {
	N         int              `json:"n"`
	Answer    browser.Answer   `json:"answer"`
	Targets   []browser.Target `json:"targets,omitempty"`
	Artifacts []api.Artifact   `json:"artifacts,omitempty"`
	// Need is the approval, credential or connection that the action lacked.
	Need *api.Need `json:"need,omitempty"`
	// GrantUsed says that the policy's grant matched, and is spent.
	GrantUsed bool `json:"grant_used,omitempty"`
	// Denied says that it failed because a person said no to its write.
	Denied bool `json:"denied,omitempty"`
	// Waiting says that a First action found writes waiting; Expects, that the last control may yet send one.
	Waiting bool `json:"waiting,omitempty"`
	Expects bool `json:"expects_write,omitempty"`
}

// Interrupted is the fence. After it, action N and those before can no longer
// be requested or started, and no write leaves until a later action starts.
type Interrupted struct {
	N      int    `json:"n"`
	Reason string `json:"reason"`
	// Lost gives the session up: an executor that still has it closes it.
	Lost bool `json:"lost,omitempty"`
}

// SessionClosed is an executor's word that a session is gone.
type SessionClosed struct {
	Session string `json:"session_id"`
	// Code is the cause. It is empty when the session was asked to close.
	Code   fault.Code `json:"code,omitempty"`
	Reason string     `json:"reason,omitempty"`
}

// WriteSent is committed before a write is forwarded. Its position in the ledger is the write's id.
type WriteSent struct {
	Request
	ApprovedBy string `json:"approved_by,omitempty"`
	// Grant is the id of the yes that it spends. Covered says that it only followed a write that did.
	Grant   string `json:"grant,omitempty"`
	Covered bool   `json:"covered,omitempty"`
	// SignIn marks a write that passed because it signs in. Person is who was in control.
	SignIn bool   `json:"sign_in,omitempty"`
	Person string `json:"person,omitempty"`
}

// WriteAnswered is the site's answer to a write, or the failure to get one.
type WriteAnswered struct {
	Write   int    `json:"write"`
	Status  int    `json:"status,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// ChannelClosed ends a WebSocket or a tunnel.
type ChannelClosed struct {
	Write int `json:"write"`
}

// WriteRefused is a request that the gate kept from leaving.
type WriteRefused struct {
	Request
	// State is Blocked or Held.
	State  WriteState `json:"state"`
	Reason string     `json:"reason"`
}

// Facts lists every fact of a ledger.
func Facts() []fact.Fact {
	return fact.List(Requested{}, Started{}, Finished{}, Interrupted{}, SessionClosed{},
		WriteSent{}, WriteAnswered{}, ChannelClosed{}, WriteRefused{}, Shown{})
}

func (Requested) Type() string     { return "browser.requested" }
func (Started) Type() string       { return "browser.started" }
func (Finished) Type() string      { return "browser.finished" }
func (Interrupted) Type() string   { return "browser.interrupted" }
func (SessionClosed) Type() string { return "browser.session_closed" }
func (WriteSent) Type() string     { return "browser.write_sent" }
func (WriteAnswered) Type() string { return "browser.write_answered" }
func (ChannelClosed) Type() string { return "browser.channel_closed" }
func (WriteRefused) Type() string  { return "browser.write_refused" }
