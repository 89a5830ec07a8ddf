package account

import (
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// SiteStored adds a site, or replaces the one of that name. Its headers' values are masked, and of its certificate it has only a summary.
type SiteStored struct {
	api.Site
	Sealed SiteSecrets `json:"-"`
}

// SiteSecrets is the secret part of a site.
type SiteSecrets struct {
	Headers map[string]string `json:"headers,omitempty"`
	// Certificate is PEM, and holds the key too.
	Certificate string `json:"certificate,omitempty"`
}

// SiteDeleted removes a site.
type SiteDeleted struct {
	Name string `json:"name"`
}

// ReadRuled is a person's ruling that a request only reads. It adds the site if there is none of that name.
type ReadRuled struct {
	Site   string          `json:"site"`
	Origin string          `json:"origin"`
	Rule   api.RequestRule `json:"rule"`
	// Run is the run that asked.
	Run string `json:"run_id"`
}

func (SiteStored) Type() string  { return "site.stored" }
func (SiteDeleted) Type() string { return "site.deleted" }
func (ReadRuled) Type() string   { return "site.read_ruled" }

func (a *Account) applyToSites(e fact.Entry) {
	switch f := e.Fact.(type) {
	case SiteStored:
		a.putSite(f, e.At)
	case ReadRuled:
		site, known := a.Site(f.Site)
		if !known {
			site.Site = api.Site{Name: f.Site, Origin: f.Origin, Quiet: []api.RequestRule{}}
		}
		site.Reads = append(slices.Clip(site.Reads), f.Rule)
		a.putSite(site, e.At)
	case SiteDeleted:
		a.Sites = without(a.Sites, siteNamed(f.Name))
	}
}

// putSite keeps a site's place in the list, by which it is paged.
func (a *Account) putSite(site SiteStored, at time.Time) {
	site.UpdatedAt = at
	if _, known := a.Site(site.Name); known {
		a.Sites = changed(a.Sites, siteNamed(site.Name), func(s *SiteStored) { *s = site })
	} else {
		a.Sites = append(slices.Clip(a.Sites), site)
	}
}

// Site finds a site by its name, in any letter case.
func (a *Account) Site(name string) (SiteStored, bool) { return find(a.Sites, siteNamed(name)) }

func siteNamed(name string) func(SiteStored) bool {
	return func(s SiteStored) bool { return strings.EqualFold(s.Name, name) }
}
