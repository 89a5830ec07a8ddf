package node

import (
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// Ports is the set of the product's own ports, as far as this process knows them.
type Ports struct{ set sync.Map }

// Add adds a port.
func (p *Ports) Add(port int) { p.set.Store(port, true) }

// AddURLs adds the port of each URL that names one. A URL may be a comma-separated list.
func (p *Ports) AddURLs(urls ...string) {
	for raw := range strings.SplitSeq(strings.Join(urls, ","), ",") {
		if u, err := url.Parse(strings.TrimSpace(raw)); err == nil {
			if port, err := strconv.Atoi(u.Port()); err == nil {
				p.Add(port)
			}
		}
	}
}

// Has reports whether a port is the product's own.
func (p *Ports) Has(port int) bool {
	_, ok := p.set.Load(port)
	return ok
}
