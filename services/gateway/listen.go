package gateway

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// address is where a gateway listens, and the URLs that lead there.
type address struct {
	net.Listener
	tls *tls.Config
	// local reaches the listener from this machine, and public is the base of links.
	local, public string
	// client is the one of the two that this machine's commands are to use.
	client string
}

func listen(s settings.Gateway) (*address, error) {
	public, err := publicURL(s.PublicURL)
	if err != nil {
		return nil, err
	}
	wanted, err := net.ResolveTCPAddr("tcp", strings.TrimSpace(s.Listen))
	if err != nil {
		return nil, fmt.Errorf("RAM_LISTEN must be a host and a port, such as 127.0.0.1:8080: %w", err)
	}
	at, scheme := &address{}, "http://"
	if s.TLSCert != "" || s.TLSKey != "" {
		pair, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("RAM_TLS_CERT and RAM_TLS_KEY must name a certificate and its key: %w", err)
		}
		at.tls, scheme = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, "https://"
	} else if err := s.CheckExposure(wanted.IP); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", wanted)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with RAM_LISTEN", err)
	}
	host, _, _ := net.SplitHostPort(strings.TrimSpace(s.Listen)) // it was resolved above
	if wanted.IP == nil || wanted.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	bound, _ := listener.Addr().(*net.TCPAddr)
	at.Listener, at.local = listener, scheme+net.JoinHostPort(host, strconv.Itoa(bound.Port))
	at.public = cmp.Or(public, at.local)
	// A certificate names the public host, and plain HTTP is for loopback alone.
	if at.client = at.public; at.tls == nil && (wanted.IP.IsLoopback() || host == "127.0.0.1") {
		at.client = at.local
	}
	return at, nil
}

func publicURL(setting string) (string, error) {
	if setting = strings.TrimRight(strings.TrimSpace(setting), "/"); setting == "" {
		return "", nil
	}
	u, err := url.Parse(setting)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil || u.Path+u.RawQuery+u.Fragment != "" {
		return "", errors.New("RAM_PUBLIC_URL must be an origin with no path, such as https://ramtrail.example.com")
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}
