package rig

import (
	"io"
	"net/http"
	"strings"
)

// Contains fails unless a text has all these parts.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%.6000s", part, text)
		}
	}
}

// Equal fails unless a value is the one wanted.
func Equal[V comparable](t T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// Page serves one HTML page.
func Page(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,">`+html)
	}
}

// Lacks fails if a text has any of these parts.
func Lacks(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if before, _, found := strings.Cut(text, part); found {
			t.Fatalf("%q follows:\n%s", part, before[max(0, len(before)-600):])
		}
	}
}
