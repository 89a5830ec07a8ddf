package console

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Sites", Path: "/sites", Order: 110,
	Done: map[string]string{"site-saved": "The site was saved. It holds from the next run.", "site-deleted": "The site was deleted."},
	Routes: []route{
		get("/sites", core.Read, sitesPage),
		post("/sites", core.Operate, addSite, sitesPage),
		get("/sites/{id}", core.Read, sitePage),
		post("/sites/{id}/rules", core.Operate, changeSite(addRule), sitePage),
		post("/sites/{id}/headers", core.Operate, changeSite(setHeader), sitePage),
		post("/sites/{id}/certificate", core.Operate, changeSite(setCertificate), sitePage),
		post("/sites/{id}/remove", core.Operate, changeSite(removeFromSite), sitePage),
		post("/sites/{id}/delete", core.Operate, deleteSite, sitePage),
	},
})

func sitesPage(v *visit) error {
	list, err := v.core.Sites(v.ctx, v.who, api.SiteQuery{Before: v.r.URL.Query().Get("before")})
	if err != nil {
		return err
	}
	return v.show("sites", struct {
		api.SiteList
		Pager pager
	}{list, v.pager(list.NextBefore)})
}

// shownSite is a site on its page.
type shownSite struct{ api.Site }

// Describe puts a rule into words, which also name it in the form that removes it.
func (shownSite) Describe(rule api.RequestRule) string { return site.Describe(rule) }

func sitePage(v *visit) error {
	answer, err := v.core.Site(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	return v.show("site", shownSite{answer.Site})
}

func addSite(v *visit) error {
	answer, err := v.core.ChangeSite(v.ctx, v.who, v.text("name"), func(s *api.Site) error {
		if s.Origin != "" {
			return fault.New(fault.Conflict, "there is a site named %q already", s.Name)
		}
		s.Origin = v.text("origin")
		return nil
	})
	return v.then("/sites/"+url.PathEscape(answer.Site.Name)+"?done=site-saved", err)
}

func changeSite(change func(*visit, *api.Site) error) handler {
	return func(v *visit) error {
		answer, err := v.core.ChangeSite(v.ctx, v.who, v.id(), func(s *api.Site) error {
			if s.Origin == "" {
				return fault.New(fault.NotFound, "the site has been deleted")
			}
			s.Headers = maps.Collect(maps.All(s.Headers))
			return change(v, s)
		})
		return v.then("/sites/"+url.PathEscape(answer.Site.Name)+"?done=site-saved", err)
	}
}

func addRule(v *visit, s *api.Site) error {
	rule := api.RequestRule{URL: v.text("url"), Fields: map[string]string{}}
	for line := range strings.Lines(v.text("fields")) {
		if name, pattern, found := strings.Cut(line, "="); found {
			rule.Fields[strings.TrimSpace(name)] = strings.TrimSpace(pattern)
		} else if strings.TrimSpace(line) != "" {
			return fault.New(fault.InvalidRequest, "each line of fields must be a name, = and a pattern")
		}
	}
	if v.text("list") == "quiet" {
		s.Quiet = append(s.Quiet, rule)
	} else {
		s.Reads = append(s.Reads, rule)
	}
	return nil
}

func setHeader(v *visit, s *api.Site) error {
	s.Headers[textproto.CanonicalMIMEHeaderKey(v.text("header"))] = v.text("value")
	return nil
}

func setCertificate(v *visit, s *api.Site) error {
	_, file, err := v.file("certificate")
	_, key, badKey := v.file("key")
	s.ClientCertificate = &api.ClientCertificate{Certificate: string(file), Key: string(key)}
	if !bytes.Contains(file, []byte("-----BEGIN")) {
		s.ClientCertificate = &api.ClientCertificate{PKCS12: base64.StdEncoding.EncodeToString(file), Passphrase: v.r.PostForm.Get("passphrase")}
	}
	return cmp.Or(err, badKey)
}

func removeFromSite(v *visit, s *api.Site) error {
	named := func(field string) func(api.RequestRule) bool {
		// A form changes line ends.
		return func(r api.RequestRule) bool {
			return slices.Equal(strings.Fields(site.Describe(r)), strings.Fields(v.text(field)))
		}
	}
	s.Reads, s.Quiet = slices.DeleteFunc(s.Reads, named("read")), slices.DeleteFunc(s.Quiet, named("quiet"))
	if delete(s.Headers, v.text("remove_header")); v.ticked("remove_certificate") {
		s.ClientCertificate = nil
	}
	return nil
}

func deleteSite(v *visit) error {
	return v.then("/sites?done=site-deleted", v.core.DeleteSite(v.ctx, v.who, v.id()))
}
