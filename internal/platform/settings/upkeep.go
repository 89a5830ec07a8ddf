package settings

import "time"

// Upkeep is the settings of retention and monitoring.
type Upkeep struct {
	ActionRetention time.Duration `env:"RAM_ACTION_RETENTION" default:"720h" help:"How long closed subjects of ACTIONS are kept, such as 720h. 0 keeps them for ever."`
	RunRetention    time.Duration `env:"RAM_RUN_RETENTION" help:"How long ended runs are kept before they are erased, such as 2160h. Default: for ever."`
	MetricsListen   string        `env:"RAM_METRICS_LISTEN" placeholder:"HOST:PORT" help:"An address on which to serve /metrics, /healthz and /readyz, with no key. Default: none."`
}
