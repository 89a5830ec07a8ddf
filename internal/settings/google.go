package settings

// Google is the OAuth client through which accounts connect to Google.
type Google struct {
	ClientID     string `env:"RAM_GOOGLE_CLIENT_ID" name:"google-client-id" help:"The OAuth client's id."`
	ClientSecret string `env:"RAM_GOOGLE_CLIENT_SECRET" name:"google-client-secret" help:"The OAuth client's secret."`
}
