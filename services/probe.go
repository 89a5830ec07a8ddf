package services

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/services/gateway"
	"github.com/ramtrail/ramtrail/services/scheduler"
)

// MCPTools is the MCP tools of a restricted key, as this build has them.
func MCPTools() (mcpbridge.Catalog, error) { return gateway.MCPTools() }

// ProbeBrain says what keeps the configured model from driving a run.
func ProbeBrain(ctx context.Context, brain settings.Brain) error {
	return scheduler.ProbeBrain(ctx, brain)
}
