package account

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))

// ParseOrigin gives the origin of an http or https URL as a browser writes it:
// in lower case and ASCII, with no default port and no path.
func ParseOrigin(raw string) (string, error) {
	bad := fmt.Errorf("%.200q is not an http or https origin, such as https://example.com", raw)
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil || strings.Contains(u.Host, "*") {
		return "", bad
	}
	var host string
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && ip.Is6() {
		host = "[" + ip.String() + "]"
	} else if host, err = hostNames.ToASCII(u.Hostname()); err != nil {
		return "", bad
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil {
			return "", bad
		}
		if (u.Scheme == "http" && port != 80) || (u.Scheme == "https" && port != 443) {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return u.Scheme + "://" + host, nil
}
