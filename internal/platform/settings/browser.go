package settings

import "time"

// Browser is the settings of the browser executor and the browser API.
type Browser struct {
	Pool        string   `env:"RAM_POOL" default:"default" help:"The pool that this executor serves."`
	Chromium    string   `env:"RAM_CHROMIUM" placeholder:"FILE" help:"The browser to run. Default: found on PATH."`
	EgressAllow []string `env:"RAM_EGRESS_ALLOW" help:"host:port and CIDR entries that are reachable although private or off ports 80 and 443."`
	Passthrough []string `env:"RAM_PASSTHROUGH" help:"Hosts whose TLS the gate leaves alone, such as bank.example or *.bank.example. Their writes cannot be seen."`
	Proxy       string   `env:"RAM_PROXY" placeholder:"URL" help:"An HTTP or SOCKS5 proxy for all that leaves the gate, webhooks and Google, loopback included, such as http://user:password@proxy.example:3128."`
	NoProxy     []string `env:"RAM_NO_PROXY" help:"Hosts that are reached directly: names, which cover their subdomains, host:port entries and CIDR ranges."`
	MaxSessions int      `env:"RAM_MAX_SESSIONS" default:"2" help:"Browser API sessions for each key."`
	MaxTabs     int      `env:"RAM_MAX_TABS" default:"4" help:"Tabs in each session."`

	SessionIdle  time.Duration `env:"RAM_SESSION_IDLE" default:"3m" help:"How long a browser API session lasts without a request."`
	SessionLife  time.Duration `env:"RAM_SESSION_LIFE" default:"2h" help:"How long a browser API session lasts at most."`
	ReclaimAfter time.Duration `env:"RAM_RECLAIM_AFTER" default:"1m" help:"How long a browser API session must be idle before it is closed to make room."`
	WindowReuse  time.Duration `env:"RAM_WINDOW_REUSE" default:"5s" help:"How long a run's emptied browser window is kept for the next run of its computer. 0 gives each run a new one."`

	BrowserPerAccount bool          `env:"RAM_BROWSER_PER_ACCOUNT" help:"Gives each account a Chromium of its own, so that none can crash or fill another's. Each takes about 200 MB while it is in use."`
	BrowserMemoryMB   int           `env:"RAM_BROWSER_MEMORY_MB" name:"browser-memory-mb" help:"The ceiling of Chromium's memory. Default: three quarters of the machine's or the container's."`
	PageMemoryMB      int           `env:"RAM_PAGE_MEMORY_MB" name:"page-memory-mb" default:"2048" help:"The memory past which one page is stopped, which ends its session alone. 0 leaves only the ceiling."`
	BrowserThreads    int           `env:"RAM_BROWSER_THREADS" help:"The ceiling of Chromium's threads. Default: 8192, or three quarters of the container's limit."`
	BrowserCooldown   time.Duration `env:"RAM_BROWSER_COOLDOWN" default:"10s" help:"How long an account opens no session after one of its pages was stopped, and nobody does after a ceiling was passed."`
}
