package driver

import (
	"slices"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Mask replaces every secret that the session knows of, plain or escaped.
func (s *Session) Mask(text string) string { return s.secrets.Mask(text) }

// MaskField is Mask for the value of a request's field, which may also be a user name from the vault.
func (s *Session) MaskField(value string) string {
	if read(s, func() bool { return slices.Contains(s.userNames, value) }) {
		return browser.Mask
	}
	return s.Mask(value)
}

// Hide adds a secret that no action typed.
func (s *Session) Hide(secret string) { s.secrets.Add(secret) }

// MaskBytes is Mask for a body. It may return data itself.
func (s *Session) MaskBytes(data []byte) []byte { return s.secrets.MaskBytes(data) }

// show masks a page's words and then cuts them, in that order.
func (s *Session) show(text string, most int) string { return clip(s.Mask(text), most) }

func clip(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}
