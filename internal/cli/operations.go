package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
)

// operations are the commands that work on the streams themselves, with no gateway.
type operations struct {
	Audit      auditCommand      `cmd:"" group:"Operate" help:"Verify, replay and export history, from the streams alone."`
	Rebuild    rebuildCommand    `cmd:"" group:"Operate" help:"Derive the database and the feeds again, also while serving."`
	Backup     backupCommand     `cmd:"" group:"Operate" help:"Save the installation to a file, also while serving."`
	Restore    restoreCommand    `cmd:"" group:"Operate" help:"Restore a backup into an installation with no streams."`
	RetireKeys retireKeysCommand `cmd:"" group:"Operate" help:"Stop needing and trusting every master key but the newest."`
}

// local is the flags of a command that opens the streams.
type local struct {
	format
	settings.Storage `embed:"" group:"Storage"`
}

func warnings(env Env) *slog.Logger {
	return slog.New(slog.NewTextHandler(env.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// open gives the installation's store, with its log open, for as long as use lasts.
func (l local) open(ctx context.Context, env Env, use func(*node.Store) error) error {
	store, err := node.Attach(l.Storage, warnings(env))
	if err != nil {
		return err
	}
	defer store.Close()
	if err := store.OpenLog(ctx); err != nil {
		return err
	}
	return use(store)
}

// meter shows how far a long job has come: in place on a terminal, and else as a line now and then.
func meter(w io.Writer, doing string) (show func(done, total uint64), end func()) {
	every, lineStart, lineEnd := 5*time.Second, "", "\n"
	if columns(w) > 0 {
		every, lineStart, lineEnd = 100*time.Millisecond, "\r\x1b[K", ""
	}
	var mu sync.Mutex
	var shown time.Time
	return func(done, total uint64) {
			mu.Lock()
			defer mu.Unlock()
			if total > 0 && time.Since(shown) >= every {
				shown = time.Now()
				_, _ = fmt.Fprintf(w, "%s%s: %d of %d (%d%%)%s", lineStart, doing, done, total, 100*done/total, lineEnd)
			}
		}, func() {
			_, _ = io.WriteString(w, lineStart)
		}
}

// writeWhole gives a file its name only once it is complete and on disk. Only its owner may read it.
func writeWhole(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }()
	buffered := bufio.NewWriterSize(file, 1<<20)
	if err := errors.Join(write(buffered), buffered.Flush()); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
