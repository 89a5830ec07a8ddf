package chromium

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/mxschmitt/playwright-go"
)

const handshakeTimeout = 30 * time.Second

// admit lets Playwright share the pipe. It connects only over WebSockets, so a
// loopback port is open, under a secret path, until it has.
func (p *pipe) admit(ctx context.Context, driver *playwright.Playwright) (playwright.Browser, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	secret := "/" + rand.Text()
	server := &http.Server{ReadHeaderTimeout: handshakeTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.URL.Path), []byte(secret)) == 0 {
			http.NotFound(w, r)
		} else if conn, err := websocket.Accept(w, r, nil); err == nil {
			p.relay(conn) //nolint:contextcheck // The connection lasts as long as the pipe.
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }() // A WebSocket outlives its server.
	return driver.Chromium.ConnectOverCDP("ws://"+listener.Addr().String()+secret,
		playwright.BrowserTypeConnectOverCDPOptions{IsLocal: new(true), NoDefaults: new(true)})
}

// relay ends the pipe with the connection, which is how the driver's death is noticed.
func (p *pipe) relay(conn *websocket.Conn) {
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	go func() {
		defer p.end(errDriverGone)
		for {
			_, data, err := conn.Read(p.life)
			if err != nil {
				return
			}
			p.put(p.queue, amend(data))
		}
	}()
	for p.life.Err() == nil {
		select {
		case data := <-p.others:
			_ = conn.Write(p.life, websocket.MessageText, data) // A failure ends the reading too.
		case <-p.life.Done():
		}
	}
}
