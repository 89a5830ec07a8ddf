// Package window keeps Chromium running, and gives each session a browser
// context behind a gate of its own.
package window

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

const (
	// LaunchPatience is how long the start, and a new session, wait for Chromium.
	LaunchPatience  = 10 * time.Second
	firstRelaunch   = 100 * time.Millisecond
	slowestRelaunch = 30 * time.Second
	// hungBrowser is how long Chromium may take to open a session before it is started anew.
	hungBrowser = 30 * time.Second
)

var errStarting = errors.New("Chromium is starting") //nolint:staticcheck // It is a name.

// Pool keeps one Chromium running, with a spare window ready for the next session.
type Pool struct {
	gates      *gate.Gates
	executable string
	logger     *slog.Logger
	tried      chan struct{}
	// spare holds a window that nothing has used, and wanted asks for one.
	spare  chan *Window
	wanted chan struct{}

	mu      sync.Mutex
	current *driver.Browser
	// problem is why there is no current browser.
	problem error
	used    []*used
}

// Window is a browser context and the gate that is its only way out.
type Window struct {
	Page    *driver.Session
	Gate    *gate.Gate
	Browser *driver.Browser
	// Reused says that an earlier session has had it.
	Reused bool

	pool *Pool
	use  Use
}

// Crashed reports whether the window's Chromium is gone.
func (w *Window) Crashed() bool { return gone(w.Browser) }

// NewPool starts nothing.
func NewPool(gates *gate.Gates, executable string, logger *slog.Logger) *Pool {
	return &Pool{
		gates: gates, executable: executable, logger: logger, problem: errStarting,
		tried: make(chan struct{}), spare: make(chan *Window, 1), wanted: make(chan struct{}, 1),
	}
}

// run launches Chromium again whenever it is gone, ever more slowly if it does not last.
func (p *Pool) run(ctx context.Context, announce func(up bool)) {
	tried := sync.OnceFunc(func() { close(p.tried) })
	options := driver.Options{Executable: p.executable, SPKI: p.gates.SPKI(), Say: func(line string) { p.logger.Info(line) }}
	for delay := firstRelaunch; ctx.Err() == nil; delay = min(2*delay, slowestRelaunch) {
		browser, err := driver.Launch(ctx, options)
		p.set(browser, err)
		announce(err == nil)
		tried()
		if err == nil {
			began := time.Now()
			p.serve(ctx, browser)
			p.set(nil, errStarting)
			announce(false)
			browser.Close()
			p.dropUsed()
			if time.Since(began) > LaunchPatience {
				delay = firstRelaunch
			}
			err = browser.Err()
		}
		if ctx.Err() == nil {
			p.logger.Error("there is no Chromium; starting it again", "cause", err, "in", delay)
		}
		sleep.For(ctx, delay)
	}
}

// serve keeps a spare window for as long as the browser lasts.
func (p *Pool) serve(ctx context.Context, browser *driver.Browser) {
	defer func() {
		select {
		case w := <-p.spare:
			w.Gate.Close()
		default:
		}
	}()
	for {
		if len(p.spare) == 0 {
			if w, err := p.open(ctx, browser, driver.Region{}); err == nil {
				p.spare <- w
			}
		}
		select {
		case <-p.wanted:
		case <-browser.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// Replenish asks for a new spare. It is called after a session's first action, with which it would compete.
func (p *Pool) Replenish() {
	select {
	case p.wanted <- struct{}{}:
	default:
	}
}

func (p *Pool) set(browser *driver.Browser, problem error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current, p.problem = browser, problem
}

// browser is the Chromium that runs now, or why there is none.
func (p *Pool) browser() (*driver.Browser, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil && gone(p.current) {
		return nil, errStarting
	}
	return p.current, p.problem
}

func gone(browser *driver.Browser) bool {
	select {
	case <-browser.Done():
		return true
	default:
		return false
	}
}

// Take gives a window that holds nothing of any site: one that its computer has used, or else a new one.
func (p *Pool) Take(ctx context.Context, use Use) (*Window, error) {
	w := p.claim(func(u *used) bool { return u.use == use })
	if w != nil && !w.Crashed() && len(w.Page.Tabs()) == 1 && !w.Page.Crashed() {
		return w, nil
	}
	w.close()
	w, err := p.takeNew(ctx, driver.Region{Locale: use.Display.Locale, TimeZone: use.Display.TimeZone})
	if err == nil {
		w.pool, w.use = p, use
	}
	return w, err
}

// takeNew waits for a Chromium that is starting.
func (p *Pool) takeNew(ctx context.Context, region driver.Region) (*Window, error) {
	browser, err := p.browser()
	for began := time.Now(); errors.Is(err, errStarting) && time.Since(began) < LaunchPatience && sleep.For(ctx, firstRelaunch); {
		browser, err = p.browser()
	}
	if err != nil {
		return nil, ErrNoBrowser()
	}
	// A region is set as a context is made, and a spare has the default one.
	if region == (driver.Region{}) {
		select {
		case w := <-p.spare:
			return w, nil
		default:
		}
	}
	w, err := p.open(ctx, browser, region)
	if err != nil {
		p.logger.Warn("a session could not be opened", "error", err)
		return nil, ErrNoBrowser()
	}
	return w, nil
}

// ErrNoBrowser is the answer to a request that no window could be made for.
func ErrNoBrowser() *fault.Error {
	err := fault.New(fault.Unavailable, "the executor has no working browser").
		Advise("Nothing started. Try again shortly; if it lasts, ask the operator to run 'ramtrail doctor'.")
	err.RetryAfter = 2
	return err
}

func (p *Pool) open(ctx context.Context, browser *driver.Browser, region driver.Region) (*Window, error) {
	g, err := p.gates.Open()
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(hungBrowser, browser.Close).Stop()
	page, err := browser.NewSession(ctx, driver.SessionOptions{ProxyURL: g.URL(), Region: region})
	if err != nil {
		g.Close()
		return nil, err
	}
	return &Window{Page: page, Gate: g, Browser: browser}, nil
}
