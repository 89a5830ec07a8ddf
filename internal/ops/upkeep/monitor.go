package upkeep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const checkTimeout = 3 * time.Second

// Metrics is the gateway's /metrics. It answers only on a gateway that nothing
// but this machine can reach; any other has its metrics on RAM_METRICS_LISTEN.
func Metrics(n *node.Node) http.Handler {
	metrics := exposition(n)
	private := loopback(n.Settings.Gateway.Listen) && n.Settings.Gateway.PublicURL == ""
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != ""
		if private && loopback(r.Host) && !proxied {
			metrics.ServeHTTP(w, r)
			return
		}
		reply(w, http.StatusNotFound, api.Failure{Error: *fault.New(fault.NotFound, "metrics are not served on a public address").Advise("Set RAM_METRICS_LISTEN, and scrape that address.")})
	})
}

func exposition(n *node.Node) http.Handler {
	return promhttp.HandlerFor(n.Metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

func loopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || ip.IsLoopback()
}

// Alive is /healthz.
func Alive() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, api.Health{OK: true}) })
}

// Ready is /readyz.
func Ready(n *node.Node) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), checkTimeout)
		defer cancel()
		checks, ready := n.Health.Check(ctx)
		status := http.StatusOK
		if !ready {
			status = http.StatusServiceUnavailable
		}
		reply(w, status, api.Health{OK: ready, Checks: checks})
	})
}

// Monitor serves /metrics, /healthz and /readyz on RAM_METRICS_LISTEN, if it is set, until stop is called.
func Monitor(n *node.Node) (stop func(), err error) {
	if n.Settings.Upkeep.MetricsListen == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", n.Settings.Upkeep.MetricsListen)
	if err != nil {
		return nil, fmt.Errorf("RAM_METRICS_LISTEN: %w", err)
	}
	n.Ports.AddURLs("http://" + listener.Addr().String())
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", exposition(n))
	mux.Handle("GET /healthz", Alive())
	mux.Handle("GET /readyz", Ready(n))
	server := &http.Server{Handler: mux, ReadTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			n.Logger.Error("the metrics listener failed", "error", err)
		}
	}()
	return func() { _ = server.Close() }, nil
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}
