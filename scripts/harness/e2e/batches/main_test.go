// Package batches_test holds batches, schedules and the queue to their contract, against a site that counts its entries.
package batches_test

import (
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const password = "correct horse battery"

var (
	server *rig.Server
	// portals are made beforehand, since the server must be told which sites it may reach.
	portals = make(chan *portal.Portal, 32)
	sites   []string
	hooks   = newReceiver()
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		for range cap(portals) {
			p := portal.Start(t, "")
			sites = append(sites, p.URL)
			portals <- p
		}
		t.Cleanup(hooks.Close)
		server = rig.Start(t, rig.Allow(append(sites, hooks.URL)...), rig.Set("RAM_MAX_QUEUED", "20"))
		return m.Run()
	})
}

// open gives a test an account and a portal of its own.
func open(t *testing.T) (rig.Account, *portal.Portal) {
	t.Helper()
	return server.NewAccount(t), <-portals
}

// states is the first letter of each row's state.
func states(t *testing.T, a rig.Account, id string) (letters string) {
	t.Helper()
	for _, row := range a.Rows(t, id) {
		letters += strings.ToUpper(row.Str("state")[:1])
	}
	return letters
}

// enteredOnce fails unless the portal has so many entries, and none twice.
func enteredOnce(t *testing.T, p *portal.Portal, want int) {
	t.Helper()
	entries := p.Entries()
	for key, times := range entries {
		rig.Equal(t, "the entries of "+key, times, 1)
	}
	rig.Equal(t, "the portal's entries", len(entries), want)
}
