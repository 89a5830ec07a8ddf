package cli

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/ops/audit"
	"github.com/ramtrail/ramtrail/internal/ops/backup"
	"github.com/ramtrail/ramtrail/internal/store/broker"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/vault"
)

type restoreCommand struct {
	File string `arg:"" predictor:"file" help:"The backup."`
	local
}

func (restoreCommand) Help() string {
	return `Stop the old installation first. Every open action is interrupted, and every open or queued run pauses.

    mkdir new && cp safe/master.key new/
    ramtrail restore monday.zip --data new`
}

func (c restoreCommand) Run(ctx context.Context, env Env) error {
	files, err := zip.OpenReader(c.File)
	if err != nil {
		return fmt.Errorf("read the backup %s: %w", c.File, err)
	}
	defer files.Close()
	archive, err := backup.Open(&files.Reader)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	keyNote, err := c.provideKey(archive)
	if err != nil {
		return err
	}
	store, err := node.Attach(c.Storage, warnings(env))
	if err != nil {
		return err
	}
	defer store.Close()
	outcome, err := archive.Restore(ctx, store, broker.Replicas(store.Conn, c.Storage))
	if err != nil {
		return err
	}
	sayf(env.Stderr, "%s\nWhatever came after %s is lost. Keys and sessions that were revoked since then work again: revoke them anew.\n"+
		"Idempotency keys and request ids that were used since then are free again, so a retry would do its work twice. Runs erased since then are back.",
		keyNote, archive.At.Format(time.RFC3339))
	if err := c.check(ctx, env, store); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(env.Stdout, struct {
			backup.Manifest
			backup.Outcome
		}{archive.Manifest, outcome})
	}
	sayf(env.Stdout, "Restored and verified %s. Paused %s, and interrupted %s.", narrate.Count(int(archive.Commits), "commit"), //nolint:gosec // a count
		narrate.Count(outcome.PausedRuns, "run"), narrate.Count(outcome.InterruptedActions, "action"))
	return nil
}

// provideKey makes sure that the backup's master key is where a server will look for it, and says where that is.
func (c restoreCommand) provideKey(archive *backup.Archive) (note string, err error) {
	folder, err := c.Folder()
	if err != nil {
		return "", err
	}
	place := filepath.Join(folder, vault.FileName)
	v, err := vault.Load(folder)
	if c.MasterKey != "" {
		place = "RAM_MASTER_KEY"
		v, err = vault.Parse(c.MasterKey)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && archive.HasKey:
		return "The master key came from the backup, and is now " + place + ".", unpackKey(archive, place)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the backup does not hold the master key, and is of no use without it; copy the old master.key to %s, or set RAM_MASTER_KEY", place)
	case err != nil:
		return "", err
	}
	if err := archive.Fits(v); err != nil {
		return "", fmt.Errorf("%s: %w; restore into a new RAM_DATA that holds only the old master.key", place, err)
	}
	return "The master key stays as it is, in " + place + ".", nil
}

func unpackKey(archive *backup.Archive, path string) error {
	text, err := archive.MasterKey()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return writeWhole(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (c restoreCommand) check(ctx context.Context, env Env, store *node.Store) error {
	auditor, err := audit.New(ctx, store, nil)
	if err != nil {
		return err
	}
	progress, end := meter(env.Stderr, "verifying")
	report, err := auditor.Verify(ctx, nil, progress)
	if end(); err != nil || report.OK {
		return err
	}
	return fmt.Errorf("the backup is restored and can be served, but its history has %s; the first is %s",
		narrate.Count(report.ProblemCount, "problem"), plain(report.Problems[0].String()))
}
