package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/streams"
)

// ensureTimeout outlasts the first election of a cluster that is just starting.
const ensureTimeout = time.Minute

// ErrRestoring keeps half a restore from serving: its open runs would act again.
var ErrRestoring = errors.New(`a restore has not finished here; wait for it, or run "ramtrail restore" again`)

// Connect connects to the NATS at url, or to the embedded server if there is one.
func Connect(url string, s settings.Storage, embedded *Embedded, logger *slog.Logger) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name("ramtrail"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(5 * time.Second),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				logger.Warn("lost the connection to NATS", "error", err)
			}
		}),
		nats.ReconnectHandler(func(c *nats.Conn) {
			// A connection that has been lost again already has no version.
			version := c.ConnectedServerVersion()
			if err := checkVersion(version, c.ConnectedAddr()); err != nil && version != "" {
				logger.Error("stopped using NATS", "error", err)
				c.Close()
				return
			}
			logger.Info("connected to NATS again", "server", c.ConnectedAddr())
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			logger.Warn("NATS reported a fault", "error", err)
		}),
	}
	if embedded != nil {
		options = append(options, nats.InProcessServer(embedded.server))
	}
	if s.NATSCreds != "" {
		options = append(options, nats.UserCredentials(s.NATSCreds))
	}
	if s.NATSCA != "" {
		options = append(options, nats.RootCAs(s.NATSCA))
	}
	if s.NATSCert != "" {
		options = append(options, nats.ClientCert(s.NATSCert, s.NATSKey))
	}
	conn, err := nats.Connect(url, options...)
	if err != nil {
		return nil, fmt.Errorf("connect to NATS: %w; check RAM_NATS_URL and its credential", err)
	}
	if err := checkVersion(conn.ConnectedServerVersion(), conn.ConnectedAddr()); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Replicas is how many copies of each stream to keep.
func Replicas(conn *nats.Conn, s settings.Storage) int {
	switch {
	case s.NATSReplicas > 0:
		return s.NATSReplicas
	case conn.ConnectedClusterName() != "":
		return 3
	}
	return 1
}

// Ensure makes the streams and buckets that are missing. To those that
// exist it only adds, so an operator's placement and limits stand.
func Ensure(ctx context.Context, js jetstream.JetStream, replicas int) error {
	for giveUp := time.Now().Add(ensureTimeout); ; {
		attempt, cancel := context.WithTimeout(ctx, 10*time.Second)
		err := ensure(attempt, js, replicas)
		cancel()
		if err == nil || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, ErrRestoring) || time.Now().After(giveUp) {
			return err
		}
		if !sleep.For(ctx, 250*time.Millisecond) {
			return err
		}
	}
}

func ensure(ctx context.Context, js jetstream.JetStream, replicas int) error {
	if _, err := js.Stream(ctx, streams.Restoring); err == nil {
		return ErrRestoring
	} else if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return fmt.Errorf("reach JetStream: %w", err)
	}
	for _, config := range streams.Configs(replicas) {
		stream, err := js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			_, err = js.CreateStream(ctx, config)
		} else if err == nil {
			err = update(ctx, js, stream.CachedInfo().Config, config)
		}
		if err != nil {
			return fmt.Errorf("make stream %s: %w", config.Name, err)
		}
	}
	_, err := js.ObjectStore(ctx, streams.Blobs)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		_, err = js.CreateObjectStore(ctx, streams.BlobsConfig(replicas))
	}
	if err != nil {
		return fmt.Errorf("make bucket %s: %w", streams.Blobs, err)
	}
	_, err = js.KeyValue(ctx, streams.Presence)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		_, err = js.CreateKeyValue(ctx, streams.PresenceConfig(replicas))
	}
	if err != nil {
		return fmt.Errorf("make bucket %s: %w", streams.Presence, err)
	}
	return nil
}
