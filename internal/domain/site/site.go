// Package site decides what an account may store of an origin, and which of it applies to a request.
package site

import (
	"fmt"
	"maps"
	"net/textproto"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The limits of sites.
const (
	MaxSites = 1000
	// MaxRules bounds each of reads and quiet, and MaxNames each of a rule's fields and others.
	MaxRules   = 200
	MaxNames   = 500
	MaxHeaders = 32
	// MaxText bounds a pattern and a header's value, in characters.
	MaxText = 16 << 10
)

var (
	siteName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.@+:'-]{0,119}$`)
	// reservedHeader matches those that frame a request, or would change what it does after it has been judged.
	reservedHeader = regexp.MustCompile(`(?i)^(host|connection|upgrade|te|trailer|expect|keep-alive|transfer-encoding|content-(length|type|encoding)|proxy-.*|x-.*method.*)$`)
)

// Put is the fact that stores a site under a name, in place of any that had it.
func Put(a *account.Account, name string, given api.Site) (account.SiteStored, error) {
	name = strings.TrimSpace(name)
	was, replaces := a.Site(name)
	origin, badOrigin := account.ParseOrigin(given.Origin)
	switch {
	case !siteName.MatchString(name):
		return was, check.Invalid("the site's name must be 1 to 120 letters, digits, spaces or any of _.@+:'- and begin with a letter or a digit")
	case badOrigin != nil:
		return was, check.Invalid("origin must be an http or https origin, such as https://example.com")
	case !replaces && len(a.Sites) >= MaxSites:
		return was, errFull()
	case was.Origin != origin:
		// A secret that cannot be read must not be sent elsewhere either.
		was = account.SiteStored{}
	}
	s := account.SiteStored{Site: api.Site{Name: name, Origin: origin}}
	var errs [4]error
	s.Reads, errs[0] = checkRules("reads", origin, given.Reads, was.Reads)
	s.Quiet, errs[1] = checkRules("quiet", origin, given.Quiet, nil)
	s.Headers, s.Sealed.Headers, errs[2] = checkHeaders(given.Headers, was.Sealed.Headers)
	s.ClientCertificate, s.Sealed.Certificate, errs[3] = checkCertificate(origin, given.ClientCertificate, was)
	return s, check.First(errs[:]...)
}

func errFull() error {
	return fault.New(fault.Conflict, "the account has %d sites, which is the limit", MaxSites).Advise("Delete one first.")
}

// checkRules keeps a person's name only on a rule that is still as they ruled it.
func checkRules(list, origin string, given, were []api.RequestRule) ([]api.RequestRule, error) {
	if err := check.AtMost(list, len(given), MaxRules, "rules"); err != nil {
		return nil, err
	}
	rules := make([]api.RequestRule, len(given))
	for i, rule := range given {
		field := fmt.Sprintf("%s[%d]", list, i)
		rule.URL, rule.RuledBy = strings.TrimSpace(rule.URL), ""
		err := check.First(check.Line(field+".url", rule.URL, MaxText),
			check.AtMost(field+".fields", len(rule.Fields), MaxNames, "names"), check.AtMost(field+".others", len(rule.Others), MaxNames, "names"))
		for _, text := range slices.Concat(rule.Others, slices.Collect(maps.Keys(rule.Fields)), slices.Collect(maps.Values(rule.Fields))) {
			err = check.First(err, check.Text("a pattern of "+field, text, MaxText))
		}
		if err == nil && !canMatch(rule.URL, origin) {
			err = check.Invalid("%s.url can match nothing on %s: begin it with that origin, with / or with *", field, origin)
		}
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(were, sameAs(rule)); at >= 0 {
			rule.RuledBy = were[at].RuledBy
		}
		rules[i] = rule
	}
	return rules, nil
}

func canMatch(pattern, origin string) bool {
	scheme, rest, absolute := strings.Cut(request.Address(pattern), "://")
	if !absolute {
		scheme, rest = "*", scheme
	}
	host, _, _ := strings.Cut(rest, "/")
	return (!absolute && (host == "" || host[0] == '*')) || request.MatchURL(scheme+"://"+host+"/", origin+"/")
}

func sameAs(a api.RequestRule) func(api.RequestRule) bool {
	return func(b api.RequestRule) bool {
		return a.URL == b.URL && maps.Equal(a.Fields, b.Fields) && slices.Equal(a.Others, b.Others) && (a.Others == nil) == (b.Others == nil)
	}
}

func checkHeaders(given, were map[string]string) (masked, whole map[string]string, err error) {
	if err := check.AtMost("headers", len(given), MaxHeaders, "names"); err != nil || len(given) == 0 {
		return nil, nil, err
	}
	masked, whole = map[string]string{}, map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(given)) {
		name, value := textproto.CanonicalMIMEHeaderKey(strings.TrimSpace(written)), strings.TrimSpace(given[written])
		stored, has := were[name]
		switch {
		case !httpguts.ValidHeaderFieldName(name) || len(name) > check.MaxName:
			// It is not quoted: it may be a whole header, with its secret.
			return nil, nil, check.Invalid("headers has a name that is not a header's name, such as X-Api-Key")
		case reservedHeader.MatchString(name):
			return nil, nil, check.Invalid("headers may not set %s, which belongs to the request itself", name)
		case masked[name] != "":
			return nil, nil, check.Invalid("headers has %s twice", name)
		case value == browser.Mask && !has:
			return nil, nil, check.Invalid("headers.%s is masked, and the site has no such header for this origin: give its value", name)
		case value == browser.Mask:
			value = stored
		case !httpguts.ValidHeaderFieldValue(value) || len(value) > MaxText:
			return nil, nil, check.Invalid("headers.%s must be one line of %d bytes at most", name, MaxText)
		}
		masked[name], whole[name] = browser.Mask, value
	}
	return masked, whole, nil
}

// Rule records a person's ruling for a run. It goes to the origin's first site, or to a new one named after its host.
func Rule(a *account.Account, origin string, rule api.RequestRule, run string) ([]fact.Fact, error) {
	if slices.ContainsFunc(RulesOf(a.Sites, origin).Reads, sameAs(rule)) {
		return nil, nil
	}
	ruled := account.ReadRuled{Origin: origin, Rule: rule, Run: run}
	if at := slices.IndexFunc(a.Sites, func(s account.SiteStored) bool { return s.Origin == origin }); at >= 0 {
		if ruled.Site = a.Sites[at].Name; len(a.Sites[at].Reads) >= MaxRules {
			return nil, fault.New(fault.Conflict, "the site %q has %d reads, which is the limit", ruled.Site, MaxRules).Advise("Delete one first.")
		}
		return fact.List(ruled), nil
	} else if len(a.Sites) >= MaxSites {
		return nil, errFull()
	}
	_, host, _ := strings.Cut(origin, "://")
	host = strings.TrimLeft(strings.ReplaceAll(host[:min(len(host), 100)], "]", ""), "[:_-.")
	ruled.Site = host
	for n := 2; ; n++ {
		if _, taken := a.Site(ruled.Site); !taken {
			return fact.List(ruled), nil
		}
		ruled.Site = host + "-" + strconv.Itoa(n)
	}
}

// Rules are what an account's sites say of one origin.
type Rules struct{ Reads, Quiet []api.RequestRule }

// RulesOf gathers the rules of every site that has an origin.
func RulesOf(sites []account.SiteStored, origin string) (r Rules) {
	for _, s := range sites {
		if s.Origin == origin {
			r.Reads, r.Quiet = append(r.Reads, s.Reads...), append(r.Quiet, s.Quiet...)
		}
	}
	return r
}

// Describe puts a rule into words.
func Describe(rule api.RequestRule) string {
	var conditions []string
	for _, name := range slices.Sorted(maps.Keys(rule.Fields)) {
		conditions = append(conditions, fmt.Sprintf("%s is “%s”", name, rule.Fields[name]))
	}
	switch {
	case len(rule.Others) > 0:
		conditions = append(conditions, "the only other fields are "+strings.Join(rule.Others, ", ")+" and those that page")
	case rule.Others != nil:
		conditions = append(conditions, "the only other fields are those that page")
	}
	if len(conditions) == 0 {
		return rule.URL
	}
	return rule.URL + ", where " + strings.Join(conditions, ", and ")
}
