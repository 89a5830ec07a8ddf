package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type siteCommand struct {
	Put    sitePut    `cmd:"" aliases:"add" help:"Store a site, in place of any of that name."`
	Show   siteShow   `cmd:"" aliases:"get" help:"Show a site, without its secrets."`
	List   siteList   `cmd:"" help:"List the sites."`
	Delete siteDelete `cmd:"" help:"Delete a site."`
}

func (siteCommand) Help() string {
	return `    ramtrail site put crm https://crm.example --read '/api/search*' --quiet /telemetry
    ramtrail site put tax https://tax.example --certificate me.p12 --passphrase-stdin < passphrase.txt
    ramtrail site show crm --json > crm.json && ramtrail site put crm --file crm.json`
}

type oneSite struct {
	Name string `arg:"" help:"The site's name."`
	query
}

type sitePut struct {
	Name            string   `arg:"" help:"The site's name."`
	Origin          string   `arg:"" optional:"" help:"Its origin, unless the file has it."`
	File            string   `placeholder:"FILE" predictor:"file" help:"The site as JSON. Flags add to it."`
	Read            []string `placeholder:"PATTERN" sep:"none" help:"The URL of a POST or a WebSocket that only reads. Repeatable."`
	Quiet           []string `placeholder:"PATTERN" sep:"none" help:"The URL of a write to drop with no question. Repeatable."`
	Header          []string `placeholder:"'NAME: VALUE'" sep:"none" help:"A header for every request to it. Repeatable."`
	Certificate     string   `placeholder:"FILE" predictor:"file" help:"A client certificate, as PEM or PKCS #12."`
	CertificateKey  string   `placeholder:"FILE" predictor:"file" help:"Its key, if that is a PEM file of its own."`
	PassphraseStdin bool     `help:"Read the PKCS #12 file's passphrase from standard input."`
	query
}

func (c sitePut) Run(ctx context.Context, env Env) error {
	s, err := readSiteFile(c.File)
	if err != nil {
		return err
	}
	if c.Origin != "" {
		s.Origin = c.Origin
	}
	for _, pattern := range c.Read {
		s.Reads = append(s.Reads, api.RequestRule{URL: pattern})
	}
	for _, pattern := range c.Quiet {
		s.Quiet = append(s.Quiet, api.RequestRule{URL: pattern})
	}
	for _, header := range c.Header {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return errors.New("--header must be a name, a colon and a value")
		} else if s.Headers == nil {
			s.Headers = map[string]string{}
		}
		s.Headers[name] = value
	}
	if c.Certificate+c.CertificateKey != "" {
		if s.ClientCertificate, err = c.readCertificate(env); err != nil {
			return err
		}
	}
	return ask(c.query, env, func(gateway *client.Client) (api.SiteAnswer, error) { return gateway.PutSite(ctx, c.Name, s) }, siteFields)
}

// readSiteFile also takes what "site show --json" printed.
func readSiteFile(path string) (s api.Site, err error) {
	if path == "" {
		return s, nil
	}
	data, err := os.ReadFile(path) //nolint:gosec // The user names it.
	if err != nil {
		return s, err
	}
	var file struct {
		api.Site
		Shown *api.Site `json:"site"`
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return s, fmt.Errorf("%s is not a site: %w", path, err)
	}
	return *cmp.Or(file.Shown, &file.Site), nil
}

func (c sitePut) readCertificate(env Env) (*api.ClientCertificate, error) {
	if c.Certificate == "" {
		return nil, errors.New("--certificate-key needs --certificate")
	}
	file, err := os.ReadFile(c.Certificate)
	var key []byte
	if err == nil && c.CertificateKey != "" {
		key, err = os.ReadFile(c.CertificateKey)
	}
	if err != nil || bytes.Contains(file, []byte("-----BEGIN")) {
		return &api.ClientCertificate{Certificate: string(file), Key: string(key)}, err
	}
	certificate := &api.ClientCertificate{PKCS12: base64.StdEncoding.EncodeToString(file)}
	if c.PassphraseStdin {
		certificate.Passphrase, err = readSecret(env, "passphrase")
	}
	return certificate, err
}

func siteFields(a api.SiteAnswer) [][]string {
	s := a.Site
	rows := [][]string{{"Site", s.Name}, {"Origin", s.Origin}}
	for _, rule := range s.Reads {
		text := site.Describe(rule)
		if rule.RuledBy != "" {
			text += " (ruled by " + rule.RuledBy + ")"
		}
		rows = append(rows, []string{"Reads", text})
	}
	for _, rule := range s.Quiet {
		rows = append(rows, []string{"Quiet", site.Describe(rule)})
	}
	rows = append(rows, field("Headers", strings.Join(slices.Sorted(maps.Keys(s.Headers)), ", "))...)
	if c := s.ClientCertificate; c != nil {
		rows = append(rows, []string{"Certificate", c.Subject + ", until " + moment(c.ExpiresAt)})
	}
	return rows
}

type siteShow struct{ oneSite }

func (c siteShow) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.SiteAnswer, error) { return gateway.Site(ctx, c.Name) }, siteFields)
}

type siteList struct{ query }

func (c siteList) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.SiteList, error) {
		all, err := gateway.Sites(ctx, api.SiteQuery{Limit: api.MaxRunsLimit})
		for err == nil && all.NextBefore != nil {
			var page api.SiteList
			page, err = gateway.Sites(ctx, api.SiteQuery{Limit: api.MaxRunsLimit, Before: *all.NextBefore})
			all.Sites, all.NextBefore = append(all.Sites, page.Sites...), page.NextBefore
		}
		return all, err
	}, func(list api.SiteList) [][]string {
		rows := [][]string{{"NAME", "ORIGIN", "READS", "QUIET", "HEADERS", "CERTIFICATE"}}
		for _, s := range list.Sites {
			rows = append(rows, []string{
				s.Name, s.Origin, strconv.Itoa(len(s.Reads)), strconv.Itoa(len(s.Quiet)), strconv.Itoa(len(s.Headers)), yesNo(s.ClientCertificate != nil),
			})
		}
		return rows
	})
}

type siteDelete struct{ oneSite }

func (c siteDelete) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.Done, error) {
		return api.Done{OK: true}, gateway.DeleteSite(ctx, c.Name)
	},
		func(api.Done) [][]string { return field("Deleted", c.Name) })
}
