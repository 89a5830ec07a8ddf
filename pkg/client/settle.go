package client

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Settle records a person's word on whether an uncertain write took effect. That lifts its hold, and the model is told.
func (c *Client) Settle(ctx context.Context, runID, effectID string, r api.SettleRequest) (api.EffectAnswer, error) {
	return call[api.EffectAnswer](ctx, c, post(r, "runs", runID, "effects", effectID, "settle").repeatableIf(true))
}
