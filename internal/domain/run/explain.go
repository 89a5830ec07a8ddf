package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// The codes with which a run fails.
const (
	CodeExpired            = "expired"
	CodePreparationFailed  = "preparation_failed"
	CodePreparationUnknown = "preparation_unknown"
	CodeStepFailed         = "step_failed"
	CodeSessionLost        = "session_lost"
	CodeResultInvalid      = "result_invalid"
	CodeNoBrain            = "brain_not_configured"
	CodeBrainRejected      = "brain_rejected"
	CodeBrainRefused       = "brain_refused"
	CodeBrainUnavailable   = "brain_unavailable"
	CodeContextOverflow    = "context_overflow"
	CodeBadReplies         = "bad_replies"
)

func failure(code, format string, args ...any) api.Result {
	return api.Result{Outcome: api.OutcomeError, Code: code, Summary: fmt.Sprintf(format, args...)}
}

// Explain tells a person why a run paused and what to do. It may quote a page or a model.
func Explain(n api.Need) string {
	d := n.Details
	if n.Reason == api.ReasonSignInTurn {
		return "The site asks this row to sign in while others run. Its batch will start it again alone."
	}
	switch n.Type {
	case api.NeedCredential:
		return fmt.Sprintf("The run needs the credential %q for %s. Store it, then continue.", d.Name, d.Origin)
	case api.NeedConnection:
		return fmt.Sprintf("The run needs a Google connection with the scopes %s. Connect one, then continue.", strings.Join(d.Scopes, ", "))
	case api.NeedApproval:
		return explainApproval(n)
	case api.NeedTakeover, api.NeedContinue, api.NeedCredits:
	}
	switch n.Reason {
	case api.ReasonChallenge:
		return "The site asks for proof that a person is present. Take control, pass the check, release control and continue."
	case api.ReasonRecording:
		return "The run records what you do. Take control, do the job once, release control and continue. Its recipe then repeats it."
	case api.ReasonUncertainEffect:
		if d.Message != "" {
			return d.Message + " Check the site before you continue."
		}
		return fmt.Sprintf("The browser was lost while %s %s had no answer, so it may or may not have taken effect. "+
			"Check the site before you continue.", d.Method, d.URL)
	case api.ReasonControlTaken:
		return "A person took control of the browser. Release control, then continue."
	case api.ReasonRestored:
		return "The installation was restored from a backup, and what the run did after the backup is unknown. Check the site before you continue."
	case api.ReasonCallLimit:
		return "The run has used up its model calls. Continue to give it more."
	case api.ReasonNoProgress:
		return "The agent keeps repeating itself with no progress. Continue with a message that helps it, or cancel."
	case api.ReasonBalance:
		return fmt.Sprintf("The next model call may cost %d credits, more than the account has free. Add credits, then continue.", d.Amount)
	case api.ReasonProviderQuota:
		return fmt.Sprintf("The model provider's quota is spent: %s. Top it up, then continue.", strings.TrimSuffix(d.Message, "."))
	}
	return fmt.Sprintf("The agent asks for a person: %q. Take control, release it when you are done, and continue.", d.Message)
}

func explainApproval(n api.Need) string {
	d := n.Details
	if d.Rule != nil {
		return explainRead(d)
	}
	what := strings.TrimSpace(d.Method + " " + cmp.Or(d.URL, d.Origin))
	if d.Control != "" {
		what = fmt.Sprintf("%q on %s", d.Control, d.Origin)
	}
	why := "this run's policy asks for approval of every write"
	switch {
	case n.Reason == api.ReasonHeldWrite:
		why = "an earlier write to this site may already have done the same"
	case n.Reason == api.ReasonUnexpectedWrite:
		why = "the step does not list this write among its sends"
	case d.Effect != "" && n.Reason == api.ReasonSensitiveEffect:
		why = fmt.Sprintf("it looks like a sensitive effect (%s)", d.Effect)
	case n.Reason == api.ReasonSensitiveEffect:
		why = "it may have a sensitive effect"
	}
	text := fmt.Sprintf("%s needs a person's yes, since %s.", what, why)
	if len(d.Requests) > 0 && d.Control != "" {
		text += fmt.Sprintf(" It sends %s %s.", d.Method, d.Requests[0].Address)
	}
	if n := len(d.Changes); n > 0 {
		c := d.Changes[0]
		text += fmt.Sprintf(" It is not what was approved: %.80s was %.120q and is now %.120q%s.", c.Name, c.Was, c.Now, andMore(n))
	}
	if n := len(d.Earlier); n > 0 {
		text += fmt.Sprintf(" Warning: %s%s.", ExplainEarlier(d.Earlier[n-1]), andMore(n))
	}
	return text + " Answer in the console, then continue."
}

// ExplainEarlier says what has left already, when, and what came of it.
func ExplainEarlier(w api.EarlierWrite) string {
	how, fate := "already left", fmt.Sprintf("was answered %d", w.Status)
	if w.Person != "" {
		how = "was already sent by a person in control"
	}
	if w.State == string(action.Uncertain) {
		fate = "may or may not have taken effect"
	} else if w.State == stateHappened {
		fate = "a person found that it took effect"
	}
	return fmt.Sprintf("%s %s %s at %s, and %s", w.Method, w.URL, how, w.At.UTC().Format("15:04:05 UTC on 2 January"), fate)
}

func andMore(n int) string {
	if n < 2 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n-1)
}
