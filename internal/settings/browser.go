package settings

// Browser is the settings of the browser executor and the browser API.
type Browser struct {
	Pool        string   `env:"RAM_POOL" default:"default" help:"The pool that this executor serves."`
	Chromium    string   `env:"RAM_CHROMIUM" placeholder:"FILE" help:"The browser to run. Default: found on PATH."`
	EgressAllow []string `env:"RAM_EGRESS_ALLOW" help:"host:port and CIDR entries that are reachable although private or off ports 80 and 443."`
	MaxSessions int      `env:"RAM_MAX_SESSIONS" default:"2" help:"Browser API sessions for each key."`
	MaxTabs     int      `env:"RAM_MAX_TABS" default:"4" help:"Tabs in each session."`
}
