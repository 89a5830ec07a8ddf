package policy

import "strings"

// Matches reports whether a URL, as the gate spells it, fits a pattern of
// read_requests. A * in the host stays within the host. The query counts only
// if the pattern speaks of one, so that no query can make a write look like a read.
func Matches(pattern, url string) bool {
	pattern = strings.TrimSpace(pattern)
	if !strings.ContainsAny(pattern, "?=") {
		url = Bare(url)
	}
	scheme, host, path := split(url)
	if !strings.Contains(Bare(pattern), "://") {
		return glob(pattern, path) || glob(pattern, host+path)
	}
	wantScheme, wantHost, wantPath := split(pattern)
	if wantPath == "" {
		wantPath = "/"
		if strings.HasSuffix(wantHost, "*") {
			wantPath = "*"
		}
	}
	return glob(wantScheme, scheme) && glob(wantHost, host) && glob(wantPath, path)
}

// split takes a URL or a pattern apart. A WebSocket has the scheme of its origin.
func split(url string) (scheme, host, path string) {
	scheme, host, _ = strings.Cut(url, "://")
	if at := strings.IndexByte(host, '/'); at >= 0 {
		host, path = host[:at], host[at:]
	}
	scheme = strings.Replace(strings.ToLower(scheme), "ws", "http", 1)
	usual := map[string]string{"http": ":80", "https": ":443"}
	return scheme, strings.TrimSuffix(strings.ToLower(host), usual[scheme]), path
}

// glob matches text against a pattern in which * stands for anything.
func glob(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
