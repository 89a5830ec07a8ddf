package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// welcome keeps client.json true: a missing or damaged file, or a revoked key in it, is replaced.
func welcome(ctx context.Context, n *node.Node, c *core.Core, url string) error {
	path := filepath.Join(n.Folder, api.ClientFile)
	var had api.ClientConfig
	if text, err := os.ReadFile(path); err == nil { //nolint:gosec // the operator's own folder
		_ = json.Unmarshal(text, &had)
	}
	config, link, err := c.Welcome(ctx, had.Keys)
	if fault.Is(err, fault.HistoryBroken) {
		n.Logger.Error("the owner's account is set aside; other accounts are served", "error", err)
		return nil
	} else if err != nil {
		return fmt.Errorf("prepare the owner's account: %w", err)
	}
	n.SignInLink = link.URL
	if config.URL, config.NATSURL = url, n.NATSURL; config == had {
		return nil
	}
	text, _ := json.MarshalIndent(config, "", "  ") // it has only strings
	if err := os.MkdirAll(n.Folder, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	if err := renameio.WriteFile(path, append(text, '\n'), 0o600, renameio.WithStaticPermissions(0o600)); err != nil {
		return fmt.Errorf("write %s: %w", api.ClientFile, err)
	}
	return nil
}
