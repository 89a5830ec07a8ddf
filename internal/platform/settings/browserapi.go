package settings

import "time"

// BrowserAPI is the limits that the gateway puts on requests to the browser API.
type BrowserAPI struct {
	OperationTimeout time.Duration `env:"RAM_OPERATION_TIMEOUT" default:"45s" help:"The deadline of one browser API action. Missing it closes the session."`
	Rate             int           `env:"RAM_BROWSER_RATE" name:"browser-rate" default:"12000" help:"Browser API requests a minute for each key. 0 lifts the limit."`
}
