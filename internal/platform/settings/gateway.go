package settings

import (
	"fmt"
	"net"
	"net/url"
	"strings"
)

// Gateway is the settings of the HTTP server.
type Gateway struct {
	Listen      string `env:"RAM_LISTEN" default:"127.0.0.1:8080" help:"The address to serve on. Off loopback it needs a certificate, or a public URL that is https or on loopback."`
	PublicURL   string `env:"RAM_PUBLIC_URL" name:"public-url" help:"The base of every link handed out. Default: from the listening address."`
	TLSCert     string `env:"RAM_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"A certificate to serve HTTPS with."`
	TLSKey      string `env:"RAM_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"The key of that certificate."`
	MaxUploadMB int64  `env:"RAM_MAX_UPLOAD_MB" name:"max-upload-mb" default:"50" help:"The largest file that POST /api/files takes."`
}

// CheckExposure refuses to serve plain HTTP at an address off loopback, unless the public URL says that clients
// come through a proxy with TLS, or through a port that a container publishes on loopback.
func (g Gateway) CheckExposure(at net.IP) error {
	if at.IsLoopback() || g.TLSCert != "" || g.TLSKey != "" {
		return nil
	}
	public, err := url.Parse(strings.TrimSpace(g.PublicURL))
	if err == nil && (public.Scheme == "https" || strings.EqualFold(public.Hostname(), "localhost") || net.ParseIP(public.Hostname()).IsLoopback()) {
		return nil
	}
	return fmt.Errorf("plain HTTP on %s would send keys in the clear: listen on loopback, set RAM_TLS_CERT and RAM_TLS_KEY, or set an https "+
		"RAM_PUBLIC_URL if a proxy is in front. In a container, publish the port on 127.0.0.1 alone and set RAM_PUBLIC_URL=http://127.0.0.1:PORT", g.Listen)
}
