package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// pointToPause adds a paused run's link to an answer in words, and may offer it to the host as well.
func (s *Server) pointToPause(ctx context.Context, c *call, run api.Run, offer bool) {
	pause, err := s.core.Intervention(ctx, c.who, run.ID)
	if err != nil || pause.RequiredAction == nil {
		return // an observer's key gets no link, and the run says what it needs
	}
	c.extra = append(c.extra, &sdk.TextContent{Text: fmt.Sprintf(
		"%s\nA person can act at %s\nThe run goes on only when you call run_continue.", pause.Explanation, pause.URL)})
	if offer && run.ControlledBy == "" {
		c.offer(ctx, pause)
	}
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
