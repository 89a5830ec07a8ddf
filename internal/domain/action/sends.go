package action

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Declared reports whether a step's sends list a request.
func Declared(sends []browser.Write, method, address string) bool {
	return slices.ContainsFunc(sends, func(w browser.Write) bool { return Matches(w, method, address) })
}

// Matches reports whether a request is the write that a step declares.
//
// A * stands for any text. One that is a whole segment of a longer path stands
// for one segment, so that /orders/* does not cover /orders/7/delete; ** does.
// A pattern that begins with a slash fits any origin. The parameters of its
// query must be in the request's, in any order and beside any others.
func Matches(w browser.Write, method, address string) bool {
	if w.Method != "" && w.Method != "*" && !strings.EqualFold(w.Method, method) {
		return false
	}
	wantPlace, wantQuery, hasQuery := strings.Cut(strings.TrimSpace(w.URL), "?")
	place, query, _ := strings.Cut(address, "?")
	if strings.HasPrefix(wantPlace, "/") {
		place = pathOf(place)
	}
	pattern := placePattern(wantPlace)
	if !fits(pattern, place) && (hasQuery || !strings.Contains(wantPlace, "*") || !fits(pattern, address)) {
		return false
	}
	have := strings.Split(query, "&")
	for want := range strings.SplitSeq(wantQuery, "&") {
		parameter := wildcards(strings.ReplaceAll(want, "+", " "))
		if want != "" && !slices.ContainsFunc(have, func(p string) bool { return fits(parameter, strings.ReplaceAll(p, "+", " ")) }) {
			return false
		}
	}
	return true
}

func pathOf(place string) string {
	_, rest, _ := strings.Cut(place, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}

func placePattern(place string) string {
	segments := strings.Split(place, "/")
	first := 1
	if strings.Contains(place, "://") {
		first = 3
	}
	for i, segment := range segments {
		if segments[i] = wildcards(segment); segment == "*" && i >= first && len(segments) > first+1 {
			segments[i] = "[^/]*"
		}
	}
	return strings.Join(segments, "/")
}

// wildcards makes a regular expression of a pattern. An escaped * is no wildcard.
func wildcards(pattern string) string {
	parts := strings.Split(pattern, "*")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(unescaped(part))
	}
	return strings.Join(parts, ".*")
}

func fits(pattern, text string) bool {
	matched, _ := regexp.MatchString("(?s)^"+pattern+"$", unescaped(text)) // Its text was quoted.
	return matched
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "?")
}
