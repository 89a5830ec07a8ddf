package run

import (
	"encoding/json"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Created is a run's first fact. What its steps would type, and its variables, are masked.
type Created struct {
	Request api.RunRequest `json:"request"`
	Pool    string         `json:"pool"`
	// Row is set for a run of a batch.
	Row *Row `json:"batch_row,omitempty"`
	// The rest is set for a continuation.
	Previous  string     `json:"previous_run_id,omitempty"`
	Root      string     `json:"root_run_id,omitempty"`
	Message   string     `json:"message,omitempty"`
	Inherited *Inherited `json:"inherited,omitempty"`
	Sealed    *Script    `json:"-"`
}

// Script is the part of a request that may hold passwords.
type Script struct {
	Steps     []browser.Action `json:"steps,omitempty"`
	Variables api.Variables    `json:"variables,omitempty"`
}

// Inherited is what passes from a run to its continuation.
type Inherited struct {
	// Holder is the run under whose name the computer is still held.
	Holder string `json:"holder,omitempty"`
	// Session and Executor name the live browser, and URL its last page.
	Session  string `json:"session_id,omitempty"`
	Executor string `json:"executor,omitempty"`
	URL      string `json:"url,omitempty"`
	// Written are the origins that writes have left for. Writes to Held ones need approval.
	Written []string `json:"written,omitempty"`
	Held    []string `json:"held,omitempty"`
	// Grant is a yes that is not yet spent. Denied are the fingerprints that got a no.
	Grant  *action.Grant `json:"grant,omitempty"`
	Denied []string      `json:"denied,omitempty"`
	Approvals
	// StepsDone counts the script's steps that were dispatched, and Data holds what they extracted.
	StepsDone int                        `json:"steps_done,omitempty"`
	Data      map[string]json.RawMessage `json:"data,omitempty"`
	// Extracted holds what the model's calls extracted, for the result.
	Extracted map[string]json.RawMessage `json:"extracted,omitempty"`
	// HandedOver says that the agent has taken a script over.
	HandedOver bool `json:"handed_over,omitempty"`
	// Progress is the rest of where a script stands.
	Progress Progress `json:"progress,omitzero"`
}

// Claimed makes a scheduler the run's owner, and ousts the one before.
type Claimed struct {
	Scheduler string `json:"scheduler"`
	Epoch     int    `json:"epoch"`
}

// Acquired says that the run has its computer.
type Acquired struct{}

// Op is one request of a run to its browser. N is its number in the run's ledger.
type Op struct {
	N       int    `json:"n"`
	Session string `json:"session_id"`
	// Executor is empty when the session is to be opened.
	Executor string `json:"executor,omitempty"`
	action.Typed
}

// Preparing is the intent to open the run's browser and its first page.
type Preparing struct{ Op }

// PreparationUnknown says that a preparation started and left no result. It waits for Reconciled.
type PreparationUnknown struct {
	Cause string `json:"cause"`
}

// Reconciled queues a run again whose preparation turned out to have finished.
type Reconciled struct{}

// Deferred says that an op did not start, and is asked for again at Until.
type Deferred struct {
	N      int       `json:"n"`
	Reason string    `json:"reason"`
	Until  time.Time `json:"until"`
}

// Opened says which executor has the run's new session.
type Opened struct {
	Session  string `json:"session_id"`
	Executor string `json:"executor"`
}

// Started ends the preparation. Answer holds the first observation.
type Started struct {
	// Waiting says that writes of the run before wait in the gate, and that the page was therefore not looked at.
	Waiting   bool           `json:"waiting,omitempty"`
	Answer    browser.Answer `json:"answer"`
	Artifacts []api.Artifact `json:"artifacts,omitempty"`
}

// ActionRequested is the intent of a script's step, of a model's call, or with neither of a look at the page.
type ActionRequested struct {
	Op
	// Step counts from 1.
	Step int    `json:"step,omitempty"`
	Call string `json:"call_id,omitempty"`
	// Inner leads from Step, if that is a loop, to the step inside it.
	Inner script.Position `json:"inner,omitempty"`
	// Aside marks an action that follows Step and is no step: a wait for its writes, a sign-in, the reopening of its page.
	Aside bool `json:"aside,omitempty"`
	// Resumes says that it completes the action whose writes wait in the gate.
	Resumes bool `json:"resumes,omitempty"`
	// Lingers marks the look with which a run waits, before it succeeds, for its last control's write.
	Lingers bool `json:"lingers,omitempty"`
}

// ActionFinished is what came of an action. If it was interrupted, Answer says
// Rejected or Uncertain from the evidence.
type ActionFinished struct {
	N         int              `json:"n"`
	Step      int              `json:"step,omitempty"`
	Call      string           `json:"call_id,omitempty"`
	Answer    browser.Answer   `json:"answer"`
	Targets   []browser.Target `json:"targets,omitempty"`
	Artifacts []api.Artifact   `json:"artifacts,omitempty"`
	// Again says that the action had no effect and is still to be done.
	Again     bool `json:"again,omitempty"`
	GrantUsed bool `json:"grant_used,omitempty"`
	// Denied says that it failed because a person said no.
	Denied bool `json:"denied,omitempty"`
	// Expects says that a control which needs a yes may yet send its write.
	Expects bool `json:"expects_write,omitempty"`
}

// WriteRecorded copies a write from the ledger. A later one with the same id replaces it.
type WriteRecorded struct{ action.Write }

// SessionLost says that the browser is gone through a fault. It holds every origin written to.
type SessionLost struct {
	Cause string `json:"cause"`
	URL   string `json:"url,omitempty"`
	// Everywhere holds all origins, since it is not known which were written to.
	Everywhere bool `json:"everywhere,omitempty"`
	// Orderly says that its executor was stopped, and had recorded all that it did. That holds nothing.
	Orderly bool `json:"orderly,omitempty"`
}

// Fenced says that no action of the run is open, and that no write can leave.
type Fenced struct{}

// HandedOver gives a script that cannot go on to the agent.
type HandedOver struct {
	Step   int    `json:"step"`
	Reason string `json:"reason"`
	// Repair is set when the agent gets this one step of a saved recipe. It is masked.
	Repair *browser.Action `json:"repair,omitempty"`
	Inner  script.Position `json:"inner,omitempty"`
	// Covered says that the step's control was found, and something is in its way.
	Covered bool `json:"covered,omitempty"`
}

// ModelRequested is the intent of a model call. The request follows from the facts before it.
type ModelRequested struct {
	Attempt int    `json:"attempt"`
	Model   string `json:"model"`
	// Context, MaxOutput and Vision are the Brain's settings at the time.
	Context   int   `json:"context,omitempty"`
	MaxOutput int64 `json:"max_output,omitempty"`
	Vision    bool  `json:"vision,omitempty"`
	// Wording is the version of the instructions, tools and notices. Absent, it is 1.
	Wording int `json:"wording,omitempty"`
	// SHA256 is the request's digest, by which one derived later is known to be the same.
	SHA256 string `json:"sha256,omitempty"`
	// Squeeze counts the overflows so far. Each makes requests shorter.
	Squeeze int `json:"squeeze,omitempty"`
	// Credentials are the names that the model is told of. They are given only when they change.
	Credentials []CredentialName `json:"credentials,omitzero"`
	// Reserved is the call's worst case in credits. A metered account has it set aside.
	Reserved int64 `json:"reserved,omitempty"`
}

// CredentialName is all that a model may know of a credential.
type CredentialName struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
	TOTP   bool   `json:"totp,omitempty"`
}

// ModelFailed is a call that gave no reply.
type ModelFailed struct {
	Attempt int              `json:"attempt"`
	Kind    chat.FailureKind `json:"kind"`
	Message string           `json:"message"`
	RetryAt time.Time        `json:"retry_at,omitzero"`
	// Fallback names the model that takes the run over from the one named Abandoned.
	Fallback  string `json:"fallback,omitempty"`
	Abandoned string `json:"abandoned,omitempty"`
}

// ModelAnswered is a model's reply, and what it asks for.
type ModelAnswered struct {
	Attempt int        `json:"attempt"`
	Text    string     `json:"text,omitempty"`
	Calls   []Call     `json:"calls,omitempty"`
	Usage   chat.Usage `json:"usage"`
	Credits int64      `json:"credits"`
	Sealed  *Turn      `json:"-"`
}

// Turn is a reply whole, with what it would type.
type Turn struct {
	Reply chat.Reply `json:"reply"`
	Calls []Call     `json:"calls,omitempty"`
}

// Call is a tool call, understood. Exactly one of the fields after Tool is set.
type Call struct {
	ID     string          `json:"id"`
	Tool   string          `json:"tool"`
	Action *browser.Action `json:"action,omitempty"`
	Note   string          `json:"note,omitempty"`
	Finish *api.Result     `json:"finish,omitempty"`
	Need   *api.Need       `json:"need,omitempty"`
	// Problem is why the call cannot be run.
	Problem string `json:"problem,omitempty"`
}

// Noted is the result of a note call. Notes are never compacted away.
type Noted struct {
	Call string `json:"call_id"`
	Text string `json:"text"`
}

// CallsDropped says why the rest of a reply's calls are not run.
type CallsDropped struct {
	Calls  []string `json:"call_ids"`
	Reason string   `json:"reason"`
}

// Nudged is something that the run itself tells the model.
type Nudged struct {
	Text string `json:"text"`
}

// Pausing is the intent to pause. The pending action is fenced first.
type Pausing struct{ api.Need }

// Paused says that the run waits for a person.
type Paused struct{ api.Need }

// ControlTaken gives a person the run's browser.
type ControlTaken struct {
	Person string `json:"person"`
}

// Attending is the intent to show the browser to the person in control.
type Attending struct {
	Op
	Person string `json:"person"`
}

// Attended says that the browser takes that person's input.
type Attended struct{}

// ControlReleased ends a person's control. Reason is set unless they ended it themselves.
type ControlReleased struct {
	Person string `json:"person"`
	Reason string `json:"reason,omitempty"`
}

// ApprovalDecided is a person's answer to an approval pause.
type ApprovalDecided struct {
	Approved    bool   `json:"approved"`
	Person      string `json:"person"`
	Fingerprint string `json:"fingerprint"`
}

// Releasing is a paused run's intent to give up its page and its computer.
type Releasing struct{}

// Ending is the intent to end with this result, once the browser is closed and the computer freed.
type Ending struct {
	Result api.Result `json:"result"`
}

// Closing is the intent to save the logins and close the session.
type Closing struct{ Op }

// Closed says that the run has no session any more.
type Closed struct {
	// Traced is where the run's data stood on its last page, as steps that extract it.
	Traced    []browser.Action `json:"traced,omitempty"`
	Artifacts []api.Artifact   `json:"artifacts,omitempty"`
}

// Freed says that the run no longer holds or wants its computer.
type Freed struct{}

// Continued names the run that goes on from this one.
type Continued struct {
	By string `json:"continued_by"`
}

// CancelRequested asks a run to stop.
type CancelRequested struct{}

// Cancelled ends a run that was asked to stop.
type Cancelled struct {
	Result api.Result `json:"result"`
}

// Completed ends a run that came to a conclusion.
type Completed struct {
	Result api.Result `json:"result"`
}

// Failed ends a run that could not go on.
type Failed struct {
	Result api.Result `json:"result"`
}

// Erased is the tombstone of a run.
type Erased struct {
	Sequences []uint64 `json:"sequences"`
}

// ErasedSequences implements fact.Tombstone.
func (e Erased) ErasedSequences() []uint64 { return e.Sequences }
