package window

import (
	"context"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// renewPatience bounds the emptying of a window. A page that is too busy for it is closed.
const renewPatience = 3 * time.Second

// Use says whom a window is for. One that has been used is only ever taken for the same Use.
type Use struct {
	Account string
	// Computer is empty for a session of the browser API.
	Computer string
	Display  api.Display
}

// used is a window whose session has ended. Its window is nil if it could not be emptied, and is set once ready is closed.
type used struct {
	use    Use
	ready  chan struct{}
	window *Window
}

// Keep takes over a window whose gate has just closed. It empties it, and keeps it a while for its computer's next session.
func (w *Window) Keep(keep time.Duration) {
	p := w.pool
	// The context cannot change its proxy, so the new gate has the port of the old.
	g, err := w.Gate.Reopen()
	if err != nil {
		w.Page.Close()
		return
	}
	u := &used{use: w.use, ready: make(chan struct{})}
	p.mu.Lock()
	p.used = append(p.used, u)
	p.mu.Unlock()
	time.AfterFunc(keep, func() { p.claim(func(other *used) bool { return other == u }).close() })
	go func() {
		defer close(u.ready)
		ctx, cancel := context.WithTimeout(context.Background(), renewPatience)
		defer cancel()
		page, err := w.Page.Renew(ctx)
		if err != nil {
			p.logger.Debug("a window could not be emptied", "error", err)
			w.Page.Close()
			g.Close()
			return
		}
		u.window = &Window{Page: page, Gate: g, Browser: w.Browser, Reused: true, pool: p, use: w.use}
	}()
}

// claim takes the oldest used window that fits off the list, once it is ready. It is nil if there is none.
func (p *Pool) claim(fits func(*used) bool) *Window {
	p.mu.Lock()
	at := slices.IndexFunc(p.used, fits)
	if at < 0 {
		p.mu.Unlock()
		return nil
	}
	u := p.used[at]
	p.used = slices.Delete(p.used, at, at+1)
	p.mu.Unlock()
	<-u.ready
	return u.window
}

// dropUsed closes the windows that are kept, and reports whether there were any.
func (p *Pool) dropUsed() (dropped bool) {
	p.mu.Lock()
	all := p.used
	p.used = nil
	p.mu.Unlock()
	for _, u := range all {
		<-u.ready
		u.window.close()
	}
	return len(all) > 0
}

func (w *Window) close() {
	if w != nil {
		w.Page.Close()
		w.Gate.Close()
	}
}
