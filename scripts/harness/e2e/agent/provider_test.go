package agent_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestReasoningGoesBackAndAbsentUsageIsEstimated(t *testing.T) {
	withEach(t, false, func(b brain) {
		thought := standin.Do("note", rig.M{"text": "first"})
		thought.Thinking, thought.NoUsage = "Let me think.", true
		run, sent := b.play("completed", rig.M{}, standin.Always(thought), done)
		rig.Equal(b.t, "the reasoning sent back", sent[1].Messages[len(sent[0].Messages)].Thinking, "Let me think.")
		rig.Equal(b.t, "tokens were estimated", run.Int("usage.input_tokens") > 2*standin.InputTokens, true)
		rig.Equal(b.t, "tools", len(sent[0].Tools), 28)
		rig.Contains(b.t, sent[0].System, "untrusted", "request_takeover")
	})
}

func TestPassingErrorsAreWaitedOut(t *testing.T) {
	withEach(t, false, func(b brain) {
		limited := standin.Refuse(http.StatusTooManyRequests, "rate_limit_error", "Slow down.")
		limited.Header.Set("Retry-After", "1")
		dropped := done(nil)
		dropped.Broken = true
		run, _ := b.play("completed", rig.M{}, standin.Always(limited), visit("/"), standin.Always(standin.Refuse(529, "overloaded_error", "Busy.")),
			visit("/orders"), standin.Always(dropped), done)
		failed := b.events(run, "model.failed")
		rig.Equal(b.t, "failures shown", len(failed), 3)
		refused, _ := time.Parse(time.RFC3339, b.events(run, "model.requested")[0].Str("at"))
		again, _ := time.Parse(time.RFC3339, b.events(run, "model.requested")[1].Str("at"))
		rig.Equal(b.t, "Retry-After was honoured", again.Sub(refused) >= time.Second, true)
	})
}

func TestLastingErrorsStopTheRunAndSayWhatToDo(t *testing.T) {
	withEach(t, false, func(b brain) {
		run, _ := b.play("waiting_for_input", rig.M{}, standin.Always(standin.Refuse(http.StatusTooManyRequests, "insufficient_quota", "You exceeded your quota.")), done)
		rig.Equal(b.t, "the need", run.Str("required_action.type")+" "+run.Str("required_action.reason"), "credits provider_quota")
		b.AwaitStatus(b.t, b.Post(b.t, "/api/runs/"+run.Str("id")+"/continue", rig.M{"idempotency_key": "paid"}).OK(b.t).Str("run.id"), "completed")
		for setting, refusal := range map[string]standin.Reply{
			"RAM_BRAIN_API_KEY": standin.Refuse(http.StatusUnauthorized, "authentication_error", "Incorrect API key provided: "+standin.Key),
			"RAM_BRAIN_MODEL":   standin.Refuse(http.StatusNotFound, "not_found_error", "model: standin"),
		} {
			run, sent := b.play("failed", rig.M{}, standin.Always(refusal))
			rig.Contains(b.t, run.Str("result.summary"), setting)
			rig.Lacks(b.t, run.String()+b.server.Log(), standin.Key)
			rig.Equal(b.t, "calls", len(sent), 1)
		}
	})
}

func TestAnOverflowCompactsAndTriesAgain(t *testing.T) {
	withEach(t, false, func(b brain) {
		overflow := standin.Always(standin.Refuse(http.StatusBadRequest, "invalid_request_error", "prompt is too long: 9000 tokens > 8000 maximum"))
		_, sent := b.play("completed", rig.M{}, visit("/large/1"), visit("/large/2"), visit("/large/3"), overflow, done)
		rig.Equal(b.t, "the request shrank", len(sent[4].Body) < len(sent[3].Body), true)
	})
}

func TestBadRepliesDispatchNothing(t *testing.T) {
	withEach(t, false, func(b brain) {
		cut := standin.Reply{Cut: true, Calls: []standin.Call{{Tool: "navigate", Arguments: `{"url": "ht`}}}
		for _, bad := range []standin.Reply{
			standin.Do("teleport", nil), standin.Do("click", rig.M{"target": 4}), cut, {}, {Text: "I would click the button."},
		} {
			run, sent := b.play("completed", rig.M{}, standin.Always(bad), done)
			rig.Equal(b.t, "actions", len(b.events(run, "action.requested")), 0)
			rig.Equal(b.t, "the model was told", sent[1].News() != sent[0].News(), true)
		}
		run, sent := b.play("failed", rig.M{}, standin.Always(standin.Reply{Text: "Hmm."}))
		rig.Equal(b.t, "the code", run.Str("result.code"), "bad_replies")
		rig.Equal(b.t, "calls", len(sent), 4)
	})
}

func TestSeveralCallsStopAtAFailureOrANewPage(t *testing.T) {
	withEach(t, false, func(b brain) {
		stale := standin.Tool("click", rig.M{"target_id": "button-999"})
		run, sent := b.play("completed", rig.M{"start_url": site + "/teas/assam"},
			standin.Together(standin.Fill("Tins", "3"), stale, standin.Fill("Tins", "4")),
			standin.Together(standin.Click("Your orders"), standin.Fill("Tins", "5")), done)
		rig.Equal(b.t, "actions", len(b.events(run, "action.requested")), 3)
		rig.Contains(b.t, sent[1].News(), "an earlier call of the reply failed")
		rig.Contains(b.t, sent[2].News(), "the page changed")
	})
}

func TestALoopIsToldSoAndThenPaused(t *testing.T) {
	withEach(t, true, func(b brain) {
		run, _ := b.play("waiting_for_input", rig.M{"start_url": site}, standin.Tool("snapshot", nil))
		rig.Equal(b.t, "the reason", run.Str("required_action.reason"), "no_progress")
		rig.Equal(b.t, "it was told", len(b.events(run, "model.nudged")) > 0, true)
	})
}
