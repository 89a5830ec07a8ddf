package script

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// placeholder is a {{name}}. A field after a dot may have spaces, as a table's header does.
var placeholder = regexp.MustCompile(`\{\{\s*([\p{L}\p{N}_.-]+|[\p{L}\p{N}_-]+\.[\p{L}\p{N}_. -]*[\p{L}\p{N}])\s*\}\}`)

// maxExpansion bounds what a step's placeholders add to it. Those past it have no value.
const maxExpansion = 16 << 20

// Expand replaces each {{name}} in a step's texts, once, and lists the names that
// have no value. A value stays text wherever it lands: it is escaped for a URL, a
// selector, JSON or a JavaScript string. One that begins a URL is taken as that URL's beginning.
func Expand(step browser.Action, scope Scope) (expanded browser.Action, undefined []string) {
	size := 0
	replace := func(text string, escape func(string) string) string {
		if !strings.Contains(text, "{{") {
			return text
		}
		return placeholder.ReplaceAllStringFunc(text, func(match string) string {
			name := placeholder.FindStringSubmatch(match)[1]
			if value, ok := scope.Text(name); ok && size+len(value) <= maxExpansion {
				size += len(value)
				return escape(value)
			}
			// Words with spaces between them are a placeholder only as the field of something.
			_, known := scope.Text(rootName(name))
			if (known || !strings.Contains(name, " ")) && !slices.Contains(undefined, name) {
				undefined = append(undefined, name)
			}
			return match
		})
	}
	expanded = step.MapText(func(text string, syntax browser.Syntax) string {
		base := 0
		if at := placeholder.FindStringIndex(text); syntax == browser.URLText && at != nil && at[0] == 0 {
			base = at[1]
		}
		return replace(text[:base], asIs) + replace(text[base:], escaper(syntax))
	})
	return expanded, undefined
}

// Placeholders lists the names that a step uses. It leaves out the steps of a loop.
func Placeholders(step browser.Action) []string {
	_, names := Expand(step, Scope{})
	return names
}

func rootName(name string) string {
	root, _, _ := strings.Cut(name, ".")
	return root
}

// Generalize puts a variable's placeholder wherever its value stands in a text as
// whole words. Longer values go first, and placeholders that are there stay.
func Generalize(text string, in browser.Syntax, variables api.Variables) string {
	names := slices.SortedFunc(maps.Keys(variables), func(a, b string) int {
		return cmp.Or(len(variables[b])-len(variables[a]), strings.Compare(a, b))
	})
	var out strings.Builder
	for at := 0; at < len(text); {
		length, replacement := 1, text[at:at+1]
		if strings.HasPrefix(text[at:], "{{") {
			if replacement = placeholder.FindString(text[at:]); replacement == "" || !strings.HasPrefix(text[at:], replacement) {
				replacement = "{"
			}
			length = len(replacement)
		} else if name, n := valueAt(text, at, in, names, variables); n > 0 {
			length, replacement = n, "{{"+name+"}}"
		}
		out.WriteString(replacement)
		at += length
	}
	return out.String()
}

// valueAt finds the variable whose value stands at a place of a text, and its length there.
func valueAt(text string, at int, in browser.Syntax, names []string, variables api.Variables) (name string, length int) {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	if isWordRune(before) {
		return "", 0
	}
	for _, name := range names {
		spellings := []string{variables[name]}
		if in == browser.URLText {
			spellings = append(spellings, escapeURL(variables[name]), url.QueryEscape(variables[name]), url.PathEscape(variables[name]))
		}
		for _, value := range spellings {
			if rest, ok := strings.CutPrefix(text[at:], value); ok && value != "" && !continues(text[:at], value, rest) {
				return name, len(value)
			}
		}
	}
	return "", 0
}

var (
	numberBefore = regexp.MustCompile(`\d[.,:-]$`)
	numberAfter  = regexp.MustCompile(`^[.,:-]\d`)
)

// continues reports whether a value is only a part of a word, or of a number, a time or a date.
func continues(before, value, rest string) bool {
	after, _ := utf8.DecodeRuneInString(rest)
	digit := func(b byte) bool { return b >= '0' && b <= '9' }
	return isWordRune(after) || (digit(value[0]) && numberBefore.MatchString(before[max(0, len(before)-2):])) ||
		(digit(value[len(value)-1]) && numberAfter.MatchString(rest))
}

func escaper(syntax browser.Syntax) func(string) string {
	switch syntax {
	case browser.URLText:
		return escapeURL
	case browser.CSSText:
		return escapeCSS
	case browser.QuotedText:
		return escapeString
	default:
		return asIs
	}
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
