package mcpbridge

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// firstSessionless is the revision from which a tool asks for input by returning the question.
	firstSessionless = "2026-07-28"
	// offerPatience lets a call that waited half a minute still answer within the minute that hosts allow.
	offerPatience = 25 * time.Second
)

// OfferInSession shows a link to a host of an older revision, and reports false
// for any other host. The SDK would do this too, but would wait for ever, and
// fail the call if the host did. A link is not worth that: the answer has it in words.
func OfferInSession(ctx context.Context, call *mcp.CallToolRequest, link *mcp.ElicitParams) bool {
	if call.ProtocolVersion() >= firstSessionless {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, offerPatience)
	defer cancel()
	_, _ = call.Session.Elicit(ctx, link)
	return true
}

// offerAll answers the gateway's requests for a host of an older revision. The gateway asks only to offer links, and heeds no answer.
func offerAll(ctx context.Context, call *mcp.CallToolRequest, requests mcp.InputRequestMap) mcp.InputResponseMap {
	answers := mcp.InputResponseMap{}
	for name, request := range requests {
		if link, ok := request.(*mcp.ElicitParams); ok && OfferInSession(ctx, call, link) {
			answers[name] = &mcp.ElicitResult{Action: "cancel"}
		}
	}
	return answers
}
