package session

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/internal/platform/upstream"
)

// shortestSecret keeps a value such as "1" from being masked all over a page.
const shortestSecret = 8

var secretHeader = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|pass|sign|jwt|session`)

// refreshSites gives a continuation's session what the account has learnt during the pause.
func (s *Session) refreshSites(ctx context.Context) {
	a, err := s.host.Accounts.Load(ctx, s.Owner.Account)
	if err != nil {
		s.host.Logger.Warn("a session keeps its sites, since its account could not be read", "session", s.ID, "error", err)
		return
	}
	s.useSites(a.State.Sites)
}

// useSites needs the session's turn.
func (s *Session) useSites(sites []account.SiteStored) {
	s.change(func() { s.sites = sites })
	// A new profile costs the session its connections.
	all := secretsOf(sites)
	if reflect.DeepEqual(all, s.presented) {
		return
	}
	s.presented = all
	profile := upstream.Profile{Locale: s.locale, Sites: map[string]upstream.Site{}}
	for origin, secrets := range all {
		wants := upstream.Site{Headers: secrets.Headers}
		if pair, err := site.KeyPair(secrets.Certificate); err == nil {
			wants.Certificate = &pair
		}
		profile.Sites[origin] = wants
		// A page may show the headers that it was sent.
		for name, value := range secrets.Headers {
			if last := value[strings.LastIndexByte(value, ' ')+1:]; secretHeader.MatchString(name) && len(last) >= shortestSecret {
				s.Page.Hide(last)
			}
		}
	}
	s.Gate.Present(profile)
}

// secretsOf gathers the secrets of each origin. Where two sites have the same, the newer counts.
func secretsOf(sites []account.SiteStored) map[string]account.SiteSecrets {
	all := map[string]account.SiteSecrets{}
	for _, stored := range sites {
		if len(stored.Sealed.Headers) == 0 && stored.Sealed.Certificate == "" {
			continue
		}
		merged, known := all[stored.Origin]
		if !known {
			merged.Headers = map[string]string{}
		}
		if maps.Copy(merged.Headers, stored.Sealed.Headers); stored.Sealed.Certificate != "" {
			merged.Certificate = stored.Sealed.Certificate
		}
		all[stored.Origin] = merged
	}
	return all
}
