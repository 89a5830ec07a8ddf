// Package settings declares every setting of a server. Each is a flag and a
// variable; the tags are read by the command line's parser.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Settings is everything that `ramtrail serve` can be told.
type Settings struct {
	Storage   `embed:"" group:"Storage"`
	Services  []string `env:"RAM_SERVICES" default:"gateway,scheduler,browser-executor,projector" help:"The services to run in this process."`
	LogLevel  string   `env:"RAM_LOG_LEVEL" default:"info" enum:"debug,info,warn,error" help:"The least important log lines to print."`
	LogFormat string   `env:"RAM_LOG_FORMAT" default:"text" enum:"text,json" help:"The form of log lines."`

	Gateway    Gateway    `embed:"" group:"Gateway"`
	People     People     `embed:"" group:"People"`
	Runs       Runs       `embed:"" group:"Runs"`
	Brain      Brain      `embed:"" group:"Brain"`
	Browser    Browser    `embed:"" group:"Browser"`
	BrowserAPI BrowserAPI `embed:"" group:"Browser API"`
	Google     Google     `embed:"" group:"Google"`
	Upkeep     Upkeep     `embed:"" group:"Upkeep"`
}

// Storage says where an installation's data is. Commands that read the streams
// need these settings and no others.
type Storage struct {
	Data         string `env:"RAM_DATA" placeholder:"DIR" help:"The data folder. Default: ramtrail in the user's data folder."`
	MasterKey    string `env:"RAM_MASTER_KEY" help:"The master keys, instead of master.key in the data folder. Every process of an installation needs the same."`
	DatabaseURL  string `env:"RAM_DATABASE_URL" name:"database-url" help:"A PostgreSQL URL. Default: SQLite in the data folder."`
	NATSURL      string `env:"RAM_NATS_URL" name:"nats-url" help:"External NATS servers, comma-separated. Default: an embedded one."`
	NATSReplicas int    `env:"RAM_NATS_REPLICAS" name:"nats-replicas" help:"Copies of each stream. Default: 3 on a cluster, else 1."`
	NATSCreds    string `env:"RAM_NATS_CREDS" name:"nats-creds" placeholder:"FILE" help:"A NATS credentials file."`
	NATSCA       string `env:"RAM_NATS_CA" name:"nats-ca" placeholder:"FILE" help:"The authority that signed the NATS servers' certificates."`
	NATSCert     string `env:"RAM_NATS_CERT" name:"nats-cert" placeholder:"FILE" help:"A client certificate for NATS."`
	NATSKey      string `env:"RAM_NATS_KEY" name:"nats-key" placeholder:"FILE" help:"The key of that certificate."`
	MinFreeMB    uint64 `env:"RAM_MIN_FREE_MB" name:"min-free-mb" default:"128" help:"New work is refused while the data folder's disk has less free space than this."`
}

// Runs is the scheduler's settings.
type Runs struct {
	PauseHold    time.Duration `env:"RAM_PAUSE_HOLD" default:"30m" help:"How long a paused run keeps its live page and its computer."`
	ControlLapse time.Duration `env:"RAM_CONTROL_LAPSE" default:"2m" help:"How long control of a browser lasts once its person is gone."`
	MaxQueued    int64         `env:"RAM_MAX_QUEUED" default:"100000" help:"How many queued runs an account may have before new ones get 429. 0 means no limit."`
	BatchSlots   int           `env:"RAM_BATCH_SLOTS" default:"32" help:"How many rows run at once, over all batches. Accounts take turns at them."`
}

// Folder is the data folder.
func (s Storage) Folder() (string, error) {
	if s.Data != "" {
		return filepath.Abs(s.Data)
	}
	if base := os.Getenv("XDG_DATA_HOME"); base != "" {
		return filepath.Join(base, "ramtrail"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no default data folder (%w); set RAM_DATA", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "ramtrail"), nil
	}
	return filepath.Join(home, ".local", "share", "ramtrail"), nil
}
