package settings

// Gateway is the settings of the HTTP server.
type Gateway struct {
	Listen      string `env:"RAM_LISTEN" default:"127.0.0.1:8080" help:"The address to serve on. Off loopback it needs a certificate, or an https public URL."`
	PublicURL   string `env:"RAM_PUBLIC_URL" name:"public-url" help:"The base of every link handed out. Default: from the listening address."`
	TLSCert     string `env:"RAM_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"A certificate to serve HTTPS with."`
	TLSKey      string `env:"RAM_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"The key of that certificate."`
	MaxUploadMB int64  `env:"RAM_MAX_UPLOAD_MB" name:"max-upload-mb" default:"32" help:"The largest file that POST /api/files takes."`
}
