package run

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var placeholder = regexp.MustCompile(`\{\{\s*([\p{L}\p{N}_.-]+)\s*\}\}`)

// Expand replaces each {{name}} in a step's text values, once. A value stays
// text wherever it lands: it is escaped for a URL, a selector, JSON or a
// JavaScript string. One that begins a URL is taken as that URL's beginning.
func Expand(step browser.Action, variables api.Variables) browser.Action {
	if len(variables) == 0 {
		return step
	}
	return substitute(step, func(name string) (string, bool) {
		value, ok := variables[name]
		return value, ok
	})
}

// Undefined lists the placeholders of a step that have no variable.
func Undefined(step browser.Action, variables api.Variables) []string {
	var names []string
	substitute(step, func(name string) (string, bool) {
		if _, ok := variables[name]; !ok {
			names = union(names, name)
		}
		return "", false
	})
	return names
}

type lookup func(name string) (string, bool)

func (find lookup) in(text string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if value, ok := find(placeholder.FindStringSubmatch(match)[1]); ok {
			return escape(value)
		}
		return match
	})
}

func substitute(step browser.Action, find lookup) browser.Action {
	return step.MapText(func(text string, syntax browser.Syntax) string {
		switch syntax {
		case browser.URLText:
			base := 0
			if at := placeholder.FindStringIndex(text); at != nil && at[0] == 0 {
				base = at[1]
			}
			return find.in(text[:base], asIs) + find.in(text[base:], escapeURL)
		case browser.CSSText:
			return find.in(text, escapeCSS)
		case browser.QuotedText:
			return find.in(text, escapeString)
		}
		return find.in(text, asIs)
	})
}

func asIs(s string) string { return s }

func escapeURL(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

func escapeCSS(s string) string {
	return escapeSigns(s, func(out *strings.Builder, c rune) { fmt.Fprintf(out, `\%06x `, c) })
}

// escapeString suits JSON, and a JavaScript string in any of its three quotes.
func escapeString(s string) string {
	return escapeSigns(s, func(out *strings.Builder, c rune) {
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	})
}

func escapeSigns(s string, escape func(*strings.Builder, rune)) string {
	var out strings.Builder
	for _, c := range s {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			out.WriteRune(c)
		} else {
			escape(&out, c)
		}
	}
	return out.String()
}
