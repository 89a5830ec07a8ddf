package scheduler

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/services/scheduler/internal/llm"
)

// ProbeBrain makes one short call as a run would, and says what keeps the model from driving one.
// A server that is known to cut requests silently is also sent one of full length.
func ProbeBrain(ctx context.Context, brain settings.Brain) error {
	const filler, fillerTokens = "The page goes on. ", 5
	client := llm.New(brain)
	err := probe(ctx, client, brain, "")
	if err == nil && client.CutsSilently() {
		err = probe(ctx, client, brain, strings.Repeat(filler, brain.Context/fillerTokens))
	}
	return err
}

func probe(ctx context.Context, client *llm.Client, brain settings.Brain, padding string) error {
	reply, err := client.Ask(ctx, chat.Request{
		Model: brain.Model, MaxOutput: brain.MaxOutput, System: "You answer only by calling tools.",
		Messages: []chat.Message{{Role: chat.User, Text: padding + "Call finish now, with the summary \"ready\"."}},
		Tools: []chat.Tool{{Name: "finish", Description: "Ends the task.", Parameters: json.RawMessage(
			`{"type":"object","properties":{"summary":{"type":"string"}},"required":["summary"]}`)}},
	}, nil)
	failure, _ := errors.AsType[*chat.Failure](err)
	switch {
	case failure != nil && failure.Kind == chat.Quota:
		return fmt.Errorf("%w; top up the provider's account", err)
	case failure != nil && failure.Kind != chat.Transient:
		return err
	case err != nil:
		return fmt.Errorf("%s does not answer: %w; start its server, or correct RAM_BRAIN_URL", brain.Model, err)
	case len(reply.Calls) == 0:
		return fmt.Errorf("%s answers but called no tool; set RAM_BRAIN_MODEL to a model that can, and turn tool calling on in its server", brain.Model)
	}
	return nil
}
