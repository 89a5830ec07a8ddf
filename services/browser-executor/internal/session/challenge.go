package session

import (
	"context"

	"github.com/ramtrail/ramtrail/services/browser-executor/internal/httpauth"
)

// challengeLogins gives the credentials of an origin that has asked for Basic or Digest authentication.
func (s *Session) challengeLogins(ctx context.Context, origin string) (logins []httpauth.Login) {
	stored, err := s.host.Accounts.Load(ctx, s.Owner.Account)
	if err != nil {
		s.host.Logger.Warn("a site's challenge could not be answered", "session", s.ID, "error", err)
		return nil
	}
	for _, c := range stored.State.Credentials {
		if c.Origin != origin {
			continue
		}
		if secret, err := s.host.Accounts.Login(ctx, s.Owner.Account, c); err == nil && secret.Password != "" {
			login := httpauth.Login{Username: secret.Username, Password: secret.Password}
			// A site may show the header that it was sent.
			s.Page.Hide(login.Password)
			s.Page.Hide(login.Token())
			logins = append(logins, login)
		}
	}
	return logins
}
