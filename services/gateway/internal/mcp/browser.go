package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// maxAction is the browser API's limit on a request.
const maxAction = 100 << 10

var _ = register("browser", func(s *Server) map[string]tool {
	return map[string]tool{"browser": define(core.Browse, s.browse)}
})

// browse does an action in agent mode. A screenshot comes as an image, and not as text in the answer.
func (s *Server) browse(ctx context.Context, c *call, action browser.Action) (browser.Answer, error) {
	if len(c.Params.Arguments) > maxAction {
		return browser.Answer{}, fault.New(fault.TooLarge, "the arguments are larger than %d bytes", maxAction)
	}
	if action.Verb == browser.DialogPolicy && !action.Agent() {
		action.DialogMode, action.Mode = action.Dialogs(), ""
	}
	if action.Mode = cmp.Or(action.Mode, browser.ModeAgent); !action.Agent() {
		return browser.Answer{}, fault.New(fault.InvalidRequest, `mode must be "agent" or left out`)
	}
	answer, _ := s.browsers.Do(ctx, browserapi.Caller{Account: c.who.Account, Key: c.who.Key}, action)
	if len(answer.Screenshot) > 0 {
		c.extra = append(c.extra, &sdk.ImageContent{MIMEType: "image/png", Data: answer.Screenshot})
		c.attach("screenshot", answer.Screenshot)
	}
	answer.Screenshot, c.failed = nil, !answer.OK || answer.Code != ""
	return answer, nil
}
