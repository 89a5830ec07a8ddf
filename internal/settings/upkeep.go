package settings

import "time"

// Upkeep is the settings of retention and monitoring.
type Upkeep struct {
	ActionRetention time.Duration `env:"RAM_ACTION_RETENTION" default:"720h" help:"How long closed subjects of ACTIONS are kept."`
	RunRetention    time.Duration `env:"RAM_RUN_RETENTION" help:"How long ended runs are kept before they are erased. Default: for ever."`
}
