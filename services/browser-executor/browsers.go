package executor

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

const (
	firstRelaunch   = 100 * time.Millisecond
	slowestRelaunch = 30 * time.Second
	// hungBrowser is how long Chromium may take to open a session before it is started anew.
	hungBrowser = 30 * time.Second
)

var errStarting = errors.New("Chromium is starting") //nolint:staticcheck // It is a name.

// browsers keeps one Chromium running, with a spare window ready for the next session.
type browsers struct {
	gates      *gate.Gates
	executable string
	logger     *slog.Logger
	// tried is closed once the first launch has come out one way or the other.
	tried chan struct{}
	// spare holds a window that nothing has used, and wanted asks for one.
	spare  chan *window
	wanted chan struct{}

	mu      sync.Mutex
	current *driver.Browser
	// problem is why there is no current browser.
	problem error
}

// window is a browser context and the gate that is its only way out.
type window struct {
	page    *driver.Session
	gate    *gate.Gate
	browser *driver.Browser
}

func newBrowsers(gates *gate.Gates, executable string, logger *slog.Logger) *browsers {
	return &browsers{
		gates: gates, executable: executable, logger: logger, problem: errStarting,
		tried: make(chan struct{}), spare: make(chan *window, 1), wanted: make(chan struct{}, 1),
	}
}

// keep launches Chromium again whenever it is gone, ever more slowly if it does not last.
func (b *browsers) keep(ctx context.Context, announce func(up bool)) {
	tried := sync.OnceFunc(func() { close(b.tried) })
	options := driver.Options{Executable: b.executable, SPKI: b.gates.SPKI(), Say: func(line string) { b.logger.Info(line) }}
	for delay := firstRelaunch; ctx.Err() == nil; delay = min(2*delay, slowestRelaunch) {
		browser, err := driver.Launch(ctx, options)
		b.set(browser, err)
		announce(err == nil)
		tried()
		if err == nil {
			began := time.Now()
			b.serve(ctx, browser)
			b.set(nil, errStarting)
			announce(false)
			browser.Close()
			if time.Since(began) > launchPatience {
				delay = firstRelaunch
			}
			err = browser.Err()
		}
		if ctx.Err() == nil {
			b.logger.Error("there is no Chromium; starting it again", "cause", err, "in", delay)
		}
		pause(ctx, delay)
	}
}

// serve keeps a spare window for as long as the browser lasts.
func (b *browsers) serve(ctx context.Context, browser *driver.Browser) {
	defer func() {
		select {
		case w := <-b.spare:
			w.gate.Close()
		default:
		}
	}()
	for {
		if len(b.spare) == 0 {
			if w, err := b.open(ctx, browser); err == nil {
				b.spare <- w
			}
		}
		select {
		case <-b.wanted:
		case <-browser.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// replenish asks for a new spare. It is called after a session's first action, with which it would compete.
func (b *browsers) replenish() {
	select {
	case b.wanted <- struct{}{}:
	default:
	}
}

func (b *browsers) set(browser *driver.Browser, problem error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.current, b.problem = browser, problem
}

func (b *browsers) now() (*driver.Browser, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil && gone(b.current) {
		return nil, errStarting
	}
	return b.current, b.problem
}

func gone(browser *driver.Browser) bool {
	select {
	case <-browser.Done():
		return true
	default:
		return false
	}
}

func (b *browsers) health() error {
	_, err := b.now()
	return err
}

// take gives a window that nothing has used. It waits for a Chromium that is starting.
func (b *browsers) take(ctx context.Context) (*window, error) {
	browser, err := b.now()
	for began := time.Now(); errors.Is(err, errStarting) && time.Since(began) < launchPatience && pause(ctx, firstRelaunch); {
		browser, err = b.now()
	}
	if err != nil {
		return nil, errNoBrowser()
	}
	select {
	case w := <-b.spare:
		return w, nil
	default:
	}
	w, err := b.open(ctx, browser)
	if err != nil {
		b.logger.Warn("a session could not be opened", "error", err)
		return nil, errNoBrowser()
	}
	return w, nil
}

func errNoBrowser() *fault.Error {
	err := fault.New(fault.Unavailable, "the executor has no working browser").
		Advise("Nothing started. Try again shortly; if it lasts, ask the operator to run 'ramtrail doctor'.")
	err.RetryAfter = 2
	return err
}

func (b *browsers) open(ctx context.Context, browser *driver.Browser) (*window, error) {
	g, err := b.gates.Open()
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(hungBrowser, browser.Close).Stop()
	page, err := browser.NewSession(ctx, driver.SessionOptions{ProxyURL: g.URL()})
	if err != nil {
		g.Close()
		return nil, err
	}
	return &window{page: page, gate: g, browser: browser}, nil
}
