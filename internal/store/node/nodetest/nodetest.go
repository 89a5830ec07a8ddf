// Package nodetest opens a node on the real embedded NATS, for tests.
package nodetest

import (
	"testing"

	"github.com/alecthomas/kong"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
)

// Settings are the defaults with a new data folder and a free port, changed by these flags.
func Settings(tb testing.TB, flags ...string) settings.Settings {
	tb.Helper()
	var s settings.Settings
	if _, err := kong.Must(&s).Parse(append([]string{"--data", tb.TempDir(), "--listen", "127.0.0.1:0", "--log-level", "warn"}, flags...)); err != nil {
		tb.Fatal(err)
	}
	return s
}

// Open opens a node with no services, and closes it when the test ends.
func Open(tb testing.TB, flags ...string) *node.Node {
	tb.Helper()
	s := Settings(tb, flags...)
	n, err := node.Open(tb.Context(), s, s.Logger(tb.Output()))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(n.Close)
	return n
}
