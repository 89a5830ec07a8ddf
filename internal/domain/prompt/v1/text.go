package v1

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const longestName = 64

// prefix is the most whole characters of a text that fit in so many bytes.
func prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// clip copies what it keeps of a long text, so that the rest can be freed.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return prefix(text, size) + "…"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// quote keeps a site's words on their line and inside their quotes.
func quote(text string) string { return strconv.QuoteToGraphic(text) }
