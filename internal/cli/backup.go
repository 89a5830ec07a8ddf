package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/ops/backup"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/vault"
)

// backupAttempts allows for purges that had begun before the backup asked them to wait.
const backupAttempts = 5

type backupCommand struct {
	File    string `arg:"" predictor:"file" help:"The file to write."`
	WithKey bool   `help:"Put the master key into the backup. Whoever has the file then has every secret."`
	Force   bool   `help:"Replace the file if it exists."`
	local
}

func (backupCommand) Help() string {
	return `The master key stays out of the backup unless you ask for it, and a restore needs it.

    ramtrail backup monday.zip`
}

func (c backupCommand) Run(ctx context.Context, env Env) error {
	if info, err := os.Stat(c.File); err == nil && info.Size() > 0 && !c.Force {
		return fmt.Errorf("%s exists; choose another name, or give --force", c.File)
	}
	return c.open(ctx, env, func(store *node.Store) error {
		key, err := c.keyText(store)
		if err != nil {
			return err
		}
		saved, err := c.save(ctx, store, key)
		if err != nil {
			return err
		}
		if c.WithKey {
			sayf(env.Stderr, "The master key is in the backup. Whoever has the file can read every stored secret, and sign history.")
		} else {
			sayf(env.Stderr, "The master key is NOT in the backup, and it cannot be restored without it. Keep a copy of %s apart from it.", c.keyPlace(store))
		}
		if c.JSON {
			return printJSON(env.Stdout, saved)
		}
		sayf(env.Stdout, "Saved %s and their files to %s.", narrate.Count(int(saved.Commits), "commit"), c.File) //nolint:gosec // a count
		return nil
	})
}

func (c backupCommand) save(ctx context.Context, store *node.Store, key string) (saved backup.Manifest, err error) {
	release, err := backup.Hold(ctx, store)
	if err != nil {
		return saved, err
	}
	defer release()
	for range backupAttempts {
		err = writeWhole(c.File, func(w io.Writer) (err error) {
			saved, err = backup.Save(ctx, store, w, key)
			return err
		})
		if !errors.Is(err, backup.ErrPurged) {
			break
		}
	}
	return saved, err
}

func (c backupCommand) keyPlace(store *node.Store) string {
	if c.MasterKey != "" || store.Vault == nil {
		return "RAM_MASTER_KEY"
	}
	return filepath.Join(store.Folder, vault.FileName)
}

func (c backupCommand) keyText(store *node.Store) (string, error) {
	switch {
	case !c.WithKey:
		return "", nil
	case store.Vault == nil:
		return "", errors.New("--with-key needs the master key; set RAM_DATA or RAM_MASTER_KEY")
	case c.MasterKey != "":
		return c.MasterKey, nil
	}
	text, err := os.ReadFile(c.keyPlace(store))
	return string(text), err
}
