package request

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The limits of a record, in bytes. What is left out still counts in its digest.
const (
	MaxRecord = 32 << 10
	MaxValue  = 8 << 10
	// briefValue is the room that a value keeps however many others are long.
	briefValue = 160
	// fieldCost is about what a field takes as JSON beside its name and its value.
	fieldCost = 48
	// longestSecret is read past the end of a value that is cut, so that no secret is cut in two before it is masked.
	longestSecret = 4 << 10
)

// Record is a request as it may be stored and shown. mask hides the secrets that the
// session knows of. key keys the digests, so that they give no secret away.
func (d *Decoded) Record(mask func(string) string, key []byte) *api.Content {
	c := &api.Content{Method: d.Method, Address: cut(MaskURL(Address(d.URL), mask), browser.MaxURL), Format: d.Format, Fields: []api.Field{}}
	besideCard := slices.ContainsFunc(d.Fields, func(f Field) bool { return len(f.Value) < 40 && IsCardNumber(Digits(f.Value)) })
	var counted []Field
	room := MaxRecord
	for _, f := range d.Fields {
		token := f.isToken()
		if !token {
			counted = append(counted, f)
		}
		if room <= 0 {
			c.Omitted++
			continue
		}
		field := api.Field{In: f.In, Name: cut(MaskCards(mask(f.Name)), briefValue), Value: browser.Mask, Token: token}
		if !token {
			head := f
			head.Value = f.Value[:min(len(f.Value), MaxValue+longestSecret)]
			field.Value = cut(head.shown(mask, besideCard), max(briefValue, min(MaxValue, room/2)))
			if len(head.Value) < len(f.Value) && !strings.HasSuffix(field.Value, "…") {
				field.Value += "…"
			}
		}
		if f.File != nil {
			field.File = &api.FieldFile{Name: cut(mask(f.File.Name), briefValue), Size: f.File.Size, SHA256: f.File.SHA256}
		}
		if !token && field.Value != f.Value {
			field.Digest = digest(key, f.Value)[:16]
		}
		c.Fields, room = append(c.Fields, field), room-len(field.Name)-len(field.Value)-fieldCost
	}
	c.Digest = d.digest(key, counted)
	return c
}

// digest covers the order of fields only among those of one name.
func (d *Decoded) digest(key []byte, fields []Field) string {
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Or(cmp.Compare(a.In, b.In), cmp.Compare(a.Name, b.Name)) })
	covered := []string{d.Method, d.override, Address(d.URL), d.Format}
	for _, f := range fields {
		kind := fmt.Sprint(f.literal)
		if f.File != nil {
			kind = f.File.SHA256
		}
		covered = append(covered, f.In, f.Name, f.Value, kind)
	}
	return digest(key, covered...)
}

func digest(key []byte, texts ...string) string {
	mac := hmac.New(sha256.New, key)
	for _, text := range texts {
		_, _ = fmt.Fprintf(mac, "%d:%s", len(text), text) // A hash takes all that it is given.
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// cut gives valid text of about most bytes at most.
func cut(text string, most int) string {
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Brief is a record cut down to what tells one of a page's own writes from another.
func Brief(c *api.Content) *api.Content {
	const mostFields = 12
	if c == nil {
		return nil
	}
	brief := *c
	brief.Fields = slices.Clone(c.Fields[:min(len(c.Fields), mostFields)])
	brief.Omitted += len(c.Fields) - len(brief.Fields)
	for i, f := range brief.Fields {
		brief.Fields[i].Value = cut(f.Value, briefValue)
	}
	return &brief
}

// Summary is the first of a body's fields that have a value, on one line. The query shows in the URL.
func Summary(c *api.Content) string {
	const longestLine, longestValue = 240, 60
	if c == nil {
		return ""
	}
	var listed []string
	length, more := 0, c.Omitted
	for _, f := range c.Fields {
		switch {
		case f.Token || f.Value == "" || f.In == InQuery:
		case length > longestLine:
			more++
		default:
			pair := fmt.Sprintf("%s=%q", strings.Trim(fmt.Sprintf("%q", cut(f.Name, longestValue)), `"`), cut(strings.Join(strings.Fields(f.Value), " "), longestValue))
			listed, length = append(listed, pair), length+len(pair)
		}
	}
	if more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(listed, ", ")
}
