// Package broker starts the embedded NATS server or connects to an external
// one, and makes sure that the streams exist.
package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// ErrLocked says that another process is serving from the data folder.
var ErrLocked = errors.New("the data folder is in use by another ramtrail process")

// The users of the embedded server.
const (
	Owner   = "ramtrail"
	Auditor = "auditor"
)

const (
	lockFile     = "lock"
	portFile     = "nats.port"
	startTimeout = 5 * time.Minute
)

// Embedded is a NATS server in this process, on loopback.
type Embedded struct {
	server *server.Server
	lock   *flock.Flock
	dir    string
}

// Embed locks the data folder and starts a server on it that syncs every
// write. NATS takes no lock of its own: two servers on one folder would both
// acknowledge the same sequence.
func Embed(dir string, password func(user string) string, logger *slog.Logger) (*Embedded, error) {
	e := &Embedded{lock: flock.New(filepath.Join(dir, lockFile)), dir: dir}
	if locked, err := e.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%w: stop it, or give this one another RAM_DATA than %s", ErrLocked, dir)
	}
	if err := e.start(password, logger); err != nil {
		e.Close()
		return nil, fmt.Errorf("start the embedded NATS server: %w", err)
	}
	return e, nil
}

func (e *Embedded) start(password func(user string) string, logger *slog.Logger) (err error) {
	e.server, err = server.NewServer(&server.Options{
		ServerName: "ramtrail", Host: "127.0.0.1", Port: e.port(), NoSigs: true,
		JetStream: true, StoreDir: e.dir, SyncAlways: true, DisableJetStreamBanner: true,
		// The default limit is a share of the space free at start, and would outlast a full disk.
		JetStreamMaxStore: 1 << 60, JetStreamMaxMemory: 64 << 20,
		Users: []*server.User{
			{Username: Owner, Password: password(Owner)},
			{Username: Auditor, Password: password(Auditor), Permissions: readOnly()},
		},
	})
	if err != nil {
		return err
	}
	said := &serverLog{logger: logger.With("service", "nats")}
	e.server.SetLogger(said, false, false)
	e.server.Start()
	if err := said.failure(); err != nil {
		return err
	}
	if !e.server.ReadyForConnections(startTimeout) {
		return errors.New("it did not become ready")
	}
	// A stream that fails recovery only logs a warning, and would be made anew, empty.
	if err := e.streamFault(); err != nil {
		return fmt.Errorf("%w; restore the data folder from a backup", err)
	}
	_, port, err := net.SplitHostPort(e.server.Addr().String())
	if err != nil || port == savedPort(e.dir) {
		return err
	}
	return os.WriteFile(filepath.Join(e.dir, portFile), []byte(port+"\n"), 0o600)
}

// port is the last start's port if it is still free, so that other processes find the server again.
func (e *Embedded) port() int {
	port, err := strconv.Atoi(savedPort(e.dir))
	if err != nil {
		return server.RANDOM_PORT
	}
	probe, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return server.RANDOM_PORT
	}
	_ = probe.Close()
	return port
}

func savedPort(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, portFile)) //nolint:gosec // the operator names the folder
	return strings.TrimSpace(string(text))
}

// LocalURL is where the server that is embedded on this data folder listens, with a user's credential.
func LocalURL(dir, user, password string) string {
	u := url.URL{Scheme: "nats", User: url.UserPassword(user, password), Host: net.JoinHostPort("127.0.0.1", savedPort(dir))}
	return u.String()
}

// readOnly lets a user read every stream, through consumers of its own. deploy/nats.conf says the same.
func readOnly() *server.Permissions {
	return &server.Permissions{
		Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>"}},
		Publish: &server.SubjectPermission{
			Allow: []string{
				"$JS.API.INFO", "$JS.API.STREAM.NAMES", "$JS.API.STREAM.LIST", "$JS.API.STREAM.INFO.*",
				"$JS.API.STREAM.MSG.GET.*", "$JS.API.DIRECT.GET.>", "$JS.API.CONSUMER.CREATE.>", "$JS.API.CONSUMER.INFO.>",
				"$JS.API.CONSUMER.MSG.NEXT.>", "$JS.API.CONSUMER.DELETE.>", "$JS.FC.>",
			},
			Deny: []string{
				"$JS.API.CONSUMER.CREATE.*", "$JS.API.CONSUMER.CREATE.*.webhooks", "$JS.API.CONSUMER.CREATE.*.webhooks.>",
				"$JS.API.CONSUMER.MSG.NEXT.*.webhooks", "$JS.API.CONSUMER.DELETE.*.webhooks",
			},
		},
	}
}

// Close stops the server and unlocks the folder.
func (e *Embedded) Close() {
	if e.server != nil {
		e.server.Shutdown()
		e.server.WaitForShutdown()
	}
	_ = e.lock.Unlock()
}

// serverLog passes on what the server says, and keeps its fatal error.
type serverLog struct {
	logger *slog.Logger
	mu     sync.Mutex
	fatal  error
}

func (l *serverLog) Noticef(format string, v ...any) { l.logger.Debug(fmt.Sprintf(format, v...)) }
func (l *serverLog) Errorf(format string, v ...any)  { l.logger.Error(fmt.Sprintf(format, v...)) }
func (l *serverLog) Debugf(string, ...any)           {}
func (l *serverLog) Tracef(string, ...any)           {}

func (l *serverLog) Warnf(format string, v ...any) {
	// The passwords are derived from the master key and stand in no configuration file.
	if !strings.HasPrefix(format, "Plaintext passwords") {
		l.logger.Warn(fmt.Sprintf(format, v...))
	}
}

func (l *serverLog) Fatalf(format string, v ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fatal = fmt.Errorf(format, v...)
}

func (l *serverLog) failure() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fatal
}
