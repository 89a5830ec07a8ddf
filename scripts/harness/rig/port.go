package rig

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// FreeAddress reserves a loopback address until the end. Its port lies below
// those that the system hands out, and other rigs respect the lock, so it stays
// free while its server is down.
func FreeAddress(t T) string {
	t.Helper()
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("ramtrail-ports-%d", os.Getuid()))
	must(t, os.MkdirAll(dir, 0o700))
	for range 1000 {
		port := 21000 + rand.IntN(4000)
		lock := flock.New(filepath.Join(dir, fmt.Sprint(port)))
		if locked, _ := lock.TryLock(); !locked {
			continue
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			_ = lock.Close()
			continue
		}
		must(t, listener.Close())
		t.Cleanup(func() { _ = lock.Close() })
		return listener.Addr().String()
	}
	t.Fatalf("found no free port")
	return ""
}
