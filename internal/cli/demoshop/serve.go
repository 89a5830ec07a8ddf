package demoshop

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// Server is a site on a free port of the loopback.
type Server struct {
	// URL is the site's origin. Address is its host and port, as RAM_EGRESS_ALLOW takes them.
	URL, Address string
	server       *http.Server
}

// Serve serves a site until Close.
func Serve(site http.Handler) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the site has no port to listen on: %w", err)
	}
	address := listener.Addr().String()
	s := &Server{URL: "http://" + address, Address: address, server: &http.Server{Handler: site, ReadHeaderTimeout: time.Minute}}
	go func() { _ = s.server.Serve(listener) }() // it returns at Close
	return s, nil
}

// Close ends the site and its connections.
func (s *Server) Close() error { return s.server.Close() }
