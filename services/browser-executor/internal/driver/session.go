package driver

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/page"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/secret"
)

const (
	defaultWidth       = 1280
	defaultHeight      = 800
	defaultMaxTabs     = 4
	defaultMaxDownload = 50 << 20
	closeTimeout       = 5 * time.Second
)

// Session is a browser context: its own cookies, storage, cache and tabs. Do
// runs one action at a time; every other method may be called beside it.
type Session struct {
	parent  *Browser
	browser *chromium.Channel
	scripts page.Scripts
	secrets secret.Set
	pw      *browserContext
	life    context.Context
	end     context.CancelCauseFunc
	// summary is what the page last said of a deal.
	summary atomic.Pointer[api.PageSummary]
	// closed is closed once the context has been disposed of.
	closed chan struct{}

	// mu guards the rest, and the changing parts of the session's tabs.
	mu sync.Mutex
	// changed is closed and replaced whenever something that may be waited for happens.
	changed  chan struct{}
	options  SessionOptions
	tabs     []*tab
	active   *tab
	tabCount int
	actions  int
	idCounts idCounts
	activity activity
	// personal says that a person, not an action, gave the last input.
	personal bool
	// userNames are those that were filled from the vault.
	userNames []string
	// vaulted says that a field has been filled from the vault.
	vaulted    bool
	dialogs    dialogPolicy
	lastDialog *browser.Dialog
	// confirms is the last action's hook.
	confirms  func(browser.Effect)
	prompts   prompts
	downloads downloads
	// uploads is the private folder from which Chromium reads attached files.
	uploads string
	traces  traces
}

func newSession(b *Browser) *Session {
	s := &Session{
		parent:   b,
		browser:  b.process.Channel,
		scripts:  b.scripts,
		changed:  make(chan struct{}),
		idCounts: idCounts{},
		options:  SessionOptions{Width: defaultWidth, Height: defaultHeight, MaxTabs: defaultMaxTabs},
	}
	s.life, s.end = context.WithCancelCause(b.process.Life())
	return s
}

// Assign gives a session that has done nothing yet its id, size, limits and
// stored state. The proxy cannot change.
func (s *Session) Assign(ctx context.Context, o SessionOptions) error {
	state := o.State
	o.State = nil
	o.Width, o.Height = cmp.Or(o.Width, defaultWidth), cmp.Or(o.Height, defaultHeight)
	o.MaxTabs, o.MaxDownload = cmp.Or(o.MaxTabs, defaultMaxTabs), cmp.Or(o.MaxDownload, defaultMaxDownload)
	s.update(func() { s.options = o })
	t, err := s.activeTab(ctx)
	if err == nil {
		err = t.resize(ctx)
	}
	if err != nil || len(state) == 0 {
		return err
	}
	return s.restore(ctx, state)
}

// Close ends the session, and with it every call that waits on its pages.
func (s *Session) Close() {
	s.end(errClosed)
	closed := read(s, func() chan struct{} { return s.closed })
	if closed == nil {
		return
	}
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
}

// update changes the session under its lock, and wakes whoever waits.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// read looks at the session under its lock.
func read[T any](s *Session, look func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return look()
}

// wait returns when the time that until gives, under the lock and anew after
// each change, has passed. The zero time means that there is nothing to wait for.
func (s *Session) wait(ctx context.Context, until func() time.Time) error {
	for {
		s.mu.Lock()
		left, changed := time.Until(until()), s.changed
		s.mu.Unlock()
		if left <= 0 {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(left):
		case <-ctx.Done():
			return ctx.Err()
		case <-s.life.Done():
			return context.Cause(s.life)
		}
	}
}

// waitFor waits until a condition holds under the lock, or patience runs out.
func (s *Session) waitFor(ctx context.Context, patience time.Duration, holds func() bool) error {
	deadline := time.Now().Add(patience)
	return s.wait(ctx, func() time.Time {
		if holds() {
			return time.Time{}
		}
		return deadline
	})
}

// dialogPolicy says how to answer the next dialog.
type dialogPolicy struct {
	mode, text string
}

// dialogOpened answers at once, since a dialog stops its page, unless a person is there to. Unless told
// otherwise it declines what asks for a decision, but lets a page be left.
func (s *Session) dialogOpened(d playwright.Dialog) {
	if s.askDialog(d) {
		return
	}
	var policy dialogPolicy
	accept := d.Type() == "alert" || d.Type() == "beforeunload"
	s.update(func() {
		policy, s.dialogs = s.dialogs, dialogPolicy{}
		if policy.mode != "" {
			accept = policy.mode == "accept"
		}
		s.lastDialog = &browser.Dialog{Type: d.Type(), Message: d.Message(), Accepted: accept}
	})
	go func() {
		// Either fails only when the page has gone, and its dialog with it.
		if accept {
			s.announceConfirm(d)
			_ = d.Accept(cmp.Or(policy.text, d.DefaultValue()))
		} else {
			_ = d.Dismiss()
		}
	}()
}
