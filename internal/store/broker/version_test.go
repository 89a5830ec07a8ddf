package broker

import (
	"bufio"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// greeter says to each connection that it is the next of these versions of NATS, and answers pings.
func greeter(t *testing.T, versions ...string) (url string, accepted <-chan net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	conns := make(chan net.Conn, len(versions))
	go func() {
		for _, version := range versions {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			conns <- conn
			_, _ = fmt.Fprintf(conn, "INFO {\"version\":%q,\"max_payload\":1048576}\r\n", version)
			for lines := bufio.NewScanner(conn); lines.Scan(); {
				if lines.Text() == "PING" {
					_, _ = fmt.Fprint(conn, "PONG\r\n")
				}
			}
			_ = conn.Close()
		}
	}()
	return "nats://" + listener.Addr().String(), conns
}

func TestAServerWithoutAtomicBatchesIsRefused(t *testing.T) {
	for version, taken := range map[string]bool{"2.9.10": false, "2.11.9": false, "": false, "2.12.0-RC.1": true, "2.15.3": true, "3.0.0": true} {
		url, _ := greeter(t, version)
		conn, err := Connect(url, settings.Storage{}, nil, slog.New(slog.DiscardHandler))
		if conn.Close(); (err == nil) != taken || (err != nil && !strings.Contains(err.Error(), "2.12 or later")) {
			t.Errorf("%q gives %v", version, err)
		}
	}
}

func TestAConnectionThatMovesToAnOlderServerEnds(t *testing.T) {
	url, accepted := greeter(t, "2.12.1", "2.11.0")
	conn, err := Connect(url, settings.Storage{}, nil, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	closed := conn.StatusChanged(nats.CLOSED)
	_ = (<-accepted).Close()
	<-closed
}
