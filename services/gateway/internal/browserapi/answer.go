package browserapi

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// requestIDLife is how long a request id stays spent.
const requestIDLife = 24 * time.Hour

// The reasons for which a gateway fences a request.
const (
	executorGone   = "the browser's executor is gone"
	deadlinePassed = "the action's deadline passed"
)

// The ways to recover that an answer names.
const (
	openNewSession = "open_new_session"
	inspectPage    = "inspect_page"
	retryLater     = "retry_later"
)

// spent reports whether a ledger's request id can take no new request now. A
// request that was turned away at the door does not spend it, so that a client
// may wait and send the very same request again.
func spent(l *action.Ledger, now time.Time) bool {
	if l.Requested == nil || now.Sub(l.RequestedAt) >= requestIDLife {
		return false
	}
	return l.Finished == nil || !turnedAway(l.Finished.Answer)
}

func turnedAway(a browser.Answer) bool {
	return a.Rejected && slices.Contains([]fault.Code{fault.SessionBusy, fault.ControlHeld, fault.SessionLimit, fault.CapacityFull}, a.Code)
}

// outcome is what a ledger says of a request that is over.
func outcome(l *action.Ledger, r action.Requested) browser.Answer {
	e := l.Evidence(r.N, 0)
	var answer browser.Answer
	switch {
	case e.Finished != nil:
		answer = e.Finished.Answer
	case l.N > r.N:
		answer = refusal(fault.New(fault.SessionBusy, "the request was turned away, and has been sent again since"))
	case e.Started == nil && e.Cause == executorGone:
		answer = refusal(fault.New(fault.Unavailable, "%s, and the action did not start", e.Cause).Advise("Open a new session, with a new request_id."))
		answer.SessionClosed = true
	case e.Started == nil:
		answer = refusal(fault.New(fault.ServiceTimeout, "no browser took the action before its deadline"))
		answer.SessionClosed = true
	default:
		code := fault.BrowserDisconnected
		if l.Closed != nil && l.Closed.Code != "" {
			code = l.Closed.Code
		} else if e.Cause == deadlinePassed {
			code = fault.OperationTimeout
		}
		answer = refusal(fault.New(code, "%s; the action may have taken effect", cmp.Or(e.Cause, "the session closed")))
		answer.Rejected, answer.Uncertain, answer.SessionClosed = false, true, r.Session != ""
	}
	answer.Verb = r.Action.Verb
	if r.Opening == nil || answer.ActionOK {
		answer.SessionID = r.Session
	}
	return answer
}

// inProgress is the answer to a repeat of a request that is still running.
func inProgress(first action.Requested) browser.Answer {
	answer := refusal(fault.New(fault.RequestInProgress, "the first request with this request_id is still running"))
	answer.Verb, answer.SessionID = first.Action.Verb, first.Session
	answer.Rejected, answer.Uncertain, answer.RetryAfter = false, true, 1
	return answer
}

// refusal is the answer to a request that was not dispatched.
func refusal(err error) browser.Answer {
	f := fault.From(err)
	return browser.Answer{
		Rejected: true, Code: f.Code, Error: f.Message, RetryNote: f.RetryNote, RetryAfter: f.RetryAfter,
		SessionClosed: f.Code == fault.SessionUnavailable,
	}
}

// present completes an answer to this action, and gives it its HTTP status.
func present(answer browser.Answer, a browser.Action) (browser.Answer, int) {
	answer.RequestID = a.RequestID
	if answer.Verb == "" && (slices.Contains(browser.AgentVerbs(), a.Verb) || slices.Contains(browser.LowLevelVerbs(), a.Verb)) {
		answer.Verb = a.Verb
	}
	status := statusOf(answer)
	if answer.OK = status == http.StatusOK; answer.ActionOK {
		return answer, status
	}
	answer.RetryNote = cmp.Or(answer.RetryNote, answer.Code.Advice())
	switch {
	case answer.RetryAfter > 0 && !answer.Uncertain, answer.Code == fault.RequestInProgress:
		answer.Recovery = retryLater
	case answer.SessionClosed:
		answer.Recovery = openNewSession
	case answer.Uncertain, answer.Page != nil:
		answer.Recovery = inspectPage
	}
	return answer, status
}

func statusOf(a browser.Answer) int {
	switch {
	case a.ActionOK, a.Code == fault.RequestInProgress:
		return http.StatusOK
	case a.Page != nil && slices.Contains([]fault.Code{
		fault.StaleReference, fault.TargetNotFound, fault.TargetBlocked, fault.ValueRefused, fault.ActionFailed,
	}, a.Code):
		// An agent's next step is in the fresh page, which a client that raises on a 4xx would never read.
		return http.StatusOK
	case a.Rejected && a.SessionClosed && (a.Code == fault.BrowserDisconnected || a.Code == fault.OperationTimeout):
		// The cause is an earlier action's. To this one the session is simply gone.
		return http.StatusGone
	}
	return a.Code.Status()
}
