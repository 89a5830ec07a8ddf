package agent_test

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestARefusalEndsTheRunAtOnceWithItsExplanation(t *testing.T) {
	withEach(t, true, func(b brain) {
		for _, refusal := range []standin.Reply{{Refusal: "Not this one."}, standin.Refuse(http.StatusBadRequest, "content_filter", "Not this one.")} {
			run, sent := b.play("failed", rig.M{}, standin.Always(refusal))
			rig.Equal(b.t, "the code", run.Str("result.code"), "brain_refused")
			rig.Contains(b.t, run.Str("result.summary"), "Not this one.")
			rig.Equal(b.t, "calls", len(sent), 1)
		}
	})
}

func TestCachedTokensAreCountedAndPricedApart(t *testing.T) {
	withEach(t, true, func(b brain) {
		reply := done(nil)
		reply.Input, reply.Cached, reply.Output = 1000, 800, 10
		run, _ := b.play("completed", rig.M{}, standin.Always(reply))
		rig.Equal(b.t, "input", run.Int("usage.input_tokens"), 1000)
		rig.Equal(b.t, "cached", run.Int("usage.cached_tokens"), 800)
		rig.Equal(b.t, "credits", run.Int("usage.credits"), 200+80+10)
	})
}

func TestSeveralModels(t *testing.T) {
	at := func(name, path string, more rig.M) rig.M {
		more["name"], more["model"], more["url"], more["api_key"] = name, standin.Name, model.URL+path, standin.Key
		return more
	}
	list := rig.JSON{Value: []rig.M{
		at("mistral", "/mistral/v1", rig.M{}), at("deepseek", "/deepseek/v1", rig.M{}), at("llamacpp", "/llamacpp/v1", rig.M{}),
		at("newest", "/openai/v1", rig.M{"api": "responses", "options": rig.M{"reasoning_effort": "low"}}), at("newest by chat", "/openai/v1", rig.M{}),
		at("spare", "/workspaces", rig.M{"provider": "anthropic", "headers": rig.M{"anthropic-workspace-id": standin.Workspace}, "price_in": 3, "fallback": standin.Name}),
	}}
	server := rig.Start(t, rig.Allow(site), model.Brain(standin.OpenAI), rig.Set("RAM_BRAIN_MODELS", list.String()), rig.Set("RAM_BRAIN_FALLBACK", "spare"))
	on := func(t *testing.T) brain { return brain{server.NewAccount(t), t, server} }
	note, down := standin.Tool("note", rig.M{"text": "a"}), standin.Always(standin.Refuse(http.StatusServiceUnavailable, "api_error", "Down."))

	for _, name := range []string{"mistral", "deepseek", "llamacpp", "newest", "spare"} {
		t.Run("a run chooses "+name+", and is not refused", func(t *testing.T) {
			// A reply with no call puts a user's message after a tool's.
			run, sent := on(t).play("completed", rig.M{"model": name}, note, standin.Always(standin.Reply{}), note, done)
			rig.Equal(t, "the model", run.Str("model"), name)
			rig.Equal(t, "the default was not asked", sent[0].Rule != "", true)
		})
	}
	t.Run("the wrong API is named", func(t *testing.T) {
		run, _ := on(t).play("failed", rig.M{"model": "newest by chat"}, done)
		rig.Contains(t, run.Str("result.summary"), "RAM_BRAIN_API", "newest by chat")
	})
	t.Run("an unknown model is refused", func(t *testing.T) {
		b := on(t)
		refusal := b.Post(t, "/api/runs", rig.M{"runtime": "agent", "prompt": "Hi", "computer_id": b.ComputerID, "idempotency_key": "k", "model": "absent"})
		rig.Contains(t, refusal.Want(t, http.StatusBadRequest).String(), "absent", "mistral")
		rig.Contains(t, b.Get(t, "/api/status").OK(t).At("brain.models").String(), standin.Name, "spare")
	})
	t.Run("another takes over, at its own price", func(t *testing.T) {
		b := on(t)
		run, sent := b.play("completed", rig.M{}, note, down, down, done)
		rig.Equal(t, "who answered last", sent[3].Provider, standin.Anthropic)
		rig.Contains(t, sent[3].Text(), "Noted")
		rig.Equal(t, "the event", b.events(run, "model.failed")[1].Str("data.fallback"), "spare")
		rig.Equal(t, "credits", run.Int("usage.credits"), 4*standin.InputTokens+2*standin.OutputTokens)
	})
	t.Run("a run does not go back to a model that failed it", func(t *testing.T) {
		spent := standin.Always(standin.Refuse(http.StatusTooManyRequests, "insufficient_quota", "Pay."))
		_, sent := on(t).play("waiting_for_input", rig.M{}, spent)
		rig.Equal(t, "calls", len(sent), 2)
	})
}
