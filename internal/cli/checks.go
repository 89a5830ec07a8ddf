package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/shirou/gopsutil/v4/disk"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/store/broker"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

// answerTimeout is how long a server that is there takes to answer, at the very most.
const answerTimeout = 15 * time.Second

func (c doctorCommand) runs(service string) bool {
	return slices.ContainsFunc(c.Services, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), service) })
}

func (c doctorCommand) checkEgress(context.Context) (string, error) {
	_, err := egress.NewRules(c.Browser.EgressAllow, func(int) bool { return false }, nil)
	return strings.Join(append([]string{"public addresses on ports 80 and 443"}, c.Browser.EgressAllow...), ", "), err
}

func (c doctorCommand) checkFolder(ctx context.Context) (string, error) {
	folder, err := c.Folder()
	if err != nil {
		return "", err
	}
	// A folder that is yet to be made is judged by the nearest one above it.
	existing := folder
	for _, err := os.Stat(existing); errors.Is(err, fs.ErrNotExist); _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	probe, err := os.CreateTemp(existing, ".doctor-")
	if err != nil {
		return "", fmt.Errorf("%s cannot be written to (%w); set RAM_DATA to a folder of this user's", existing, errors.Unwrap(err))
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return "", err
	}
	usage, err := disk.UsageWithContext(ctx, existing)
	if err != nil {
		return "", err
	}
	if usage.Free>>20 < c.MinFreeMB {
		return "", fmt.Errorf("%s has %d MB free, and new work needs %d; free some space, or set RAM_DATA to another disk", existing, usage.Free>>20, c.MinFreeMB)
	}
	return fmt.Sprintf("%s, %d MB free", folder, usage.Free>>20), c.checkMasterKey(folder)
}

func (c doctorCommand) checkMasterKey(folder string) error {
	if c.MasterKey != "" {
		if _, err := vault.Parse(c.MasterKey); err != nil {
			return fmt.Errorf("RAM_MASTER_KEY: %w", err)
		}
		return nil
	}
	_, err := vault.Load(folder)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := readClientFile(folder); err == nil {
		return fmt.Errorf("%s holds an installation but no master.key; put the file back, or set RAM_MASTER_KEY", folder)
	}
	return nil
}

func (c doctorCommand) checkNATS(ctx context.Context) (string, error) {
	if c.NATSURL == "" {
		return "embedded, and synced on every write", nil
	}
	conn, err := broker.Connect(c.NATSURL, c.Storage, nil, slog.New(slog.DiscardHandler))
	if err != nil {
		return "", err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	js, err := jetstream.New(conn)
	if err == nil {
		_, err = js.AccountInfo(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("JetStream does not answer (%w); enable it for this account, and bring up most of the cluster", err)
	}
	found := fmt.Sprintf("%s at %s, with JetStream", conn.ConnectedServerVersion(), conn.ConnectedAddr())
	if broker.Replicas(conn, c.Storage) == 1 {
		found += `. It keeps one copy, so it needs "sync_interval: always" to survive a power cut`
	}
	return found, nil
}

func (c doctorCommand) checkGateway(ctx context.Context) (string, error) {
	if at, err := net.ResolveTCPAddr("tcp", c.Gateway.Listen); err == nil {
		if err := c.Gateway.CheckExposure(at.IP); err != nil {
			return "", err
		}
	}
	listener, err := net.Listen("tcp", c.Gateway.Listen)
	if err == nil {
		return c.Gateway.Listen + ` is free for "ramtrail serve"`, listener.Close()
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if gateway, unknown := (remote{Data: c.Data}).runner(client.WithPatience(0)); unknown == nil && c.listensAt(gateway.URL()) {
		_, refused := gateway.Runs(ctx, api.RunQuery{Limit: 1})
		if _, silent := errors.AsType[*client.NoAnswerError](refused); refused == nil {
			return "serving at " + gateway.URL(), nil
		} else if !silent {
			return "", fmt.Errorf("%s refuses the key in %s: %w; see its /readyz and its log", gateway.URL(), api.ClientFile, refused)
		}
	}
	return "", fmt.Errorf("%w; stop what uses that address, or set RAM_LISTEN to another", err)
}

// listensAt reports whether a URL is that of a gateway with these settings.
func (c doctorCommand) listensAt(url string) bool {
	_, port, _ := net.SplitHostPort(c.Gateway.Listen)
	return url == strings.TrimRight(c.Gateway.PublicURL, "/") || strings.HasSuffix(url, ":"+port)
}
