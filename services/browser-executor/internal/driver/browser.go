package driver

import (
	"context"
	"fmt"
	"net/url"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/page"
)

// Browser is one Chromium, shared by sessions that cannot see each other.
type Browser struct {
	process *chromium.Process
	scripts page.Scripts
	stop    sync.Once
}

// Launch starts Chromium.
func Launch(ctx context.Context, o Options) (*Browser, error) {
	var args []string
	if o.SPKI != "" {
		args = append(args, "--ignore-certificate-errors-spki-list="+o.SPKI)
		// Behind a gate, whatever has no proxy of its own gets one that cannot be reached.
		args = append(args, "--proxy-server=127.0.0.1:0", "--proxy-bypass-list=<-loopback>")
	}
	process, err := chromium.Launch(ctx, chromium.Options{Executable: o.Executable, Args: args, Say: o.Say})
	if err != nil {
		return nil, err
	}
	return &Browser{process: process, scripts: page.Link()}, nil
}

// Done is closed once Chromium or the driver has gone. Close must still be called.
func (b *Browser) Done() <-chan struct{} { return b.process.Life().Done() }

// Err says why Done is closed.
func (b *Browser) Err() error { return context.Cause(b.process.Life()) }

// PID is the process from which all of Chromium's processes descend.
func (b *Browser) PID() int { return b.process.PID() }

// Close ends every session and stops Chromium, by force if it must.
func (b *Browser) Close() { b.stop.Do(b.process.Close) }

// NewSession opens an isolated context with one blank tab. A session made with
// a proxy alone can be kept warm, and given the rest by Assign.
func (b *Browser) NewSession(ctx context.Context, o SessionOptions) (*Session, error) {
	options := playwright.BrowserNewContextOptions{
		Viewport:        &playwright.Size{Width: defaultWidth, Height: defaultHeight},
		AcceptDownloads: new(true),
	}
	if o.Region.Locale != "" {
		options.Locale = &o.Region.Locale
	}
	if o.Region.TimeZone != "" {
		options.TimezoneId = &o.Region.TimeZone
	}
	if o.ProxyURL != "" {
		proxy, err := url.Parse(o.ProxyURL)
		if err != nil {
			return nil, fmt.Errorf("proxy URL: %w", err)
		}
		options.Proxy = &playwright.Proxy{Server: proxy.Scheme + "://" + proxy.Host}
		if password, ok := proxy.User.Password(); ok {
			options.Proxy.Username, options.Proxy.Password = new(proxy.User.Username()), &password
		}
	}
	s := newSession(b)
	err := devtools.Await(ctx, s.life, func() error {
		pw, err := b.process.Browser.NewContext(options)
		if err != nil {
			return err
		}
		return s.open(pw)
	})
	if err == nil {
		_, err = s.openTab(ctx)
	}
	if err == nil {
		err = s.Assign(ctx, o)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("open a browser session: %w", err)
	}
	return s, nil
}
