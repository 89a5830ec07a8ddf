// Package rig drives the built ramtrail binary as its users do: as a process,
// over HTTP and from the command line. It serves tests and plain programs alike.
//
//	var server *rig.Server
//
//	func TestMain(m *testing.M) {
//		rig.Main(func(t rig.T) int {
//			server = rig.Start(t, rig.Allow(shop.URL), rig.Set("RAM_MAX_TABS", "2"))
//			return m.Run()
//		})
//	}
//
//	func TestOrder(t *testing.T) {
//		account := server.NewAccount(t)
//		run := account.Await(t, account.StartRun(t, rig.Script(rig.M{"action": "navigate", "url": shop.URL})))
//		...
//	}
package rig

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Patience is how long the rig waits for anything. It is long because it only
// matters when something is broken, or the machine is loaded. RIG_PATIENCE, such as 15s, makes a broken test fail sooner.
var Patience = func() time.Duration {
	set, _ := time.ParseDuration(os.Getenv("RIG_PATIENCE")) // zero if it is not set
	return cmp.Or(set, 2*time.Minute)
}()

// T is the part of testing.TB that the rig needs. Main supplies one where there is no test.
type T interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Failed() bool
	Cleanup(func())
}

// Main runs the body of a TestMain or of a program, cleans up, and exits with the body's code.
func Main(body func(t T) int) {
	p := &program{}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() { p.Fatalf("stopped: %v", <-signals) }()
	code := body(p)
	if code == 0 && breached.Load() {
		p.Fatalf("some traffic was %v", ErrUndocumented)
	}
	p.exit(code)
}

type program struct {
	failed   atomic.Bool
	exiting  sync.Mutex
	mu       sync.Mutex
	cleanups []func()
}

func (*program) Helper() {}

func (*program) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (p *program) Fatalf(format string, args ...any) {
	p.Logf(format, args...)
	p.exit(1)
}

func (p *program) Failed() bool { return p.failed.Load() }

func (p *program) Cleanup(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cleanups = append(p.cleanups, f)
}

// exit holds a second caller until the process ends.
func (p *program) exit(code int) {
	p.exiting.Lock()
	p.failed.Store(code != 0)
	p.mu.Lock()
	cleanups := slices.Clone(p.cleanups)
	p.mu.Unlock()
	for _, f := range slices.Backward(cleanups) {
		f()
	}
	os.Exit(code)
}

// Eventually waits until check returns nil, and fails with its last error once Patience is spent.
func Eventually(t T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("still, after %s: %v", Patience, err)
		}
		time.Sleep(pause)
	}
}

// TempDir makes a folder that is removed at the end.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "ramtrail-rig-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
