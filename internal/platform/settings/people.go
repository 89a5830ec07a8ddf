package settings

// People is how an account's people sign in, and how they are written to.
type People struct {
	OIDCIssuer       string `env:"RAM_OIDC_ISSUER" name:"oidc-issuer" placeholder:"URL" help:"An OpenID Connect provider, for single sign-on to the console."`
	OIDCClientID     string `env:"RAM_OIDC_CLIENT_ID" name:"oidc-client-id" help:"The client's id there. Its redirect URI is the public URL followed by /console/sign-in/oidc/callback."`
	OIDCClientSecret string `env:"RAM_OIDC_CLIENT_SECRET" name:"oidc-client-secret" help:"The client's secret."`
	SMTPURL          string `env:"RAM_SMTP_URL" name:"smtp-url" placeholder:"URL" help:"The mail server through which people are told of pauses: smtp://user:password@host:587, which needs STARTTLS off loopback, or smtps://host."`
	MailFrom         string `env:"RAM_MAIL_FROM" placeholder:"ADDRESS" help:"The sender of that mail. Default: ramtrail at the public URL's host."`
}
