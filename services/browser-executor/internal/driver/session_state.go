package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

// State returns the session's cookies, local storage and IndexedDB.
func (s *Session) State(ctx context.Context) ([]byte, error) {
	return devtools.Fetch(ctx, s.life, func() (state []byte, err error) {
		err = withNamelessFile(func(file *os.File, path string) error {
			_, err := s.pw.StorageState(playwright.BrowserContextStorageStateOptions{Path: &path, IndexedDB: new(true)})
			if chromium.TooLarge(err) {
				return fault.New(fault.TooLarge, "a site has stored too much in this session for it to be saved")
			}
			if err != nil {
				return err
			}
			state, err = io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64))
			return err
		})
		return state, err
	})
}

func (s *Session) restore(ctx context.Context, state []byte) error {
	var parts struct {
		Cookies []playwright.OptionalCookie
		Origins []struct{ Origin string }
	}
	if err := json.Unmarshal(state, &parts); err != nil {
		return err
	}
	for _, stored := range parts.Origins {
		s.update(func() { s.traces.restored = append(s.traces.restored, stored.Origin) })
	}
	// Playwright opens a page of its own to restore storage. Plain cookies need none.
	plain := len(parts.Origins) == 0 && !slices.ContainsFunc(parts.Cookies, func(c playwright.OptionalCookie) bool { return c.PartitionKey != nil })
	return devtools.Await(ctx, s.life, func() error {
		if plain && len(parts.Cookies) > 0 {
			return s.pw.AddCookies(parts.Cookies)
		} else if plain {
			return nil
		}
		return withNamelessFile(func(file *os.File, path string) error {
			if _, err := file.WriteAt(state, 0); err != nil {
				return err
			}
			return s.pw.SetStorageState(path)
		})
	})
}

// withNamelessFile lends a file that is in no folder. playwright-go passes
// IndexedDB only through a path, and a crash must not leave logins behind.
func withNamelessFile(use func(file *os.File, path string) error) error {
	file, err := os.CreateTemp("", "ramtrail-state-")
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := os.Remove(file.Name()); err != nil {
		return err
	}
	return use(file, fmt.Sprintf("/dev/fd/%d", file.Fd()))
}
