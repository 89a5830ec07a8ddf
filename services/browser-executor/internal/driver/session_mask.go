package driver

import (
	"unicode/utf8"
)

// Mask replaces every secret that the session knows of, plain or escaped.
func (s *Session) Mask(text string) string { return s.secrets.Mask(text) }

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
