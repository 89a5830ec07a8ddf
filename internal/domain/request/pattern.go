package request

import "strings"

// MatchURL reports whether a URL, as the gate spells it, fits a pattern. A * in the host
// stays within the host. The query counts only if the pattern speaks of one, so that no
// query can make a write look like a read.
func MatchURL(pattern, url string) bool {
	pattern = strings.TrimSpace(pattern)
	if !strings.ContainsAny(pattern, "?=") {
		url = Address(url)
	}
	scheme, host, path := split(url)
	if !strings.Contains(Address(pattern), "://") {
		return Match(pattern, path) || Match(pattern, host+path)
	}
	wantScheme, wantHost, wantPath := split(pattern)
	if wantPath == "" {
		wantPath = "/"
		if strings.HasSuffix(wantHost, "*") {
			wantPath = "*"
		}
	}
	return Match(wantScheme, scheme) && Match(wantHost, host) && Match(wantPath, path)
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

// Match reports whether text fits a pattern in which * stands for anything, \* for a star and \\ for a backslash.
func Match(pattern, text string) bool {
	parts := literals(pattern)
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

// literals is the text between a pattern's wildcards.
func literals(pattern string) (parts []string) {
	var part []byte
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '*' {
			parts, part = append(parts, string(part)), nil
			continue
		}
		if strings.HasPrefix(pattern[i:], `\*`) || strings.HasPrefix(pattern[i:], `\\`) {
			i++
		}
		part = append(part, pattern[i])
	}
	return append(parts, string(part))
}

// Quote is the pattern that only text fits.
func Quote(text string) string { return strings.NewReplacer(`\`, `\\`, `*`, `\*`).Replace(text) }
