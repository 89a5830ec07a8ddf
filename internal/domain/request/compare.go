package request

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Compare says how a request differs from the one that was approved. It is empty only if
// the two are the same but for anti-forgery tokens. Both must be recorded with one key.
func Compare(approved, now *api.Content) []api.Difference {
	if approved == nil || now == nil {
		return []api.Difference{{Name: "the request", Was: Summary(approved), Now: Summary(now)}}
	}
	if approved.Digest != "" && approved.Digest == now.Digest {
		return nil
	}
	var differences []api.Difference
	if was, is := approved.Method+" "+approved.Address, now.Method+" "+now.Address; was != is {
		differences = append(differences, api.Difference{Name: "the request's address", Was: was, Now: is})
	}
	names, was := byName(approved, nil)
	names, is := byName(now, names)
	for _, n := range names {
		if a, b := was[n], is[n]; !slices.EqualFunc(a, b, sameValue) {
			d := api.Difference{Name: n.name, Was: values(a), Now: values(b)}
			if d.Was == d.Now {
				d.Now += " (changed where it is not shown)"
			}
			differences = append(differences, d)
		}
	}
	if len(differences) == 0 {
		return []api.Difference{{Name: "the request", Was: "as approved", Now: "changed in a part that is not shown"}}
	}
	return differences
}

type place struct{ in, name string }

// byName groups a record's fields, and adds the names that are new to those known.
func byName(c *api.Content, known []place) ([]place, map[place][]api.Field) {
	fields := map[place][]api.Field{}
	for _, f := range c.Fields {
		if at := (place{f.In, f.Name}); !f.Token {
			if fields[at] = append(fields[at], f); !slices.Contains(known, at) {
				known = append(known, at)
			}
		}
	}
	return known, fields
}

func sameValue(a, b api.Field) bool {
	if a.Digest != "" && b.Digest != "" {
		return a.Digest == b.Digest
	}
	return a.Value == b.Value && (a.File == nil || b.File == nil || *a.File == *b.File)
}

func values(fields []api.Field) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		if texts[i] = f.Value; f.Value == "" {
			texts[i] = "(empty)"
		}
	}
	return strings.Join(texts, ", ")
}

// Unshown lists the fields of a request whose values stand in none of those that a person
// was shown. Empty values and anti-forgery tokens need no showing; fields that are not listed always do.
func Unshown(next *api.Content, shown ...*api.Content) (unshown []api.Field) {
	if next == nil {
		return nil
	}
	for _, f := range next.Fields {
		if !f.Token && f.Value != "" && !slices.ContainsFunc(shown, func(c *api.Content) bool {
			return c != nil && slices.ContainsFunc(c.Fields, func(seen api.Field) bool { return !seen.Token && sameValue(seen, f) })
		}) {
			unshown = append(unshown, f)
		}
	}
	if next.Omitted > 0 {
		unshown = append(unshown, api.Field{In: InBody, Name: "fields that are not listed"})
	}
	return unshown
}
