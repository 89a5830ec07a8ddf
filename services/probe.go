package services

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/services/scheduler"
)

// ProbeBrain says what keeps the configured model from driving a run.
func ProbeBrain(ctx context.Context, brain settings.Brain) error {
	return scheduler.ProbeBrain(ctx, brain)
}
