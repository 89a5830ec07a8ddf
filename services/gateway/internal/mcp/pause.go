package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// runAnswer is a run and, if it waits for a person, where they can act.
type runAnswer struct {
	api.RunAnswer
	Pause *pauseLink `json:"pause,omitempty"`
}

type pauseLink struct {
	Explanation string `json:"explanation"`
	URL         string `json:"url"`
	Next        string `json:"next"`
}

// pointToPause returns a paused run's link and adds it to the answer in words. It may offer it to the host as well.
func (s *Server) pointToPause(ctx context.Context, c *call, run api.Run, offer bool) *pauseLink {
	const next = "The run goes on only when you call run_continue."
	pause, err := s.core.Intervention(ctx, c.who, run.ID)
	if err != nil || pause.RequiredAction == nil {
		return nil // an observer's key gets no link, and the run says what it needs
	}
	c.extra = append(c.extra, &sdk.TextContent{Text: fmt.Sprintf(
		"%s\nA person can act at %s\n%s", pause.Explanation, pause.URL, next)})
	if offer && run.ControlledBy == "" {
		c.offer(ctx, pause)
	}
	return &pauseLink{pause.Explanation, pause.URL, next}
}

func (s *Server) intervention(ctx context.Context, c *call, a oneRun) (api.Intervention, error) {
	pause, err := s.core.Intervention(ctx, c.who, a.RunID)
	if err == nil {
		c.offer(ctx, pause)
	}
	return pause, err
}

// returning reports whether the host calls again, having been offered a link.
func (c *call) returning() bool { return len(c.Params.InputResponses) > 0 }

// offer has the host show a person the link. Whatever they answer, nothing follows from it.
func (c *call) offer(ctx context.Context, pause api.Intervention) {
	need := pause.RequiredAction
	if need == nil || (need.Ready && need.Type != api.NeedTakeover) || c.returning() || !takesLinks(c.ClientCapabilities()) {
		return
	}
	link := &sdk.ElicitParams{Mode: "url", URL: pause.URL, Message: pause.Explanation, ElicitationID: node.RandomID("pause")}
	if !mcpbridge.OfferInSession(ctx, c.CallToolRequest, link) {
		c.ask = sdk.InputRequestMap{"pause": link}
	}
}
