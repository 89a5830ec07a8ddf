package session

import (
	"context"

	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/httpauth"
)

// answerChallenges has the gate answer Basic and Digest challenges, and returns how a person gives it a login.
func (s *Session) answerChallenges() func(origin, username, password string) {
	client := httpauth.New(s.challengeLogins)
	client.Unanswered = s.Page.Challenged
	s.Gate.Authenticate(client)
	return func(origin, username, password string) {
		login := httpauth.Login{Username: username, Password: password}
		s.Page.Hide(login.Password)
		s.Page.Hide(login.Token())
		client.Offer(origin, login)
	}
}

// chosenFile is one of the account's files, which the person in control has chosen for the page.
func (s *Session) chosenFile(id string) (driver.File, error) {
	file, data, err := s.host.Blobs.Get(s.life, s.Owner.Account, id)
	return driver.File{Name: file.Name, Data: data}, err
}

// challengeLogins gives the credentials of an origin that has asked for Basic or Digest authentication.
func (s *Session) challengeLogins(ctx context.Context, origin string) (logins []httpauth.Login) {
	if s.Owner.Direct {
		return nil // Only runs use the vault.
	}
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
