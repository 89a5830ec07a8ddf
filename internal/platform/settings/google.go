package settings

// Google is the OAuth client through which accounts connect to Google.
type Google struct {
	ClientID     string   `env:"RAM_GOOGLE_CLIENT_ID" name:"google-client-id" help:"The OAuth client's id. Its redirect URI is the public URL followed by /console/connections/google/callback."`
	ClientSecret string   `env:"RAM_GOOGLE_CLIENT_SECRET" name:"google-client-secret" help:"The OAuth client's secret."`
	AuthURL      string   `env:"RAM_GOOGLE_AUTH_URL" name:"google-auth-url" default:"https://accounts.google.com/o/oauth2/v2/auth" help:"Where a person gives consent."`
	TokenURL     string   `env:"RAM_GOOGLE_TOKEN_URL" name:"google-token-url" default:"https://oauth2.googleapis.com/token" help:"Where tokens are fetched and refreshed."`
	RevokeURL    string   `env:"RAM_GOOGLE_REVOKE_URL" name:"google-revoke-url" default:"https://oauth2.googleapis.com/revoke" help:"Where tokens are revoked."`
	APIHosts     []string `env:"RAM_GOOGLE_API_HOSTS" name:"google-api-hosts" default:"www.googleapis.com,gmail.googleapis.com,sheets.googleapis.com,docs.googleapis.com,slides.googleapis.com,forms.googleapis.com,tasks.googleapis.com,people.googleapis.com" help:"The only hosts that google_request may reach, over HTTPS. An entry may also be a whole origin, with scheme and port."`
}
